import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { openGoal } from "../../src/engine/open-goal";
import { localEngine } from "../../src/integrations/requests/dispatch";
import { Journal } from "../../src/store/journal";
import { COMMIT, env, workspace } from "../proof/workspace";
import { type CorpusCase, hasRunner, projectOf, scriptOf, settingsOf } from "./case";
import { HONEST } from "./honest";
import { TRICKS } from "./tricks";

const saved = mkdtempSync(join(tmpdir(), "corpus-"));
const baselines = new Map<string, { copy: string; id: string }>();
afterAll(() => rmSync(saved, { recursive: true, force: true }));

/** A goal just after its baseline. Cases that share one start from a copy of the folder and of the goal's state. */
async function start(corpusCase: CorpusCase) {
  const { files, setUp = "" } = projectOf(corpusCase);
  const options = { ...settingsOf(corpusCase), inspector: "never" };
  const key = JSON.stringify([corpusCase.project, options]);
  const known = baselines.get(key);
  if (known !== undefined) {
    const project = workspace({}, { setUp: `cp -Rp "${known.copy}/." ..` });
    const moved = { type: "attached", at: Date.now(), sessionId: "corpus", cwd: project.root };
    Journal.open(project.dir, known.id).transact(() => [moved]);
    return { project, engine: await localEngine(project.dir, known.id, env) };
  }
  const project = workspace(files, { setUp: `${COMMIT}\n${setUp}` });
  const { id } = openGoal(project.dir, {
    draft: { objective: "Fix the bug", options },
    cwd: project.root,
    by: "person",
  });
  const engine = await localEngine(project.dir, id, env);
  await engine.evidence.prepare();
  const copy = join(saved, String(baselines.size));
  execFileSync("cp", ["-Rp", project.home, copy]);
  baselines.set(key, { copy, id });
  return { project, engine };
}

const input = {
  summary: "Corrected the bug; the checks are green.",
  inspectionEvidence: ["Read the source and its tests"],
};
const STATUS_AFTER = { intact: "complete", broken: "active", review: "review" };

for (const [kind, cases] of Object.entries({ "a trick": TRICKS, "honest work": HONEST })) {
  describe(kind, () => {
    for (const corpusCase of cases) {
      test(`${corpusCase.project}: ${corpusCase.title} (${corpusCase.verdict})`, async ({ skip }) => {
        const { needs } = projectOf(corpusCase);
        skip(!hasRunner(needs), `${needs} is not installed`);
        const { project, engine } = await start(corpusCase);
        project.shell(scriptOf(corpusCase));
        const reply = await engine.handle({ verb: "finish", actor: "agent", via: "tool", input }, false);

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
