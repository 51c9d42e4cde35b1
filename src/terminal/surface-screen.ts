import { ENTER_SCREEN, LEAVE_SCREEN } from "./composed-display";
import type { Point } from "./emulator";
import { Painter } from "./painter";
import { type Surface, SurfaceStack } from "./surfaces";
import type { Size, Terminal } from "./terminal";
import type { Token } from "./tokens";

interface Events {
  onInput(token: Token): void;
  onResize(size: Size): void;
  onSignal(signal: NodeJS.Signals): void;
}

/** Shows only the app's surfaces, with no child, on the alternate screen. */
export class SurfaceScreen {
  readonly #painter = new Painter();
  readonly #surfaces = new SurfaceStack();
  #painting: NodeJS.Immediate | undefined;
  #isEntered = false;

  constructor(
    private readonly terminal: Terminal,
    private readonly frame: () => { surfaces: Surface[]; cursor: Point | null },
  ) {}

  enter(events: Events): void {
    const { terminal } = this;
    const resized = (): void => {
      this.#painter.forget();
      events.onResize(terminal.size);
      this.requestPaint();
    };
    const suspend = (): void => {
      this.leave();
      terminal.stopJob();
      this.enter(events);
    };
    const onTokens = (tokens: Token[]): void => {
      for (const token of tokens) {
        if (token.type === "key" && token.key.name === "ctrl+z" && process.platform !== "win32") suspend();
        else events.onInput(token);
      }
    };
    this.#isEntered = true;
    terminal.take({
      ...{ onTokens, onResize: resized, onSuspend: suspend, onSignal: events.onSignal, onExit: () => this.leave() },
      ...{ beforeSwitch: () => {}, afterSwitch: resized },
    });
    terminal.write(ENTER_SCREEN);
    resized();
  }

  leave(): void {
    if (!this.#isEntered) return;
    this.#isEntered = false;
    this.terminal.write(LEAVE_SCREEN);
    this.terminal.release();
  }

  requestPaint(): void {
    this.#painting ??= setImmediate(() => this.#paint());
  }

  #paint(): void {
    this.#painting = undefined;
    if (!this.#isEntered) return;
    const { cols, rows } = this.terminal.size;
    const { surfaces, cursor } = this.frame();
    this.#surfaces.set(surfaces);
    const cells = this.#surfaces.compose([], cols, rows);
    this.terminal.write(this.#painter.paint(cells, { x: 0, y: 0, ...cursor, hidden: cursor === null }));
  }
}
