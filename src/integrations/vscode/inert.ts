import { oneLine } from "../../goal/text";

/**
 * One line that the editor can only display. Notifications and view messages turn `[text](command:…)` into a link that
 * runs a command, and the status bar and pickers turn `$(name)` into an icon; a goal's text may be the model's.
 */
export function inert(text: string, max?: number): string {
  return oneLine(text, max).replaceAll("](", "] (").replaceAll("$(", "$\u200b(");
}
