import { actionFor, type Bindings, type FormAction, type FormKey, type Key, type ViewAction } from "../config/keys";
import { messageOf } from "../goal/errors";
import type { GoalView } from "../goal/view";
import type { PaneActions } from "./actions";
import { BLANK, flow, type Line, muted, span, wrap } from "./draw/lines";
import { clamp, newScroll, type Page } from "./draw/page";
import { typedText } from "./editor";
import { hint } from "./hints";

export interface LayerHost {
  readonly goal: GoalView | null;
  readonly bindings: Bindings;
  readonly actions: PaneActions;
  open(layer: Layer): void;
  remove(layer: Layer): void;
  notice(text: string): void;
  changed(): void;
}

/** A layer is a view or dialog that has the keyboard while it is on top. `result` is null when the person backs out. */
export abstract class Layer<Result = unknown> {
  /** `side` is the side pane, widened for reading. */
  abstract readonly place: "side" | "centre" | "bottom";
  /** A view that does not show the main pane's goal stays open when that goal changes. */
  readonly outlastsGoal: boolean = false;
  scroll = newScroll();
  readonly result: Promise<Result | null>;
  protected error: string | null = null;
  protected busy = false;
  /** When this is true, printable keys are text, whatever they are bound to. */
  protected readonly typing: boolean = false;
  private settle: (result: unknown) => void = () => {};
  protected closed = false;

  constructor(protected readonly host: LayerHost) {
    this.result = new Promise((resolve) => {
      this.settle = (result) => resolve(result as Result | null);
    });
  }

  abstract draw(width: number): Page;

  protected abstract handle(key: FormKey, action: ViewAction | undefined): void;

  press(key: Key): void {
    const isText = key.name === "paste" || (this.typing && typedText(key) !== "");
    const action = isText ? undefined : actionFor(this.host.bindings.views, key.name);
    if (action === "back" || key.name === "ctrl+c" || (key.name === "escape" && this.typing)) this.close();
    else if (!this.busy) {
      this.error = null;
      this.scroll.reveal = true;
      this.handle({ ...key, does: actionFor(this.host.bindings.forms, key.name) }, action);
    }
  }

  click(target: () => void): void {
    if (!this.busy) target();
  }

  close(result: Result | null = null): void {
    this.closed = true;
    this.host.remove(this);
    this.settle(result);
  }

  /** Runs an action. A failure is shown here, or as a notice if the person has left meanwhile. */
  protected async attempt(work: () => Promise<unknown>, then?: () => void): Promise<void> {
    this.busy = true;
    this.error = null;
    try {
      await work();
      then?.();
    } catch (error) {
      if (this.closed) this.host.notice(messageOf(error));
      else this.error = messageOf(error);
    }
    this.busy = false;
    this.host.changed();
  }

  /** Closes with this result once the action has succeeded. */
  protected finishWith(result: Result, work: () => Promise<unknown>): void {
    void this.attempt(work, () => this.close(result));
  }

  protected footer(width: number, hints: Line[], back: string = "cancel"): Line[] {
    const leave = hint(this.host.bindings.views.back[0], this.busy ? "hide" : back, () => this.close());
    return [
      BLANK,
      ...this.errorLines(width),
      ...flow([...(this.busy ? [[muted("Working…")]] : hints), ...leave], width),
    ];
  }

  protected errorLines(width: number): Line[] {
    return this.error ? wrap(this.error, width, { tone: "danger", lead: [span("✗ ", "danger")], maxLines: 6 }) : [];
  }

  protected hintFor(action: ViewAction, text: string): Line[] {
    return this.pressingHint(this.host.bindings.views[action], text);
  }

  protected formHint(action: FormAction, text: string): Line[] {
    return this.pressingHint(this.host.bindings.forms[action], text);
  }

  protected arrowsHint(text: string): Line[] {
    const { views, forms } = this.host.bindings;
    const [[up], [down]] = this.typing ? [forms.cursorUp, forms.cursorDown] : [views.up, views.down];
    return hint(up && down && (up === "up" && down === "down" ? "↑↓" : `${up}/${down}`), text);
  }

  protected scrollBy(action: ViewAction | undefined): void {
    this.scroll.top = Math.max(0, this.scroll.top + this.distance(action));
    this.scroll.reveal = false;
  }

  protected step(selected: number, count: number, action: ViewAction | undefined): number {
    return clamp(selected + this.distance(action), 0, count - 1);
  }

  /** Makes a hint that does what its key does when clicked. */
  private pressingHint([name]: string[], text: string): Line[] {
    return hint(name, text, () => this.press({ name: name ?? "", text: "" }));
  }

  private distance(action: ViewAction | undefined): number {
    const page = Math.max(1, this.scroll.height - 1);
    const distances: Partial<Record<ViewAction, number>> = {
      up: -1,
      down: 1,
      pageUp: -page,
      pageDown: page,
      top: -Number.MAX_SAFE_INTEGER,
      bottom: 2 ** 30,
    };
    return (action && distances[action]) ?? 0;
  }
}
