import { GoalError, messageOf, UsageError } from "../goal/errors";
import { oneLine } from "../goal/text";

const WAYS_OUT: Readonly<Record<string, string>> = {
  EACCES: "Correct its permissions, or set GOAL_SHELL_HOME to a folder that you may write to.",
  EPERM: "Correct its permissions, or set GOAL_SHELL_HOME to a folder that you may write to.",
  EROFS: "Make it writable, or set GOAL_SHELL_HOME to a folder that is.",
  ENOSPC: "Free some space (`goalctl prune` removes old goals) and try again.",
  EDQUOT: "Free some space (`goalctl prune` removes old goals) and try again.",
};

/** Turns a refusal by the operating system into a sentence, since it is no bug and its stack would help nobody. */
export function explainSystemError(error: unknown): unknown {
  const { code = "", syscall, path } = (error ?? {}) as NodeJS.ErrnoException;
  if (syscall === "uv_cwd") return new UsageError("The current folder no longer exists; `cd` to one that does.");
  const wayOut = WAYS_OUT[code];
  if (wayOut === undefined || syscall === undefined) return error;
  const cause = messageOf(error)
    .replace(/^\w+: /, "")
    .split(",")[0];
  return new GoalError(`Cannot use ${oneLine(path ?? "a file")}: ${cause}. ${wayOut}`);
}
