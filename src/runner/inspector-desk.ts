import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { GoalError, messageOf } from "../goal/errors";
import type { ProjectFiles } from "../proof/project-files";

/**
 * Where the Inspector's Copilot starts. In a trusted folder Copilot runs the hooks and MCP servers that it finds there,
 * whatever tools it is given, and the Builder could have put them there. So it starts in a folder that holds none.
 */
export interface Desk {
  cwd: string;
  /** The files to judge: the project itself, or a scratch copy inside `cwd`. */
  project: string;
}

/** Lends a desk, and clears it afterwards. */
export async function withDesk<Result>(
  { root, project: files, copy, signal }: { root: string; project: ProjectFiles; copy: boolean; signal: AbortSignal },
  work: (desk: Desk) => Promise<Result>,
): Promise<Result> {
  const cwd = await mkdtemp(join(tmpdir(), "goal-inspector-")).then((made) => realpath(made), cannotPrepare);
  try {
    const project = copy ? join(cwd, "project") : root;
    if (copy) await files.copyTo(project, signal).catch(cannotPrepare);
    return await work({ cwd, project });
  } finally {
    // A leftover in the temporary folder is not worth a verdict.
    await rm(cwd, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
  }
}

function cannotPrepare(error: unknown): never {
  throw new GoalError(`its scratch folder could not be made: ${messageOf(error)}`);
}
