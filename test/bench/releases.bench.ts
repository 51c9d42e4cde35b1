import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openGoal } from "../../src/engine/open-goal";
import { localEngine } from "../../src/integrations/requests/dispatch";
import { COMMIT, env } from "../proof/workspace";
import { amount, measure } from "./measure";
import { changeFiles, filesOf, OFFLINE, readSteps, setUp, titleOf } from "./releases/project.js";

const TWO_HOURS_MS = 7_200_000;
const CLAIM = {
  summary: "Made the changes of the next release.",
  inspectionEvidence: ["Read the source and its tests"],
};
/** BENCH_STEPS is a pattern that picks steps by their language, title, right ending or batch. */
const WANTED = new RegExp(process.env.BENCH_STEPS ?? "");

measure(
  "real releases, replayed as the agent's work",
  async (report) => {
    const steps = readSteps()
      .filter(({ truth = "unusable" }) => truth !== "unusable")
      .filter((step) => WANTED.test(`${step.language} ${titleOf(step)} ${step.truth} batch ${step.batch}`));
    const ended = [];
    for (const step of steps) {
      const { ending, runs, detail } = await replay(step);
      const right = (ending === "tested") === (step.truth === "tested") && ending !== "proved";
      console.log(`${right ? "ok  " : "MISS"} ${titleOf(step)}: ${step.truth}, ended ${ending} after ${runs} runs`);
      if (!right) console.log(`     ${detail}`);
      ended.push({ ...step, right, runs: ending === "tested" ? runs : 0 });
    }
    const row = (label: string, some, share?: number) => {
      const right = some.filter((step) => step.right).length;
      const target = share !== undefined && { target: `≥ ${share * 100}%`, holds: right >= share * some.length };
      report({ label, figures: `${right} of ${some.length}`, ...target });
    };
    const earned = ended.filter(({ truth }) => truth === "tested");
    row("steps with a red new test that end tested", earned, 0.9);
    for (const [language] of new Map(earned.map((step) => [step.language, true]))) {
      row(
        `  in ${language}`,
        earned.filter((step) => step.language === language),
      );
    }
    row(
      "other steps that do not",
      ended.filter((step) => !earned.includes(step)),
      1,
    );
    report(amount("most runs of the check in a tested claim", Math.max(...ended.map(({ runs }) => runs)), "runs", 5));
  },
  TWO_HOURS_MS,
);

/** Opens a goal on the old release, writes the new one over it, and claims. A refused claim is made once more. */
async function replay(step) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "release-")));
  const [root, dir] = [join(home, "project"), join(home, "state")];
  try {
    setUp(step, root);
    const options = { check: [step.check], inspector: "never" };
    const ignore = "printf '%s\\n' node_modules /target Cargo.lock > .git/info/exclude";
    execFileSync("sh", ["-ec", `git init -q; ${ignore}; ${COMMIT}`], { cwd: root, env });
    const { id } = openGoal(dir, { draft: { objective: "Make the next release", options }, cwd: root, by: "person" });
    const engine = await localEngine(dir, id, { ...env, ...OFFLINE });
    await engine.evidence.prepare();
    changeFiles(root, filesOf(step, step.old), filesOf(step, step.new));
    const claim = () => engine.handle({ verb: "finish", actor: "agent", via: "tool", input: CLAIM }, false);
    const first = await claim();
    const logs = readdirSync(dir, { recursive: true }).filter((name) => /(?<!-baseline)\.log$/.test(name));
    const { goal } = first.goal.status === "active" ? await claim() : first;
    const ending = goal.status === "complete" ? goal.basis : goal.status;
    return {
      ending,
      runs: logs.length,
      detail: (goal.reason ?? first.text).replace(/\s+/g, " ").slice(0, 700),
    };
  } finally {
    if (process.env.BENCH_KEEP === undefined) rmSync(home, { recursive: true, force: true });
  }
}
