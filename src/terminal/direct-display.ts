import { type Display, MOUSE_AND_PASTE_OFF, RESET_DRAWING } from "./display";
import type { Emulator } from "./emulator";
import { Painter } from "./painter";
import { wantsSgrMouse } from "./xterm";

const TRACKING = { none: "", x10: "\x1b[?9h", vt200: "\x1b[?1000h", drag: "\x1b[?1002h", any: "\x1b[?1003h" };
/** Resetting the scroll region homes the cursor, hence the save and restore. */
const WHOLE_SCREEN_SCROLLS = "\x1b7\x1b[r\x1b8";

/** Lets the child draw for itself, as screen readers need. It only cleans up after the child, and sets it up again. */
export class DirectDisplay implements Display {
  readonly isDirect = true;

  enter(emulator: Emulator, settings: string): string {
    const { xterm, cursor } = emulator;
    const screen = isAlternate(emulator) ? `\x1b[?1049h${new Painter().paint(emulator.cells(), cursor)}\x1b[m` : "";
    return [
      screen,
      settings,
      TRACKING[xterm.modes.mouseTrackingMode],
      wantsSgrMouse(xterm) ? "\x1b[?1006h" : "",
      xterm.modes.bracketedPasteMode ? "\x1b[?2004h" : "",
      xterm.modes.wraparoundMode ? "" : "\x1b[?7l",
      cursor.hidden ? "\x1b[?25l" : "",
    ].join("");
  }

  leave(emulator: Emulator, settings: string): string {
    // The normal screen has keyboard flags of its own, which the child may have set before it left.
    const screen = isAlternate(emulator) ? "\x1b[?1049l\x1b[=0;1u" : "";
    return `${settings}\x1b[?9l${MOUSE_AND_PASTE_OFF}${RESET_DRAWING}${screen}${WHOLE_SCREEN_SCROLLS}`;
  }

  frame(): string {
    return "";
  }

  atCursor(): string {
    return "";
  }

  setSurfaces(): void {}

  resized(): void {}
}

function isAlternate(emulator: Emulator): boolean {
  return emulator.xterm.buffer.active.type === "alternate";
}
