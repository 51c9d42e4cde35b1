// What the person can do about a goal that has stopped. The terminal, a chat, a backlog and the pane all ask here.

import type { Cause } from "../goal/causes";
import { stillFailingWords } from "../goal/old-failures";
import type { GoalView } from "../goal/view";
import { limitFlags, raisedLimits } from "./raised-limits";

export type Move = "commit" | "read-proof" | "review" | "raise-limit" | "answer" | "go-on";

/** How one kind of reader gives a command. */
export interface Voice {
  command(verb: string, operand?: string): string;
  /** What follows "go on with". `limits` are the flags that raise those which the goal has reached. */
  goOn(limits: string[]): string;
}

export const FORCE_HINT = " To go on anyway, add --force.";

/** For somebody in the goal's own folder. */
export const GOALCTL: Voice = {
  command: (verb, operand) => `\`goalctl ${verb}${operand ? ` ${operand}` : ""}\``,
  goOn: (limits) => ` ${raiseFirst(limits)}\`goalctl resume\` or \`goalctl run\`.`,
};

/** What must happen before going on can help. */
const CONDITIONS: Partial<Record<Cause, string>> = {
  quota: "the quota is back",
  "usage-limit": "the limit has reset",
  "copilot-policy": "Copilot is allowed",
  "signed-out": "Copilot is signed in",
  "copilot-missing": "Copilot is installed",
  "copilot-usage": "the flag that Copilot refused is corrected",
  "check-setup": "the check works",
};

export function nextMove(goal: GoalView): Move | null {
  const { status, cause, settings, changedFiles } = goal;
  if (status === "complete") return !settings.commit && changedFiles.count > 0 ? "commit" : "read-proof";
  if (status === "review") return "review";
  if (status !== "paused" && status !== "blocked") return null;
  if (limitsToRaise(goal).length > 0) return "raise-limit";
  return cause === "agent-blocked" ? "answer" : "go-on";
}

/** The next move as a sentence or two. It is empty if there is none. */
export function whatNext(
  goal: GoalView,
  { command, goOn }: Voice = GOALCTL,
  move: Move | null = nextMove(goal),
): string {
  switch (move) {
    case null:
      return "";
    case "read-proof":
      return `${command("receipt")} prints the proof.`;
    case "commit":
      return `${command("receipt")} prints the proof, and ${command("commit")} commits the change.`;
    case "review":
      return `See ${command("diff")}, then ${command("approve")} or ${command("reject", "NOTE")}.`;
    default: {
      // A stall's own reason says this already.
      const old = goal.cause === "agent-blocked" || goal.cause === "pass-limit" ? stillFailingWords(goal) : null;
      return `${old === null ? "" : `${old}\n`}${leadOf(goal, move, command)} with${goOn(limitsToRaise(goal))}`;
    }
  }
}

export function limitsToRaise(goal: GoalView): string[] {
  return limitFlags(raisedLimits(goal)).flat();
}

/** For a reader whose way to go on takes no flags. */
export function raiseFirst(limits: string[]): string {
  return limits.length === 0 ? "" : `\`goalctl set ${limits.join(" ")}\`, then `;
}

export function withForceHint(setupFault: string): string {
  return setupFault + FORCE_HINT;
}

function leadOf({ status, cause }: GoalView, move: Move, command: Voice["command"]): string {
  if (cause === "no-progress") return `A hint may help: ${command("tell", '"HINT"')}. Go on`;
  if (cause === "agent-blocked") return `Remove the blocker, or answer with ${command("tell", '"ANSWER"')}. Then go on`;
  const condition = cause && CONDITIONS[cause];
  if (condition) return `Once ${condition}, go on`;
  if (move === "raise-limit") return "Raise the limit and go on";
  return status === "blocked" ? "Once the blocker is gone, go on" : "Go on";
}
