import type { LinkState } from "../../agent/link";
import { oneLine } from "../../goal/text";

/** Says what the person is doing that must not be disturbed, if anything. */
export function holdOf({ state, draft, mode, dialog }: LinkState): string | undefined {
  if (state === "dialog")
    return `Waiting for you to close Copilot's dialog${dialog ? ` "${oneLine(dialog, 100)}"` : ""}`;
  if (state === "shell") return "Waiting for you to leave shell mode";
  if (draft) return "Waiting for you to send or clear your draft";
  return mode === "plan" ? "Waiting for you to leave plan mode" : undefined;
}
