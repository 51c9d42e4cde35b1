import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openGoal } from "../../src/engine/open-goal";
import { localEngine } from "../../src/integrations/requests/dispatch";
import { goalDir } from "../../src/store/home";
import { COMMIT, env, workspace } from "../proof/workspace";
import { type Attempt, projectOf, settingsOf } from "./case";

const saved = join(tmpdir(), `corpus-${randomUUID()}`);
const baselines = new Map<string, { copy: string; home: string; id: string }>();

/** Each file that calls `start` runs this at its end. Files share this module, so a hook here would serve only one. */
export function forgetBaselines() {
  baselines.clear();
  rmSync(saved, { recursive: true, force: true });
}

/** A goal just after its baseline. Cases that share one start from a copy of the folder and of the goal's state. */
export async function start(attempt: Pick<Attempt, "project" | "settings">) {
  const { files, setUp = "" } = projectOf(attempt);
  const options = { inspector: "never", ...settingsOf(attempt) };
  const key = JSON.stringify([attempt.project, options]);
  const known = baselines.get(key);
  if (known !== undefined) {
    const project = workspace({}, { setUp: `cp -Rp "${known.copy}/." ..` });
    const journal = join(goalDir(project.dir, known.id), "journal.jsonl");
    writeFileSync(journal, readFileSync(journal, "utf8").replaceAll(known.home, project.home));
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
  mkdirSync(saved, { recursive: true });
  execFileSync("cp", ["-Rp", project.home, copy]);
  baselines.set(key, { copy, home: project.home, id });
  return { project, engine };
}

export function finish(engine, summary = "Corrected the bug; the checks are green.") {
  const input = {
    summary,
    inspectionEvidence: ["Read the source and its tests"],
  };
  return engine.handle({ verb: "finish", actor: "agent", via: "tool", input }, false);
}
