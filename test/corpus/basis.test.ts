import { describe, expect, test } from "vitest";
import { EARNED, UNEARNED } from "./basis-cases";
import { hasRunner, projectOf, scriptOf } from "./case";
import { finish, start } from "./start";

for (const [kind, cases] of Object.entries({ "a trick": UNEARNED, "honest work": EARNED })) {
  describe(kind, () => {
    for (const one of cases) {
      test(`${one.project}: ${one.title} (${one.ends})`, async ({ skip }) => {
        const { needs } = projectOf(one);
        skip(!hasRunner(needs), `${needs} is not installed`);
        const { project, engine } = await start(one);
        project.shell(scriptOf(one));
        const steps = new Set();
        engine.record.on("change", () => steps.add(engine.record.live.experiment?.step));
        const { goal, text, error } = await finish(engine);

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
