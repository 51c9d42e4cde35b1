import type { Action, Bindings } from "../config/keys";
import { isFinal } from "../goal/records";
import type { GoalView } from "../goal/view";
import { bold, clickable, type Line, muted, span } from "./draw/lines";

const SYMBOLS: Readonly<Record<string, string>> = { escape: "esc", up: "↑", down: "↓", left: "←", right: "→" };

export function keyLabel(name: string): string {
  return name.replace(/[a-z]{2,}$/, (word) => SYMBOLS[word] ?? word);
}

/** Makes a hint such as `y approve`, or none when the action has no key. */
export function hint(key: string | undefined, text: string, click?: () => void): Line[] {
  if (key === undefined) return [];
  const line = [span(keyLabel(key)), muted(` ${text}`)];
  return [click ? clickable(line, click) : line];
}

/** Returns the prefix and the keys worth pressing next; once the prefix is armed, more of them. */
export function prefixHints(
  goal: GoalView | null,
  bindings: Bindings,
  armed: boolean,
  run: (action: Action) => void,
  hasBoard: boolean = false,
): Line[] {
  const useful = usefulActions(goal, armed);
  const offered = (hasBoard ? withBoard(useful) : useful).flatMap(([action, text]) =>
    hint(bindings.actions[action][0], text, () => run(action)),
  );
  const prefix = keyLabel(bindings.prefix);
  return [[armed ? span(` ${prefix} `, "accent", { inverse: true }) : bold(prefix, "muted")], ...offered];
}

/** Names the prefix and the key of an action, for use in a sentence. */
export function chord(bindings: Bindings, action: Action): string {
  const [key] = bindings.actions[action];
  return key === undefined ? `the "${action}" key (unbound)` : `${keyLabel(bindings.prefix)} ${keyLabel(key)}`;
}

/** The key of the limits opens the board while there is one. */
function withBoard(actions: [Action, string][]): [Action, string][] {
  return actions.filter(([action]) => action !== "budget").toSpliced(1, 0, ["budget", "board"]);
}

function usefulActions(goal: GoalView | null, armed: boolean): [Action, string][] {
  const help: [Action, string] = ["help", "help"];
  const more = (...actions: [Action, string][]): [Action, string][] => (armed ? actions : []);
  if (!goal) return [["goal", "set a goal"], ...more(["interview", "interview"], ["commandLine", "command"]), help];
  if (isFinal(goal.status)) return [["goal", "new goal"], ...more(["audit", "audit"], ["history", "history"]), help];
  const pause: [Action, string] = ["pause", goal.status === "active" ? "pause" : "resume"];
  if (!armed) return [goal.status === "review" ? ["audit", "review"] : pause, help];
  return [
    ["goal", "edit"],
    pause,
    ["audit", "audit"],
    ["close", "close"],
    help,
    ["runChecks", "checks"],
    ["queue", "queue"],
    ["history", "history"],
    ["budget", "limits"],
    ["togglePanes", "panes"],
    ["commandLine", "command"],
  ];
}
