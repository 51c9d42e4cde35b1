import { existsSync, lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Engine } from "../engine/engine";
import { GoalError } from "../goal/errors";
import { redact } from "../goal/redact";
import { listSome } from "../goal/text";
import { namesIn } from "../store/files";
import { writeFiles } from "../workspace/write-files";

/** This is an unfinished trail, written by goal-shell or by the goal skill. Its text is not to be trusted. */
export interface InterruptedTrail {
  name: string;
  goalFile: string;
  goalText: string;
  status: Record<string, unknown>;
  judged: number;
}

export const TRAILS = ".goals";
const LONGEST_NAME = 40;
const UNFINISHED = ["building", "inspecting", "blocked"];

export function interruptedTrails(root: string): InterruptedTrail[] {
  return namesIn(join(root, TRAILS))
    .filter((name) => /^\w[\w.-]*$/.test(name))
    .flatMap((name) => readTrail(join(root, TRAILS, name), name) ?? []);
}

export async function interruptedTrailOf(root: string, objective: string): Promise<InterruptedTrail | undefined> {
  // The Markdown parser would slow the shell's start.
  const { parseGoalFile } = await import("../config/goal-file");
  return interruptedTrails(root).find(
    ({ goalText }) => redact(parseGoalFile(goalText.replace(/^\ufeff/, ""), "goal.md").objective).trim() === objective,
  );
}

/** Makes an unused folder name from the first words of the objective. */
export function newTrailName(root: string, objective: string): string {
  const plain = objective.slice(0, 400).normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const slug = (plain.match(/[a-z\d]+/g) ?? ["goal"]).join("-");
  for (let number = 1; ; number++) {
    const suffix = number === 1 ? "" : `-${number}`;
    const room = LONGEST_NAME - suffix.length;
    const words = slug.length <= room ? slug : slug.slice(0, room + 1).replace(/-[^-]*$/, "");
    const name = words.slice(0, room) + suffix;
    if (!existsSync(join(root, TRAILS, name))) return name;
  }
}

export function writeTrailFiles({ goal, env }: Engine, name: string, files: Readonly<Record<string, string>>): void {
  const folder = `${TRAILS}/${name}`;
  const wanted = Object.entries(files).map(
    ([file, text]) => [`${folder}/${file}`, { content: Buffer.from(text) }] as const,
  );
  const result = writeFiles(goal.cwd, env, new Map(wanted));
  if (!result.applied) throw new GoalError(`${folder} cannot be written: ${listSome(result.conflicts)} is in the way.`);
}

function readTrail(folder: string, name: string): InterruptedTrail | undefined {
  try {
    const status = JSON.parse(readPlainFile(join(folder, "status.json"))?.trim() ?? "");
    const goalFile = join(folder, "goal.md");
    const goalText = readPlainFile(goalFile);
    if (goalText === undefined || !UNFINISHED.includes(status.status)) return undefined;
    // The skill's history may list an iteration twice, or lack the last.
    const numbers = [
      ...(Array.isArray(status.history) ? status.history : []).map(
        (entry: { iteration?: unknown }) => entry?.iteration,
      ),
      ...namesIn(folder).map((file) => Number(/^inspector-feedback-(\d+)\.md$/.exec(file)?.[1])),
    ];
    const judged = Math.max(0, ...numbers.filter(Number.isSafeInteger));
    return { name, goalFile, goalText, status, judged };
  } catch {
    // A folder that cannot be read is not treated as a trail, and is left alone.
    return undefined;
  }
}

function readPlainFile(path: string): string | undefined {
  return lstatSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, "utf8") : undefined;
}
