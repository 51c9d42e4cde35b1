import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { GoalError } from "../goal/errors";
import { explainWriteFailure, replaceFile } from "../store/files";

const texts = z.array(z.string());
const entry = z.object({ mode: z.string(), blob: z.string() });

/** The state is kept beside the journal, since the agent can write to `.goals/`. Paths are from the top of the repo. */
const stateSchema = z.object({
  name: z.string(),
  goalText: z.string(),
  status: z.record(z.string(), z.unknown()),
  earlier: z.number(),
  /** The whole trail began at the commit `initial`, and this goal's part of it at `start`. */
  initial: z.string(),
  start: z.string(),
  branch: z.string(),
  staged: texts,
  style: z.object({ form: z.enum(["conventional", "area", "plain"]), capitalised: z.boolean() }),
  scope: z.nullable(z.string()),
  model: z.nullable(z.string()),
  unwatched: z.array(z.object({ at: z.number(), from: z.string(), to: z.string() })),
  leftOut: texts,
  /** The files that count as the goal's only because one of its programs could have written them. */
  unsure: z.optional(texts),
  /** By its index, each iteration that passed in the folder and not in its commits, with the reason. */
  unaccepted: z.optional(z.record(z.string(), z.string())),
  /** Each iteration makes two commits. */
  commits: z.number(),
  /** This is set only while a commit is being made, so that a crash neither repeats nor loses the commit. */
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
