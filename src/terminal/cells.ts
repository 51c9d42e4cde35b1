import type { IBufferLine, Terminal } from "@xterm/headless";
import { hasExtendedStyle, linkOf, type PackedCell, underlineOf } from "./xterm";

export interface Cell {
  readonly text: string;
  /** 0 marks the right half of a wide character. */
  readonly width: number;
  /** SGR parameters to follow a reset, each after a semicolon; empty for the default style. */
  readonly style: string;
  /** The body of an OSC 8 sequence; empty for no link. */
  readonly link: string;
}

export const BLANK: Cell = { text: " ", width: 1, style: "", link: "" };
const RIGHT_HALF: Cell = { text: "", width: 0, style: "", link: "" };

const ColourMode = { mask: 0x3000000, sixteen: 0x1000000, palette: 0x2000000, rgb: 0x3000000 } as const;

export function readCells(terminal: Terminal, line: IBufferLine | undefined, cols: number): Cell[] {
  const cells = new Array<Cell>(cols).fill(BLANK);
  const packed = terminal.buffer.active.getNullCell() as PackedCell;
  let cell = BLANK;
  let content = -1;
  let fg = -1;
  let bg = -1;
  for (let x = 0; x < cols && line?.getCell(x, packed); x++) {
    // This runs for every cell of every frame, so a run shares one style, and equal neighbours one object.
    const sameStyle = packed.fg === fg && packed.bg === bg && !hasExtendedStyle(packed);
    if (!sameStyle || packed.content !== content || packed.isCombined()) {
      const link = linkOf(terminal, packed);
      cell = {
        text: packed.getChars() || " ",
        width: packed.getWidth(),
        style: sameStyle ? cell.style : styleOf(packed),
        link: link ? `id=${link.id};${link.uri}` : "",
      };
      ({ content, fg, bg } = packed);
    }
    cells[x] = cell;
  }
  return blankHalfCharacters(cells);
}

/** Blanks, in place, what is left of each wide character that has lost its other half. */
export function blankHalfCharacters(cells: Cell[]): Cell[] {
  for (let x = 0; x < cells.length; x++) {
    const cell = cells[x] as Cell;
    if (cell.width === 1) continue;
    if (cell.width === 2 && cells[x + 1]?.width === 0) cells[++x] = RIGHT_HALF;
    else cells[x] = { ...cell, text: " ", width: 1 };
  }
  return cells;
}

export function sameCell(a: Cell, b: Cell): boolean {
  return a === b || (a.text === b.text && a.style === b.style && a.width === b.width && a.link === b.link);
}

export function styleSequence(style: string): string {
  return style === "" ? "\x1b[m" : `\x1b[0${style}m`;
}

export function linkSequence(link: string): string {
  return `\x1b]8;${link || ";"}\x1b\\`;
}

function styleOf(cell: PackedCell): string {
  if (cell.isAttributeDefault()) return "";
  const underline = underlineOf(cell);
  let style = "";
  if (cell.isBold()) style += ";1";
  if (cell.isDim()) style += ";2";
  if (cell.isItalic()) style += ";3";
  if (underline.style > 0) style += underline.style === 1 ? ";4" : `;4:${underline.style}`;
  if (cell.isBlink()) style += ";5";
  if (cell.isInverse()) style += ";7";
  if (cell.isInvisible()) style += ";8";
  if (cell.isStrikethrough()) style += ";9";
  if (cell.isOverline()) style += ";53";
  return style + colourOf(cell.fg, 30) + colourOf(cell.bg, 40) + colourOf(underline.colour, 50);
}

/** Keeps the form that the colour was given in, since terminals theme and brighten the forms differently. */
function colourOf(packed: number, base: number): string {
  const low = packed & 0xff;
  switch (packed & ColourMode.mask) {
    case ColourMode.sixteen:
      return `;${low < 8 ? base + low : base + 52 + low}`;
    case ColourMode.palette:
      return `;${base + 8};5;${low}`;
    case ColourMode.rgb:
      return `;${base + 8};2;${(packed >> 16) & 0xff};${(packed >> 8) & 0xff};${low}`;
    default:
      return "";
  }
}
