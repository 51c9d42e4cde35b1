import type { Panes } from "../../panes/panes";
import type { Compositor } from "../../terminal/compositor";
import type { Size } from "../../terminal/terminal";
import type { CurrentGoal } from "../goals/current-goal";

/** A goal changes many times a second while the agent works, and building its view takes an audit. */
const VIEW_MS = 100;
const SECOND_MS = 1000;

export class PaneUpdates {
  #drawing: NodeJS.Immediate | undefined;
  #viewing: NodeJS.Timeout | undefined;
  #ticking: NodeJS.Timeout | undefined;
  #shown = "";
  #isClosed = false;

  constructor(
    private readonly panes: Pick<Panes, "show" | "resize" | "ticking">,
    private readonly current: Pick<CurrentGoal, "shown">,
    private readonly draw: () => void,
  ) {}

  /** A new goal or status is shown at once, and any other change shortly. */
  requestView(): void {
    if (this.#isClosed) return;
    const goal = this.current.shown?.goal;
    const showing = `${goal?.id} ${goal?.status}`;
    if (showing === this.#shown) this.#viewing ??= setTimeout(() => this.#view(), VIEW_MS);
    else this.#view();
    this.#shown = showing;
  }

  requestDraw(): void {
    if (!this.#isClosed) this.#drawing ??= setImmediate(() => this.#drawNow());
  }

  /** Shows a pending change now, so that a key acts on the goal as it is. */
  flush(): void {
    if (this.#viewing !== undefined && !this.#isClosed) this.#view();
  }

  resize({ cols, rows }: Size): void {
    this.panes.resize(cols, rows);
    this.#drawNow();
  }

  close(): void {
    this.#isClosed = true;
    clearImmediate(this.#drawing);
    clearTimeout(this.#viewing);
    clearTimeout(this.#ticking);
  }

  #view(): void {
    clearTimeout(this.#viewing);
    this.#viewing = undefined;
    this.panes.show(this.current.shown?.record.view() ?? null);
  }

  #drawNow(): void {
    clearImmediate(this.#drawing);
    clearTimeout(this.#ticking);
    this.#drawing = undefined;
    this.draw();
    if (this.panes.ticking) {
      this.#ticking = setTimeout(() => this.#drawNow(), SECOND_MS - (Date.now() % SECOND_MS) + 1);
    }
  }
}

export function drawPanes(panes: Panes, compositor: Pick<Compositor, "setChildSize" | "setSurfaces">): void {
  const { cols, rows } = panes.childSize;
  compositor.setChildSize(cols, rows);
  compositor.setSurfaces(panes.surfaces, panes.hasKeyboard ? (panes.cursor ?? "hidden") : null);
}
