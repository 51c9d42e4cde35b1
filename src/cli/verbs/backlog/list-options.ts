import type { BacklogOptions } from "../../../backlog/run-backlog";
import { flagNamed, type GoalFlag } from "../../../config/goal-flags";
import { parseOptionValue } from "../../../config/option-values";
import { posixWord } from "../../../process/quoting";
import type { BacklogFlags } from "./flags";

/** The report may be published, and the agent can read the board. */
const SECRET_FLAG = /^(--hidden-check|--notify-url)(=|$)/;

/** Each is read like the goal flag of the same kind. */
export function boundsOf(flags: BacklogFlags): Pick<BacklogOptions, "jobs" | "totalCredits" | "totalTime"> {
  const read = (text: string | undefined, name: string, like: string): number | null | undefined =>
    text === undefined ? undefined : (parseOptionValue(flagNamed(like) as GoalFlag, text, name) as number | null);
  return {
    jobs: read(flags.jobs, "--jobs", "--workers") ?? undefined,
    totalCredits: read(flags.totalCredits, "--total-credits", "--max-credits"),
    totalTime: read(flags.totalTime, "--total-time", "--pass-timeout"),
  };
}

/** The command as the person would type it again, with `…` for each secret value. */
export function commandText(words: readonly string[]): string {
  const shown = words.map((word, at) => {
    const [, flag, equals] = SECRET_FLAG.exec(word) ?? [];
    if (equals) return `${flag}=…`;
    if (SECRET_FLAG.exec(words[at - 1] ?? "")?.[2] === "") return "…";
    return /^[\w./:=+,@-]+$/.test(word) ? word : posixWord(word);
  });
  return shown.filter((word) => word !== "--json").join(" ");
}
