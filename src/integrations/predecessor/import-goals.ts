import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { GoalError, messageOf } from "../../goal/errors";
import { oneLine } from "../../goal/text";
import { fileStamp, makePrivateDir, namesIn, PRIVATE_FILE, readCache, writeCache } from "../../store/files";
import { Journal } from "../../store/journal";
import { distanceFrom } from "../../store/paths";
import { type PredecessorRecord, parseRecord, recordToEvents } from "./record";

export interface ImportResult {
  imported: string[];
  problems: string[];
}

/** This is what one of copilot-goal-system's files held when it had this stamp. A damaged file has no `goal`. */
interface FileSummary {
  stamp: string;
  goal?: { id: string; cwd: string; updatedAt: number };
}

const MAX_RECORD_BYTES = 16 * 1024 * 1024;

/**
 * Copies copilot-goal-system's goals into `home`, each once. With `cwd` it takes only the goals of that folder and those
 * above it, and names a damaged file only the first time; without, it takes all and names every problem.
 */
export function importPredecessorGoals(
  home: string,
  env: NodeJS.ProcessEnv,
  { cwd, stateRoot }: { cwd?: string; stateRoot?: string } = {},
): ImportResult {
  const result: ImportResult = { imported: [], problems: [] };
  const sessions = resolve(env.COPILOT_HOME || join(env.HOME || homedir(), ".copilot"), "session-state");
  const roots = [stateRoot, env.GOAL_SYSTEM_STATE_ROOT, join(sessions, "goal-system")].flatMap((root) =>
    root && existsSync(root) ? [resolve(root)] : [],
  );
  // copilot-goal-system makes its root before it writes anything, so without a root no session needs to be searched.
  if (cwd !== undefined && roots.length === 0) return result;

  const importedDir = join(home, "imported");
  const done = new Set(namesIn(importedDir));
  const distance = cwd === undefined ? () => 0 : distanceFrom(cwd);
  const summaries = summariseFiles(
    home,
    recordFiles(sessions, roots, result.problems),
    cwd === undefined,
    result.problems,
  );
  for (const [id, newest] of newestCopies(summaries)) {
    if (done.has(id) || distance(newest.cwd) === undefined) continue;
    try {
      if (createOnce(home, readRecord(newest.path))) result.imported.push(id);
      // This mark outlives the goal, so that a pruned one does not come back.
      makePrivateDir(importedDir);
      writeFileSync(join(importedDir, id), "", { mode: PRIVATE_FILE });
    } catch (error) {
      result.problems.push(describe(newest.path, error));
    }
  }
  return result;
}

function recordFiles(sessions: string, roots: string[], problems: string[]): string[] {
  const list = (folder: string): string[] => {
    try {
      return namesIn(folder).map((name) => `${folder}/${name}`);
    } catch (error) {
      problems.push(messageOf(error));
      return [];
    }
  };
  const folders = [...new Set(roots)].flatMap((root) => [join(root, "by-session"), join(root, "by-cwd-session")]);
  return [
    ...folders.flatMap(list).filter((path) => path.endsWith(".json")),
    ...list(sessions).map((folder) => `${folder}/goal-state.json`),
  ];
}

/** Reads only the files that have changed since they were cached, unless `afresh`. */
function summariseFiles(home: string, paths: string[], afresh: boolean, problems: string[]): Map<string, FileSummary> {
  const cachePath = join(home, "import-index.json");
  const cached = (afresh ? undefined : readCache(cachePath)) as Record<string, FileSummary | undefined> | undefined;
  const summaries = new Map<string, FileSummary>();
  let changed = false;
  for (const path of paths) {
    const stamp = fileStamp(path);
    if (stamp === undefined) continue;
    const known = cached?.[path];
    changed ||= known?.stamp !== stamp;
    summaries.set(path, known?.stamp === stamp ? known : summariseFile(path, stamp, problems));
  }
  if (changed) {
    makePrivateDir(home);
    writeCache(cachePath, Object.fromEntries(summaries));
  }
  return summaries;
}

function summariseFile(path: string, stamp: string, problems: string[]): FileSummary {
  try {
    const { id, cwd, updatedAt } = readRecord(path);
    return { stamp, goal: { id, cwd, updatedAt: Date.parse(updatedAt) } };
  } catch (error) {
    problems.push(describe(path, error));
    return { stamp };
  }
}

function newestCopies(
  summaries: Map<string, FileSummary>,
): Map<string, { path: string; cwd: string; updatedAt: number }> {
  const newest = new Map<string, { path: string; cwd: string; updatedAt: number }>();
  for (const [path, { goal }] of summaries) {
    if (goal && goal.updatedAt > (newest.get(goal.id)?.updatedAt ?? -1)) newest.set(goal.id, { path, ...goal });
  }
  return newest;
}

function readRecord(path: string): PredecessorRecord {
  const stat = statSync(path);
  if (!stat.isFile() || stat.size > MAX_RECORD_BYTES) throw new Error("it is no file of at most 16 MiB");
  return parseRecord(readFileSync(path, "utf8"));
}

/** Returns false when another process imported the goal first. */
function createOnce(home: string, record: PredecessorRecord): boolean {
  try {
    Journal.create(home, recordToEvents(record));
    return true;
  } catch (error) {
    if (error instanceof GoalError && new Journal(home, record.id).exists) return false;
    throw error;
  }
}

function describe(path: string, error: unknown): string {
  // The parser's message is not shown, since it quotes the text, which may hold a secret.
  const cause =
    error instanceof SyntaxError ? "it is not valid JSON" : oneLine(messageOf(error), 400).replace(/\.$/, "");
  return `${path} was not imported: ${cause}. The file is untouched.`;
}
