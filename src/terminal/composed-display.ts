import { type AppCursor, type Display, MOUSE_AND_PASTE_OFF, RESET_DRAWING } from "./display";
import type { Emulator, Point } from "./emulator";
import { Painter } from "./painter";
import { type Surface, SurfaceStack } from "./surfaces";
import type { Size } from "./terminal";

/**
 * The mouse is tracked whatever the child wants: on the alternate screen an untracked wheel becomes arrow keys.
 * Pastes are always bracketed, so that their contents are never taken for the app's keys.
 */
export const ENTER_SCREEN = "\x1b[?1049h\x1b[?7l\x1b[?2004h\x1b[?1002h\x1b[?1006h";
export const LEAVE_SCREEN = `${MOUSE_AND_PASTE_OFF}${RESET_DRAWING}\x1b[?1049l`;

export class ComposedDisplay implements Display {
  readonly isDirect = false;
  readonly #size: () => Size;
  readonly #painter = new Painter();
  readonly #surfaces = new SurfaceStack();
  #cursor: AppCursor = null;
  #tracksMotion = false;

  constructor(size: () => Size) {
    this.#size = size;
  }

  enter(_emulator: Emulator, settings: string): string {
    this.#painter.forget();
    this.#tracksMotion = false;
    return ENTER_SCREEN + settings;
  }

  leave(_emulator: Emulator, settings: string): string {
    return settings + LEAVE_SCREEN;
  }

  frame(emulator: Emulator): string {
    const { cols, rows } = this.#size();
    const cells = this.#surfaces.compose(emulator.cells(), cols, rows);
    const { x, y, hidden } = this.#cursorOver(emulator);
    const isOutside = x < 0 || y < 0 || x >= cols || y >= rows;
    const cursor = isOutside ? { x: 0, y: 0, hidden: true } : { x, y, hidden };
    return this.#followMouseMode(emulator) + this.#painter.paint(cells, cursor);
  }

  atCursor(emulator: Emulator, sequence: string): string {
    return this.#painter.at(emulator.cursor, sequence);
  }

  setSurfaces(surfaces: readonly Surface[], cursor: AppCursor): void {
    this.#surfaces.set(surfaces);
    this.#cursor = cursor;
  }

  resized(): void {
    this.#painter.forget();
  }

  #cursorOver(emulator: Emulator): Point & { hidden: boolean } {
    if (this.#cursor !== null && this.#cursor !== "hidden") return { ...this.#cursor, hidden: false };
    const { x, y, hidden } = emulator.cursor;
    return { x, y, hidden: hidden || this.#cursor === "hidden" || this.#surfaces.covers(x, y) };
  }

  #followMouseMode(emulator: Emulator): string {
    const wantsMotion = emulator.xterm.modes.mouseTrackingMode === "any";
    if (wantsMotion === this.#tracksMotion) return "";
    this.#tracksMotion = wantsMotion;
    // In most terminals, resetting one tracking mode ends all tracking.
    return wantsMotion ? "\x1b[?1003h" : "\x1b[?1003l\x1b[?1002h";
  }
}
