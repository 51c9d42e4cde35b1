export interface Mouse {
  action: "press" | "release" | "drag" | "move" | "wheel-up" | "wheel-down" | "wheel-left" | "wheel-right";
  button: "left" | "middle" | "right" | "none" | "other";
  /** The cell, counted from 0 at the screen's top left. */
  x: number;
  y: number;
  /** The protocol's button code, with its modifier and motion bits. */
  code: number;
}

export interface MousePane {
  cols: number;
  rows: number;
  tracking: "none" | "x10" | "vt200" | "drag" | "any";
  sgr: boolean;
}

const NO_BUTTON = 3;
const MOTION = 32;
const WHEEL = 64;
const EXTRA_BUTTONS = 128;
const BUTTONS = ["left", "middle", "right", "none"] as const;
const WHEELS = ["wheel-up", "wheel-down", "wheel-left", "wheel-right"] as const;
/** The old encoding adds 32 to each number, and has one byte for it. */
const OLD_OFFSET = 32;

export function decodeMouse(code: number, column: number, row: number, released: boolean): Mouse {
  const low = (code & 3) as 0 | 1 | 2 | 3;
  const place = { x: column - 1, y: row - 1, code };
  if (code & WHEEL) return { action: WHEELS[low], button: "none", ...place };
  const button = code & EXTRA_BUTTONS ? "other" : BUTTONS[low];
  if (code & MOTION) return { action: button === "none" ? "move" : "drag", button, ...place };
  return { action: released || button === "none" ? "release" : "press", button, ...place };
}

/** Encodes a report as the pane's program asked, clipped to the pane. Returns nothing if the program did not ask for it. */
export function encodeMouse(mouse: Mouse, pane: MousePane): Buffer | undefined {
  if (!isTracked(mouse, pane.tracking)) return undefined;
  const column = Math.max(1, Math.min(mouse.x + 1, pane.cols));
  const row = Math.max(1, Math.min(mouse.y + 1, pane.rows));
  const released = mouse.action === "release";
  if (pane.sgr) return Buffer.from(`\x1b[<${mouse.code};${column};${row}${released ? "m" : "M"}`);
  const numbers = [released ? mouse.code | NO_BUTTON : mouse.code, column, row];
  return Buffer.from([0x1b, 0x5b, 0x4d, ...numbers.map((number) => Math.min(number + OLD_OFFSET, 0xff))]);
}

function isTracked({ action }: Mouse, tracking: MousePane["tracking"]): boolean {
  switch (tracking) {
    case "none":
      return false;
    case "x10":
      return action === "press";
    case "vt200":
      return action !== "move" && action !== "drag";
    case "drag":
      return action !== "move";
    case "any":
      return true;
  }
}
