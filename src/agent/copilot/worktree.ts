import { execa } from "execa";
import { UsageError } from "../../goal/errors";
import { oneLine, plainText } from "../../goal/text";
import { splitArgs } from "./arguments";
import { locateCopilot } from "./locate";

/** The flags that choose a session go along, so that Copilot refuses them with `--worktree` as it always does. */
const PASSED_ON = ["--worktree", "--resume", "--continue", "--session-id", "--new-session-id"];
const ANNOUNCEMENT = /^(?:Created|Reusing existing) worktree at (.+) \(branch .+\)$/m;

/**
 * Has Copilot make or find the worktree that its `--worktree` flag names, and returns the worktree's path. The goal needs
 * the path before the first prompt. Given no prompt, Copilot makes the worktree and exits without calling a model.
 */
export async function prepareWorktree(args: readonly string[], cwd: string, env: NodeJS.ProcessEnv): Promise<string> {
  const flag = splitArgs(args).flatMap(({ name, words }) => (PASSED_ON.includes(name ?? "") ? words : []));
  const copilot = locateCopilot(env, cwd);
  const options = { cwd, env, extendEnv: false, input: "", reject: false } as const;
  const said = plainText((await execa(copilot.command, [...copilot.args, ...flag], options)).stderr);
  const path = ANNOUNCEMENT.exec(said)?.[1];
  if (path !== undefined) return path;
  throw new UsageError(`Copilot could not make the worktree (${oneLine(said, 400)}). Correct or leave out --worktree.`);
}
