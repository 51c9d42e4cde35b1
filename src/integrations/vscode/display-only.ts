import { oneLine } from "../../goal/text";

/**
 * Makes one line that the editor can only display. Notifications and view messages turn `[text](command:…)` into a link
 * that runs a command, and the status bar and pickers turn `$(name)` into an icon. A goal's text may come from the
 * model.
 */
export function displayOnly(text: string, max?: number): string {
  return oneLine(text, max).replaceAll("](", "] (").replaceAll("$(", "$\u200b(");
}
