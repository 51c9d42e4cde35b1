import { GoalError } from "../goal/errors";
import type { Goal } from "../goal/goal";
import type { Actor } from "../goal/records";

/** The person's verbs, with the default key that does the same in the shell. */
const KEY_FOR: Readonly<Record<string, string | null>> = {
  prune: null,
  reattach: null,
  pause: "Ctrl+] p",
  resume: "Ctrl+] p",
  set: "Ctrl+] g",
  tell: "Ctrl+] :, then tell",
  approve: "Ctrl+] a, then y",
  reject: "Ctrl+] a, then n",
  restore: "Ctrl+] h, then r",
  commit: "Ctrl+] c",
  trust: "Ctrl+] g",
  run: "Ctrl+] g",
};

export function refuseIfPersonOnly(verb: string, actor: Actor): void {
  const key = KEY_FOR[verb];
  if (actor === "person" || key === undefined) return;
  const way = key === null ? "Run it" : `In goal-shell press ${key}; or run it`;
  throw new GoalError(`Only the user can ${verb}, and this came from inside Copilot. ${way} in another terminal.`);
}

export function refuseIfIrreplaceable(goal: Goal, actor: Actor): void {
  if (actor === "person" || goal.openedBy === "agent") return;
  throw new GoalError(`Goal ${goal.id} is the user's, and only the user can replace it. Finish it, or block it.`, {
    refusals: ["persons-terms"],
  });
}
