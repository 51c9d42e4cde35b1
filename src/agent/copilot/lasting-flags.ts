import { redact } from "../../goal/redact";
import type { GoalLaunch } from "../../goal/story";
import { splitArgs } from "./arguments";

/** These choose a folder, a session or a first prompt, so they would be wrong on a later run. */
const FOR_ONE_RUN: readonly (string | null)[] = [
  null,
  ..."-C --prompt --interactive --attachment --resume --continue --connect --session-id --name --worktree".split(" "),
];

/** The part of a Copilot command line that a person would repeat to go on with a goal. */
export function launchOf(by: GoalLaunch["by"], args: readonly string[]): GoalLaunch {
  const lasting = splitArgs(args).filter(({ name }) => !FOR_ONE_RUN.includes(name));
  const secret = lasting.filter(({ values }) => values.some((value) => redact(value) !== value));
  return {
    by,
    flags: lasting.flatMap((arg) => (secret.includes(arg) ? [] : arg.words)),
    withheld: secret.flatMap(({ name }) => name ?? []),
  };
}
