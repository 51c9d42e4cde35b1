import { FORM_KEYS, PREFIXED_KEYS, VIEW_KEYS } from "../../config/default-keys";
import type { Key, ViewAction } from "../../config/keys";
import { BLANK, heading, type Line, span, wrap } from "../draw/lines";
import type { Page } from "../draw/page";
import { keyLabel } from "../hints";
import { Layer } from "../layer";

export class Help extends Layer {
  readonly place = "centre";

  draw(width: number): Page {
    const { prefix, actions, views, forms } = this.host.bindings;
    const row = (keys: string[], text: string): Line[] => helpRow(keys.map(keyLabel), text, width);
    const rows = (table: Record<string, { help: string }>, bound: Record<string, string[]>): Line[] =>
      Object.entries(table).flatMap(([action, { help }]) => row(bound[action] ?? [], help));
    return {
      title: "Keys",
      header: [BLANK],
      body: [
        heading(`${keyLabel(prefix)}, then`, [], width),
        ...rows(PREFIXED_KEYS, actions),
        ...row([prefix], "Send the prefix itself to Copilot"),
        BLANK,
        heading("In a view", [], width),
        ...rows(VIEW_KEYS, views),
        BLANK,
        heading("In a form", [], width),
        ...rows(FORM_KEYS, forms),
      ],
      footer: this.footer(width, this.arrowsHint("scroll"), "close"),
    };
  }

  protected handle(key: Key, action: ViewAction | undefined): void {
    if (action === "select" || this.host.bindings.actions.help.includes(key.name)) this.close();
    else this.scrollBy(action);
  }
}

/** Keys that do not fit in their column follow the text. */
function helpRow(keys: string[], text: string, width: number): Line[] {
  const column = width >= 50 ? 16 : 8;
  const fitting = keys.filter((_, index) => index === 0 || keys.slice(0, index + 1).join(" ").length < column);
  const others = keys.slice(fitting.length);
  const lead = [span(`${fitting.join(" ") || "unbound"} `.padEnd(column), "accent")];
  return wrap(others.length > 0 ? `${text} (or ${others.join(", ")})` : text, width, { lead });
}
