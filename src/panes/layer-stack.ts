import type { Bindings } from "../config/keys";
import { oneLine } from "../goal/text";
import type { GoalView } from "../goal/view";
import type { PaneActions } from "./actions";
import type { Layer, LayerHost } from "./layer";

// A notice stays long enough to read a short one twice, and a long one once.
const NOTICE_MS = 4000;
const NOTICE_MS_PER_CHARACTER = 40;

export class LayerStack implements LayerHost {
  goal: GoalView | null = null;
  layers: Layer[] = [];
  message: string | null = null;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    readonly bindings: Bindings,
    readonly actions: PaneActions,
    readonly changed: () => void,
  ) {}

  open(layer: Layer): void {
    this.layers = [...this.layers, layer];
    this.changed();
  }

  remove(layer: Layer): void {
    this.layers = this.layers.filter((other) => other !== layer);
    this.changed();
  }

  closeViews(): void {
    for (const layer of this.layers) if (layer.place === "side") layer.close();
  }

  closeViewsOfGoal(): void {
    for (const layer of this.layers) if (layer.place === "side" && !layer.outlastsGoal) layer.close();
  }

  notice(text: string): void {
    clearTimeout(this.timer);
    this.message = oneLine(text, 400);
    const expire = (): void => {
      this.message = null;
      this.changed();
    };
    this.timer = setTimeout(expire, NOTICE_MS + NOTICE_MS_PER_CHARACTER * this.message.length).unref();
    this.changed();
  }

  dispose(): void {
    for (const layer of this.layers) layer.close();
    clearTimeout(this.timer);
  }
}
