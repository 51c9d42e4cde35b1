// Every use of xterm's private API is in this file. It is why the package is pinned to one version.
import { type IBufferCell, type IBufferLine, Terminal } from "@xterm/headless";
import { useGraphemeWidths } from "./widths";

interface Core {
  coreService: { isCursorHidden: boolean };
  coreMouseService: { activeEncoding: string };
  _inputHandler: {
    _parser: { currentState: number; reset(): void };
    parse(output: string): void;
    eraseInDisplay(parameters: { params: ArrayLike<number> }, sparesProtected?: boolean): boolean;
  };
  _oscLinkService: { getLinkData(id: number): { id?: string; uri: string } | undefined };
}

/** A cell with the packed words behind it, which are far quicker to compare than its getters. */
export interface PackedCell extends IBufferCell {
  content: number;
  fg: number;
  bg: number;
  extended: { urlId: number; _ext: number };
  isCombined(): number;
  isUnderlineColorPalette(): boolean;
}

const UNDERLINED = 0x10000000;
const HAS_EXTENDED = 0x10000000;
const IS_COMBINED = 0x200000;
const COLOUR_BITS = 0x3ffffff;
const PALETTE_BITS = 0x30000ff;

/** xterm hides a window operation even from our own handlers unless it is switched on here. */
const windowOptions = {
  getWinSizeChars: true,
  getWinSizePixels: true,
  getCellSizePixels: true,
  pushTitle: true,
  popTitle: true,
};

export function createXterm(cols: number, rows: number, scrollback: number): Terminal {
  // The log would print parse errors over the screen.
  const options = { allowProposedApi: true, logLevel: "off", windowOptions } as const;
  const terminal = new Terminal({ cols, rows, scrollback, ...options });
  useGraphemeWidths(terminal);
  fixEraseAbove(terminal);
  return terminal;
}

/** `write` would wait for a timer first, which doubles the time from a key to its echo. */
export function parseNow(terminal: Terminal, output: string): void {
  const handler = core(terminal)._inputHandler;
  try {
    handler.parse(output);
  } catch {
    // If xterm throws, the rest of this read is lost, which is better than ending the child's session.
    handler._parser.reset();
  }
}

export function isCursorHidden(terminal: Terminal): boolean {
  return core(terminal).coreService.isCursorHidden;
}

export function wantsSgrMouse(terminal: Terminal): boolean {
  return core(terminal).coreMouseService.activeEncoding !== "DEFAULT";
}

export function isInsideSequence(terminal: Terminal): boolean {
  return core(terminal)._inputHandler._parser.currentState !== 0;
}

/** Returns a view of the memory that holds a line's cells, unless some cell keeps a cluster, link or style elsewhere. */
export function packedBytesOf(line: IBufferLine): Uint8Array | undefined {
  const words = (line as unknown as { _line: { _data: Uint32Array } })._line._data;
  // Each cell has three words: its content, foreground and background.
  for (let at = 0; at < words.length; at += 3) {
    if ((words[at] as number) & IS_COMBINED || (words[at + 2] as number) & HAS_EXTENDED) return undefined;
  }
  return new Uint8Array(words.buffer, words.byteOffset, words.byteLength);
}

export function hasExtendedStyle(cell: PackedCell): boolean {
  return (cell.bg & HAS_EXTENDED) !== 0;
}

/** Style 0 is none, 1 single, 2 double and so on. The public getter calls every link underlined. */
export function underlineOf(cell: PackedCell): { style: number; colour: number } {
  if ((cell.fg & UNDERLINED) === 0) return { style: 0, colour: 0 };
  if (!hasExtendedStyle(cell)) return { style: 1, colour: 0 };
  const bits = cell.extended._ext & COLOUR_BITS;
  // SGR 59 sets every colour bit, and a palette colour given later clears only some.
  const colour = cell.isUnderlineColorPalette() ? bits & PALETTE_BITS : bits;
  return { style: (cell.extended._ext >> 26) & 7 || 1, colour: colour === COLOUR_BITS ? 0 : colour };
}

export function linkOf(terminal: Terminal, cell: PackedCell): { id: string; uri: string } | undefined {
  if (!hasExtendedStyle(cell)) return undefined;
  const link = core(terminal)._oscLinkService.getLinkData(cell.extended.urlId);
  return link && { id: link.id ?? String(cell.extended.urlId), uri: link.uri };
}

/** xterm throws on erasing up to the screen's last cell. Erasing everything does the same job. */
function fixEraseAbove(terminal: Terminal): void {
  const handler = core(terminal)._inputHandler;
  const erase = handler.eraseInDisplay.bind(handler);
  handler.eraseInDisplay = (parameters, sparesProtected) => {
    const { cursorX, cursorY } = terminal.buffer.active;
    const isLastCell = cursorX >= terminal.cols - 1 && cursorY === terminal.rows - 1;
    return erase(isLastCell && parameters.params[0] === 1 ? { params: [2] } : parameters, sparesProtected);
  };
}

function core(terminal: Terminal): Core {
  return (terminal as unknown as { _core: Core })._core;
}
