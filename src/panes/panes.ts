import type { Action, Bindings, Key } from "../config/keys";
import type { Theme } from "../config/theme";
import { messageOf } from "../goal/errors";
import type { GoalView } from "../goal/view";
import type { PaneActions, PaneLayout } from "./actions";
import { AppDialogs } from "./app-dialogs";
import type { BoardSource } from "./board-source";
import { compose } from "./compose";
import { Help } from "./dialogs/help";
import { newScroll, type Point, within } from "./draw/page";
import { type ColourDepth, type Palette, paletteOf } from "./draw/palette";
import { DEFAULT_LAYOUT, hasRoomForSide, type Size, type Split, sideWidth, split, wholeScreen } from "./geometry";
import { GoalCommands } from "./goal-commands";
import { prefixHints } from "./hints";
import type { Layer } from "./layer";
import { LayerStack } from "./layer-stack";
import { type Spoken, spokenLayer } from "./spoken";
import { Board } from "./views/board";
import { GoalOverlay } from "./views/goal-overlay";
import { TextView } from "./views/text-view";

export interface PanesOptions {
  theme: Theme;
  /** The depth is 1 under `NO_COLOR`. */
  colours: ColourDepth;
  bindings: Bindings;
  layout?: Partial<PaneLayout>;
  /** There is no Copilot beside the views, so they take the whole screen. */
  fillsScreen?: boolean;
  actions: PaneActions;
  /**
   * This is called synchronously and often, whenever any output may have changed, so it should only schedule a paint.
   */
  onChange(): void;
  now?: () => number;
}

/** Each row is exactly `width` cells of text, with no escapes but SGR. Coordinates count from 0. */
export interface Surface extends Point {
  width: number;
  rows: string[];
}

export interface Mouse extends Point {
  kind: "press" | "release" | "drag" | "wheel-up" | "wheel-down";
}

const RESIZE_STEP = 4;
const WHEEL_LINES = 3;

/**
 * Holds all that goal-shell shows beside and over Copilot. It does no I/O: the app feeds it and paints its surfaces.
 */
export class Panes extends AppDialogs {
  protected readonly stack: LayerStack;
  private readonly commands: GoalCommands;
  private readonly now: () => number;
  private readonly sideScroll = newScroll();
  private palette: Palette;
  private layout: PaneLayout;
  private size: Size = { cols: 80, rows: 24 };
  private shownAt = 0;
  private armed = false;
  private banner: string | null = null;
  private board: BoardSource | null = null;
  private dragging = false;
  private frame: { second: number; drawings: ReturnType<typeof compose> } | undefined;

  constructor(private readonly options: PanesOptions) {
    super();
    this.stack = new LayerStack(options.bindings, options.actions, () => this.changed());
    this.commands = new GoalCommands(this.stack);
    this.now = options.now ?? Date.now;
    this.palette = paletteOf(options.theme, options.colours);
    const { width = DEFAULT_LAYOUT.width, hidden = DEFAULT_LAYOUT.hidden } = options.layout ?? {};
    this.layout = { width, hidden };
  }

  get childSize(): Size {
    return this.split.child;
  }

  /** The app paints these in order over Copilot's screen, since they overlap it and each other. */
  get surfaces(): Surface[] {
    return this.drawings.map(({ rect: { x, y, width }, rows }) => ({ x, y, width, rows }));
  }

  /** While `hasKeyboard`, the cursor goes here. Null hides it. */
  get cursor(): Point | null {
    return this.drawings.find(({ layer }) => layer && layer === this.topLayer)?.cursor ?? null;
  }

  get hasKeyboard(): boolean {
    return this.topLayer !== undefined;
  }

  /** A screen reader is given this in place of `surfaces`. */
  get spoken(): Spoken {
    const { goal, message, bindings } = this.stack;
    const { lines, typed } = spokenLayer(this.topLayer);
    const hints = this.armed ? prefixHints(goal, bindings, true, () => {}, this.board !== null) : [];
    const keys = hints
      .map((hint) =>
        hint
          .map(({ text }) => text)
          .join("")
          .trim(),
      )
      .join(", ");
    return { goal, typed, lines: [this.banner ?? "", ...lines, message ?? "", keys].filter(Boolean) };
  }

  /** Says whether `surfaces` should be read again once a second. */
  get ticking(): boolean {
    const { goal } = this.stack;
    return goal !== null && (goal.status === "active" || typeof goal.waiting?.until === "number");
  }

  /** Says whether the panes handle the mouse at this cell. They handle every cell under a dialog or during a drag. */
  contains(x: number, y: number): boolean {
    return this.dragging || this.hasKeyboard || this.drawings.some(({ rect }) => within(rect, { x, y }));
  }

  resize(cols: number, rows: number): void {
    this.size = { cols: Math.max(1, cols), rows: Math.max(1, rows) };
    this.changed();
  }

  show(goal: GoalView | null): void {
    const previous = this.stack.goal;
    if (goal?.id !== previous?.id) this.stack.closeViewsOfGoal();
    if (goal?.id !== previous?.id || goal?.status !== previous?.status) this.sideScroll.top = 0;
    if (goal?.activeMs !== previous?.activeMs || goal?.status !== previous?.status) this.shownAt = this.now();
    this.stack.goal = goal;
    this.changed();
  }

  press(key: Key): void {
    this.topLayer?.press(key);
    this.changed();
  }

