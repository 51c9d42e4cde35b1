import type { LinkState } from "../../agent/link";
import { oneLine } from "../../goal/text";

/** Says what the person is doing that must not be disturbed, if anything. */
export function holdOf({ state, draft, queued, mode, dialog }: LinkState): string | undefined {
  if (state === "dialog")
    return `Waiting for you to close Copilot's dialog${dialog ? ` "${oneLine(dialog, 100)}"` : ""}`;
  if (state === "shell") return "Waiting for you to leave shell mode";
  if (draft) return "Waiting for you to send or clear your draft";
  if (queued) return "Waiting for what you queued in Copilot to run first";
  return mode === "plan" ? "Waiting for you to leave plan mode" : undefined;
}
