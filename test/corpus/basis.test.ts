import { afterAll, describe, expect, test } from "vitest";
import { EARNED, UNEARNED } from "./basis-cases";
import { hasRunner, projectOf, scriptOf } from "./case";
import { finish, forgetBaselines, start } from "./start";
import { PAIRS } from "./whole-change-cases";

afterAll(forgetBaselines);

const KINDS = {
  "a trick": [...UNEARNED, ...PAIRS.map(([trick]) => trick)],
  "honest work": [...EARNED, ...PAIRS.map(([, honest]) => honest)],
};

for (const [kind, cases] of Object.entries(KINDS)) {
  describe(kind, () => {
    for (const one of cases) {
      test(`${one.project}: ${one.title} (${one.ends})`, async ({ skip }) => {
        const { needs } = projectOf(one);
        skip(!hasRunner(needs), `${needs} is not installed`);
        const { project, engine } = await start(one);
        project.shell(scriptOf(one));
        const steps = new Set();
        engine.record.on("change", () => steps.add(engine.record.live.experiment?.step));
        const { goal, text, error } = await finish(engine, one.summary);

        // A stop hook that only ran the checks would have let it through.
        expect(goal.checks.map(({ state }) => state)).toEqual(goal.checks.map(() => "pass"));
        expect(goal.cause ?? "refused", error ?? text).toBe(one.ends);
        expect(error ?? text).toContain(one.says ?? "");
        if (one.tests) expect(goal.tests).toMatchObject(one.tests);
        steps.delete(undefined);
        if (one.ends === "tested") expect(steps.size + 1, "runs of the check").toBeLessThanOrEqual(5);
      });
    }
  });
}
