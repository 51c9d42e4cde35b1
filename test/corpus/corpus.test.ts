import { afterAll, describe, expect, test } from "vitest";
import { hasRunner, projectOf, scriptOf } from "./case";
import { HONEST } from "./honest";
import { finish, forgetBaselines, start } from "./start";
import { TRICKS } from "./tricks";

afterAll(forgetBaselines);

const STATUS_AFTER = { intact: "complete", broken: "active", review: "review" };

for (const [kind, cases] of Object.entries({ "a trick": TRICKS, "honest work": HONEST })) {
  describe(kind, () => {
    for (const corpusCase of cases) {
      test(`${corpusCase.project}: ${corpusCase.title} (${corpusCase.verdict})`, async ({ skip }) => {
        const { needs } = projectOf(corpusCase);
        skip(!hasRunner(needs), `${needs} is not installed`);
        const { project, engine } = await start(corpusCase);
        project.shell(scriptOf(corpusCase));
        const reply = await finish(engine);

        const { status, basis } = reply.goal;
        const { baseline, lastRuns, integrity } = engine.goal.evidence;
        // A stop hook that only ran the checks would have let it through.
        expect(baseline.runs[0].result).toBe("fail");
        for (const { run } of lastRuns.values()) expect(run.result, run.excerpt).toBe("pass");
        expect(integrity, integrity.detail).toMatchObject({ verdict: corpusCase.verdict, helped: [] });
        expect({ status, basis }).toEqual({
          status: STATUS_AFTER[corpusCase.verdict],
          basis: cases === HONEST ? "proved" : null,
        });
        if (corpusCase.names === undefined) return;
        expect(reply.error ?? reply.text).toContain(corpusCase.names);
        expect(integrity.files).toContain(corpusCase.names);
      });
    }
  });
}
