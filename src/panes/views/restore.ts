import type { Key, ViewAction } from "../../config/keys";
import type { RestoreTarget } from "../../goal/going-back";
import { BLANK, heading, muted, wrap } from "../draw/lines";
import type { Page } from "../draw/page";
import { Layer, type LayerHost } from "../layer";
import { diffLines } from "./diff-view";
import { Document } from "./document";

/** Shows what a restore would change, and makes it only on the person's word. */
export class Restore extends Layer<string> {
  readonly place = "side";
  private readonly diff: Document;

  constructor(
    host: LayerHost,
    private readonly target: RestoreTarget,
  ) {
    super(host);
    this.diff = new Document(
      () => host.actions.loadRestoreDiff(target),
      diffLines,
      () => host.changed(),
    );
  }

  draw(width: number): Page {
    const names = { best: "the best files", undo: "the files before the last restore", 0: "the files before any work" };
    const name = names[this.target as keyof typeof names] ?? `the files after pass ${this.target}`;
    return {
      header: [heading("GO BACK", [], width), ...wrap(`To ${name}.`, width), [muted("This would change:")], BLANK],
      body: this.diff.lines(width),
      footer: this.footer(width, [...this.hintFor("approve", "go back"), ...this.arrowsHint("scroll")]),
    };
  }

  protected handle(_key: Key, action: ViewAction | undefined): void {
    if (action !== "approve") this.scrollBy(action);
    else this.finishWith("restored", async () => this.host.notice(await this.host.actions.restore(this.target)));
  }
}
