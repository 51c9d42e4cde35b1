import type { Key } from "../../terminal/keys";

/** Slash commands that open our command line, and the text that each starts it with. */
const SLASH_COMMANDS: ReadonlyMap<string, string> = new Map([
  ["/goal", ""],
  ["/goal-swarm", "swarm "],
]);

/**
 * Returns the text for our command line, if this key completes one of our slash commands in Copilot's input box.
 * `typed` is what the box holds. Every earlier key went to Copilot, so its own commands work as usual.
 */
export function slashGoalLine(typed: string, key: Key): string | undefined {
  if (key.name !== "paste" && key.name !== "space" && key.name !== "enter") return undefined;
  const [, name = "", rest = ""] = /^(\/\S+)(?:\s+([\s\S]*))?$/.exec(typed + key.text) ?? [];
  const start = SLASH_COMMANDS.get(name.toLowerCase());
  return start === undefined ? undefined : start + rest.trimEnd();
}

/** Returns a draft without Copilot's usage hint, or null if the screen may show only part of it. */
export function wholeDraft(draft: string): string | null {
  return draft.includes("\n") || draft.includes("[Paste #") ? null : draft.replace(/ \[on\|off\b.*$/, "");
}
