import type { Key, ViewAction } from "../../config/keys";
import { BLANK } from "../draw/lines";
import type { Page } from "../draw/page";
import { Layer, type LayerHost } from "../layer";
import { creditsSection } from "./credits-section";
import { goalSection } from "./goal-section";
import { queueSection } from "./queue-section";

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
    const { goal } = this.host;
    if (!goal) return { body: [] };
    const queue = queueSection(goal, width, Number.POSITIVE_INFINITY);
    return {
      body: [...goalSection(goal, width, this.now()), BLANK, ...queue, BLANK, ...creditsSection(goal, width)],
      footer: this.footer(width, this.arrowsHint("scroll"), "leave"),
    };
  }

  protected handle(_key: Key, action: ViewAction | undefined): void {
    this.scrollBy(action);
  }
}
