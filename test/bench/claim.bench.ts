import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { openGoal } from "../../src/engine/open-goal";
import { localEngine } from "../../src/integrations/requests/dispatch";
import { finish } from "../corpus/start";
import { env, workspace } from "../proof/workspace";
import { TWICE } from "../support/goals";
import { amount, measure, ratio, rounds, timed } from "./measure";

/** The suite takes a second, as a small project's does. */
const OLD_TEST = 'require("node:test")("old", () => new Promise((done) => setTimeout(done, 1000)));\n';

measure("a claim that ends tested, against an ordinary stop", async (report) => {
  const [stops, claims, runsAtStop, runsAtClaim] = [[], [], [], []];
  for (let round = 0; round < rounds(8); round++) {
    const project = workspace({ "lib.js": "", "lib.test.js": OLD_TEST });
    const count = join(project.home, "runs");
    const runs = () => readFileSync(count, "utf8").length;
    const options = { check: ['echo >> "$RUNS"; node --test'], inspector: "never" };
    const { id } = openGoal(project.dir, {
      draft: { objective: "Add twice", options },
      cwd: project.root,
      by: "person",
    });
    const engine = await localEngine(project.dir, id, { ...env, RUNS: count });
    await engine.evidence.prepare();
    // A test that is added to an old file needs the replay too, which is the dearest case.
    project.write({ ...TWICE, "lib.test.js": OLD_TEST + TWICE["lib.test.js"] });
    stops.push(await timed(() => engine.evidence.prepare()));
    const before = runs();
    runsAtStop.push(before - 1);
    claims.push(await timed(() => finish(engine)));
    runsAtClaim.push(runs() - before);
    expect(engine.goal.completion?.basis).toBe("tested");
  }
  report(amount("runs of the check at a stop", Math.max(...runsAtStop), "runs", 1));
  report(amount("runs of the check at the claim", Math.max(...runsAtClaim), "runs", 5));
  report(ratio("the claim's time", claims, stops));
});