  mouse(event: Mouse): void {
    const drawing = this.drawings.findLast(({ rect }) => within(rect, event));
    const reachable = drawing?.layer === this.topLayer ? drawing : undefined;
    if (event.kind === "wheel-up" || event.kind === "wheel-down") {
      if (drawing) drawing.scroll.top += event.kind === "wheel-up" ? -WHEEL_LINES : WHEEL_LINES;
    } else if (event.kind === "press") {
      this.dragging = !this.hasKeyboard && event.x === this.split.side?.x;
      const target = reachable?.targets.find((area) => within(area, event));
      if (target && this.topLayer) this.topLayer.click(target.click);
      else if (target) target.click();
      else if (!drawing && this.topLayer?.place === "side") this.stack.closeViews();
    } else if (!this.dragging) return;
    else if (event.kind === "drag") this.layout = { ...this.layout, width: this.fitted(this.size.cols - event.x) };
    else {
      this.dragging = false;
      this.setLayout(this.layout);
    }
    this.changed();
  }

  run(action: Action): void {
    this.armed = false;
    const { side } = this.split;
    if (action === "togglePanes") this.togglePanes();
    else if (action === "detach") this.options.actions.detach();
    else if (action === "wider" || action === "narrower") {
      const step = action === "wider" ? RESIZE_STEP : -RESIZE_STEP;
      if (side) this.setLayout({ ...this.layout, width: this.fitted(side.width + step) });
    } else if (action === "scrollUp" || action === "scrollDown") {
      const scroll = this.topLayer?.scroll ?? this.sideScroll;
      scroll.top += Math.ceil(scroll.height / 2) * (action === "scrollUp" ? -1 : 1);
    } else if (action === "help") {
      if (!(this.topLayer instanceof Help)) this.stack.open(new Help(this.stack));
    } else if (this.topLayer && this.topLayer.place !== "side" && !this.worksUnderDialog(action)) {
      this.notice("Finish or leave this dialog first.");
    } else if (action === "commandLine") void this.commandLine();
    else if (action === "budget" && this.board !== null && !(this.topLayer instanceof Board)) void this.openBoard();
    else {
      if (action === "audit" || action === "history" || action === "queue") this.stack.closeViews();
      this.commands.run(action).catch((error) => this.notice(messageOf(error)));
    }
    this.changed();
  }

  /** Shows that the prefix was pressed, and which keys may follow. `run` ends it too. */
  setArmed(armed: boolean): void {
    this.armed = armed;
    this.changed();
  }

  /** Opens the whole goal for reading, whatever the layout. */
  showGoal(): void {
    this.stack.closeViews();
    this.stack.open(new GoalOverlay(this.stack, this.now));
  }

  showText(title: string, text: string): void {
    this.stack.closeViews();
    this.stack.open(new TextView(this.stack, title, text));
  }

  notice(text: string): void {
    this.stack.notice(text);
  }

  setBanner(text: string | null): void {
    this.banner = text;
    this.changed();
  }

  /** From now on the key of the limits opens this board. Call it again whenever the backlog has changed. */
  setBoard(board: BoardSource): void {
    this.board = board;
    this.changed();
  }

  /** Resolves once the person has left it. */
  async openBoard(): Promise<void> {
    if (this.board === null) return;
    const board = new Board(this.stack, this.board);
    this.stack.closeViews();
    this.stack.open(board);
    await board.result;
  }

  get showsBoard(): boolean {
    return this.stack.layers.some((layer) => layer instanceof Board);
  }

  setTheme(theme: Theme): void {
    this.palette = paletteOf(theme, this.options.colours);
    this.changed();
  }

  dispose(): void {
    this.stack.dispose();
  }

  private get topLayer(): Layer | undefined {
    return this.stack.layers.at(-1);
  }

  private get split(): Split {
    if (this.options.fillsScreen) return wholeScreen(this.size);
    return split(this.size, this.layout, this.stack.goal !== null);
  }

  private get drawings(): ReturnType<typeof compose> {
    const now = this.now();
    const second = this.ticking ? Math.floor(now / 1000) : 0;
    if (this.frame?.second === second) return this.frame.drawings;
    const { goal, bindings, message, layers } = this.stack;
    const { size, split, sideScroll, dragging, palette, armed, banner } = this;
    const timed = goal?.status === "active" ? { ...goal, activeMs: goal.activeMs + now - this.shownAt } : goal;
    const run = (action: Action): void => this.run(action);
    const overview = { goal: timed, bindings, armed, notice: message, banner, now, run, hasBoard: this.board !== null };
    this.frame = { second, drawings: compose({ size, split, overview, layers, sideScroll, dragging, palette }) };
    return this.frame.drawings;
  }

  /** Resuming does not, since it may have a question of its own to ask. */
  private worksUnderDialog(action: Action): boolean {
    return action === "runChecks" || (action === "pause" && this.stack.goal?.status === "active");
  }

  private togglePanes(): void {
    if (this.topLayer instanceof GoalOverlay) this.topLayer.close();
    else if (this.stack.goal && !hasRoomForSide(this.size.cols)) this.stack.open(new GoalOverlay(this.stack, this.now));
    else this.setLayout({ ...this.layout, hidden: !this.layout.hidden });
  }

  private fitted(width: number): number {
    return sideWidth(width, this.size.cols);
  }

  private setLayout(layout: PaneLayout): void {
    this.layout = layout;
    this.options.actions.saveLayout(layout);
  }

  private changed(): void {
    this.frame = undefined;
    this.options.onChange();
  }
}
