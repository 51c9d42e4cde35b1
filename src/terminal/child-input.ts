import type { Terminal } from "@xterm/headless";
import { encodeMouse } from "./mouse";
import { pastedBytes, type Token } from "./tokens";
import { wantsSgrMouse } from "./xterm";

/** Returns the bytes that a terminal would send the child for this token, given the modes that the child has set. */
export function bytesForChild(token: Token, xterm: Terminal): Buffer | undefined {
  const { cols, rows, modes } = xterm;
  switch (token.type) {
    case "mouse":
      return encodeMouse(token.mouse, { cols, rows, tracking: modes.mouseTrackingMode, sgr: wantsSgrMouse(xterm) });
    case "paste":
      return modes.bracketedPasteMode ? token.raw : pastedBytes(token.raw);
    case "focus":
      return modes.sendFocusMode ? token.raw : undefined;
    default:
      return token.raw;
  }
}
