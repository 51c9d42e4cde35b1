import type { Key } from "../terminal/keys";

/** Slash commands that open our command line, and the text that each starts it with. */
const SLASH_COMMANDS: ReadonlyMap<string, string> = new Map([
  ["/goal", ""],
  ["/goal-swarm", "swarm "],
]);

/**
 * The command line that this key asks for, if it completes one of our slash commands in Copilot's input box.
 * `typed` is what the box holds. Until then every key is Copilot's, so its own commands work as ever.
 */
export function slashGoalLine(typed: string, key: Key): string | undefined {
  if (key.name !== "paste" && key.name !== "space" && key.name !== "enter") return undefined;
  const [, name = "", rest = ""] = /^(\/\S+)(?:\s+([\s\S]*))?$/.exec(typed + key.text) ?? [];
  const start = SLASH_COMMANDS.get(name.toLowerCase());
  return start === undefined ? undefined : start + rest.trimEnd();
}

/** The text behind a draft on screen, without the usage hint that follows a command; null if it may show only in part. */
export function wholeDraft(draft: string): string | null {
  return draft.includes("\n") || draft.includes("[Paste #") ? null : draft.replace(/ \[on\|off\b.*$/, "");
}
