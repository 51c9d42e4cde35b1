import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { GoalError } from "../goal/errors";
import { explainWriteFailure, replaceFile } from "../store/files";

const texts = z.array(z.string());
const entry = z.object({ mode: z.string(), blob: z.string() });

/** Kept beside the journal, since the agent can write to `.goals/`. Paths are from the top of the repo. */
const stateSchema = z.object({
  /** The folder's name in `.goals/`. */
  name: z.string(),
  goalText: z.string(),
  /** status.json as it was begun or found. */
  status: z.record(z.string(), z.unknown()),
  /** Iterations that the trail had before this goal took it up. */
  earlier: z.number(),
  /** Where the whole trail began, and where this goal's part of it did. */
  initial: z.string(),
  start: z.string(),
  branch: z.string(),
  /** What the person had staged at the start. */
  staged: texts,
  style: z.object({ form: z.enum(["conventional", "area", "plain"]), capitalised: z.boolean() }),
  scope: z.nullable(z.string()),
  /** The model that Copilot was started with. */
  model: z.nullable(z.string()),
  unwatched: z.array(z.object({ at: z.number(), from: z.string(), to: z.string() })),
  leftOut: texts,
  /** Two for each iteration. */
  commits: z.number(),
  /** Written before a commit and cleared after it, so that a crash in between neither repeats nor loses it. */
  landing: z.nullable(
    z.object({
      parent: z.string(),
      mark: z.string(),
      index: z.array(z.tuple([z.string(), z.nullable(entry)])),
      leftOut: texts,
    }),
  ),
});
export type TrailState = z.infer<typeof stateSchema>;

export function readState(goalDir: string): TrailState | undefined {
  const path = join(goalDir, "trail.json");
  if (!existsSync(path)) return undefined;
  try {
    return stateSchema.parse(JSON.parse(readFileSync(path, "utf8")));
  } catch {
    throw new GoalError(`${path} is damaged, so it is not known what has been committed. Commit the rest yourself.`);
  }
}

export function saveState(goalDir: string, state: TrailState): void {
  try {
    replaceFile(join(goalDir, "trail.json"), JSON.stringify(state));
  } catch (error) {
    throw explainWriteFailure(error, goalDir);
  }
}
