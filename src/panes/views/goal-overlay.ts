import type { Key, ViewAction } from "../../config/keys";
import type { Page } from "../draw/page";
import { Layer, type LayerHost } from "../layer";
import { goalBody } from "./goal-body";

/** Shows the side pane's content over Copilot, for a terminal too narrow to show the two side by side. */
export class GoalOverlay extends Layer {
  readonly place = "side";

  constructor(
    host: LayerHost,
    private readonly now: () => number,
  ) {
    super(host);
  }

  draw(width: number): Page {
    const { goal, bindings } = this.host;
    if (!goal) return { body: [] };
    return {
      body: goalBody(goal, { bindings, now: this.now() }, width, Number.POSITIVE_INFINITY),
      footer: this.footer(width, this.arrowsHint("scroll"), "leave"),
    };
  }

  protected handle(_key: Key, action: ViewAction | undefined): void {
    this.scrollBy(action);
  }
}
