import type { Key, ViewAction } from "../../config/keys";
import { plainText } from "../../goal/text";
import { BLANK, heading, type Line, wrap } from "../draw/lines";
import type { Page } from "../draw/page";
import { Layer, type LayerHost } from "../layer";

/** Bold marks, and the rule under a table's header. */
const MARKS = /^\*\*|(?<=^\*\*[^*\n]+)\*\*|^(?:\| -+ )+\|\n/gm;

export class TextView extends Layer {
  readonly place = "side";

  constructor(
    host: LayerHost,
    private readonly title: string,
    private readonly text: string,
  ) {
    super(host);
  }

  draw(width: number): Page {
    const lineOf = (row: string): Line[] =>
      row.trim() === "" ? [BLANK] : wrap(row.replace(/^#+ /, ""), width, { bold: /^#+ /.test(row) });
    return {
      header: [heading(this.title, [], width), BLANK],
      body: plainText(this.text).replace(MARKS, "").trimEnd().split("\n").flatMap(lineOf),
      footer: this.footer(width, this.arrowsHint("scroll"), "leave"),
    };
  }

  protected handle(_key: Key, action: ViewAction | undefined): void {
    this.scrollBy(action);
  }
}
