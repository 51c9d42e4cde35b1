import type { Emulator, Point } from "./emulator";
import type { Surface } from "./surfaces";

/** One way of showing a child on the real terminal. Each method returns the bytes to write. */
export interface Display {
  /** Whether the child's own bytes reach the terminal, so that nothing needs forwarding or answering. */
  readonly isDirect: boolean;
  /** For `enter`, `settings` applies the child's changes to the terminal. For `leave`, it undoes them. */
  enter(emulator: Emulator, settings: string): string;
  leave(emulator: Emulator, settings: string): string;
  frame(emulator: Emulator): string;
  atCursor(emulator: Emulator, sequence: string): string;
  setSurfaces(surfaces: readonly Surface[], cursor: AppCursor): void;
  resized(): void;
}

/** Where the app wants the cursor. Null leaves it where the child has it. */
export type AppCursor = Point | "hidden" | null;

/** Ends a frame, a link and a style that were left open, and brings back wrapping and the cursor. */
export const RESET_DRAWING = "\x1b[?2026l\x1b]8;;\x1b\\\x1b[m\x1b[?7h\x1b[?25h";
export const MOUSE_AND_PASTE_OFF = "\x1b[?1003l\x1b[?1002l\x1b[?1000l\x1b[?1006l\x1b[?2004l";
