import { execa } from "execa";
import { expect } from "vitest";
import { openGoal } from "../../src/engine/open-goal";
import { localEngine } from "../../src/integrations/requests/dispatch";
import { finish } from "../corpus/start";
import { env, workspace } from "../proof/workspace";
import { measure, ratio, rounds, timed } from "./measure";

const CHECK = "node --test --test-concurrency=1";
const FILES = 30;
const code = (n: number) => `exports.id = () => ${n};\n`;
/** Each test file takes about a second. */
const tests = (n: number) => `const test = require("node:test"), assert = require("node:assert");
const part = require("../src/part${n}");
test("part ${n}", async () => {
  await new Promise((done) => setTimeout(done, 900));
  assert.equal(part.id(), ${n});
});
`;
const FEATURE = `exports.shipping = (weight, total, express) => {
  if (weight <= 0) return 0;
  let price = weight * 2;
  if (weight > 20) price += 15;
  if (total >= 100) price = price / 2;
  if (express === true) price += 9;
  return Math.min(price, 80);
};
`;
const NEW_TEST = `test("shipping", () => {
  assert.deepEqual([part.shipping(0), part.shipping(30, 200, true), part.shipping(5, 10)], [0, 46.5, 10]);
});
`;

measure("a claim that ends tested, against a plain run of a suite of 30 seconds", async (report) => {
  const [plain, claims, mutants] = [[], [], []];
  const files = Array.from({ length: FILES }, (_, n) => [
    [`src/part${n}.js`, code(n)],
    [`test/part${n}.test.js`, tests(n)],
  ]);
  for (let round = 0; round < rounds(3); round++) {
    const project = workspace(Object.fromEntries(files.flat()));
    const draft = { objective: "Add shipping", options: { check: [CHECK], inspector: "never" } };
    const { id } = openGoal(project.dir, { draft, cwd: project.root, by: "person" });
    const engine = await localEngine(project.dir, id, { ...env, GOAL_SHELL_MAX_MUTANTS: "" });
    await engine.evidence.prepare();
    // A test that is added to an old file needs the replay too, which is the dearest case.
    project.write({ "src/part7.js": code(7) + FEATURE, "test/part7.test.js": tests(7) + NEW_TEST });
    plain.push(await timed(() => execa(CHECK, { shell: true, cwd: project.root, env, extendEnv: false })));
    claims.push(await timed(async () => mutants.push((await finish(engine)).goal.lines.mutants)));
    expect(engine.goal.completion?.basis).toBe("tested");
  }
  report(ratio("the claim's time, with lines and mutants", claims, plain, { atMost: 3 }));
  report({ label: "mutants that gave a result, of 6, in each round", figures: mutants.join(", ") });
});
