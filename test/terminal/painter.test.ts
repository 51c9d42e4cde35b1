import fc from "fast-check";
import { expect, test } from "vitest";
import { ComposedDisplay } from "../../src/terminal/composed-display";
import { Emulator } from "../../src/terminal/emulator";
import { createXterm, isCursorHidden, parseNow } from "../../src/terminal/xterm";
import { differingCells, viewCells } from "../support/terminal-cells";

const TEXTS = [
  "a",
  "hello",
  " ",
  "            ",
  "1",
  "é",
  "e\u0301",
  "日本語",
  "😀",
  "❤️",
  "👍🏽",
  "👨‍👩‍👧",
  "🇯🇵",
  "1️⃣",
  "🫠",
  "─┃",
];
const CLUSTER_PARTS = ["\u0301", "\u200d", "\ufe0f", "🇯", "🏽", "❤"];
const STYLES = "0 1 2 3 4 4:3 5 7 8 9 53 22 24 31 92 44 105 38;5;9 48;5;200 38;2;1;2;3 48;2;9;8;7 4;58;5;4 59".split(
  " ",
);
const CONTROLS = ["\r", "\n", "\b", "\t", "\x1bM", "\x1b7", "\x1b8", "\x1b[r", "\x1b[2;4r", "\x1b[4h", "\x1b[4l"];
const LINKS = [";https://a.test", "id=b;https://b.test/?x;y", ";"];

const small = fc.integer({ min: 0, max: 30 });
const text = fc.constantFrom(...TEXTS);
const style = fc.constantFrom(...STYLES).map((parameters) => `\x1b[${parameters}m`);
const joined = (piece) => fc.array(piece, { maxLength: 30, size: "max" }).map((pieces) => pieces.join(""));
const output = joined(
  fc.oneof(
    { weight: 6, arbitrary: text },
    { weight: 2, arbitrary: style },
    fc.constantFrom(...CONTROLS, ...CLUSTER_PARTS),
    fc.constantFrom(...LINKS).map((link) => `\x1b]8;${link}\x07`),
    fc.tuple(fc.nat(6), small).map(([y, x]) => `\x1b[${y};${x}H`),
    fc.tuple(fc.nat(3), fc.constantFrom(..."ABCDJKLMPSTX@")).map(([count, final]) => `\x1b[${count}${final}`),
    fc.tuple(fc.constantFrom(7, 25, 1049), fc.constantFrom("h", "l")).map(([mode, final]) => `\x1b[?${mode}${final}`),
  ),
);
const surface = fc.record({
  x: fc.integer({ min: -2, max: 30 }),
  y: fc.integer({ min: -1, max: 6 }),
  width: fc.integer({ min: 1, max: 12 }),
  rows: fc.array(joined(fc.oneof(text, style)), { maxLength: 3 }),
});
const size = fc.record({
  cols: fc.integer({ min: 4, max: 26 }),
  rows: fc.integer({ min: 2, max: 6 }),
  side: fc.nat(5),
});
const step = fc.oneof(
  { weight: 5, arbitrary: fc.record({ output }) },
  { weight: 2, arbitrary: fc.record({ surfaces: fc.array(surface, { maxLength: 3 }) }) },
  fc.record({ size }),
);

function setUp(cols: number, rows: number) {
  const child = new Emulator(cols, rows);
  const screen = createXterm(cols, rows, 0);
  const display = new ComposedDisplay(() => screen);
  parseNow(screen, display.enter(child, ""));
  const paint = (printed = "") => {
    child.write(printed);
    const frame = display.frame(child);
    parseNow(screen, frame);
    return frame;
  };
  const firstLine = () => screen.buffer.active.getLine(0).translateToString().trimEnd();
  return { child, screen, display, paint, firstLine };
}

const scratch = createXterm(200, 1, 0);
const [[blank]] = viewCells(scratch);

/** Built from xterm's own cells, without the painter's reading of them. */
function expectedCells(child, surfaces, { cols, rows }) {
  const screen = Array.from({ length: rows }, () => Array(cols).fill(blank));
  const lay = (left, y, cells) => {
    if (!screen[y]) return;
    for (const [x, cell] of whole(cells).entries()) if (left + x in screen[y]) screen[y][left + x] = cell;
    screen[y] = whole(screen[y]);
  };
  for (const [y, cells] of viewCells(child.xterm).entries()) lay(0, y, cells);
  for (const { x, y, width, rows: texts } of surfaces) {
    for (const [index, row] of texts.entries()) {
      parseNow(scratch, `\x1b[?7l\x1b[m\x1b[H\x1b[K${row}`);
      lay(x, y + index, viewCells(scratch, { width })[0]);
    }
  }
  return screen;
}

/** Where a cluster meets the right edge, xterm can leave a cell with pieces of text that no output could put there. */
function isPrintable({ text, width }) {
  if (text.length < 2) return true;
  parseNow(scratch, `\x1b[H\x1b[K${text}`);
  const cell = scratch.buffer.active.getLine(0).getCell(0);
  return cell.getChars() === text && cell.getWidth() === width;
}

/** Half a wide character shows as a space, and a right half has no look of its own. */
function whole(cells) {
  return cells.map((cell, x) => {
    if (cell.width === 0 && cells[x - 1]?.width === 2) return { ...blank, char: "", width: 0 };
    return cell.width === 1 || (cell.width === 2 && cells[x + 1]?.width === 0)
      ? cell
      : { ...cell, char: " ", width: 1 };
  });
}

test("after any output, overlays and resizes, the terminal shows the emulator's cells under the surfaces", () => {
  const property = fc.property(fc.array(step, { minLength: 4, maxLength: 14, size: "max" }), (steps) => {
    const { child, screen, display, paint } = setUp(20, 5);
    let surfaces = [];
    for (const step of steps) {
      if (step.surfaces) {
        surfaces = step.surfaces;
        display.setSurfaces(surfaces, null);
      } else if (step.size) {
        screen.resize(step.size.cols + step.size.side, step.size.rows);
        child.xterm.resize(step.size.cols, step.size.rows);
        display.resized();
      }
      paint(step.output);
      fc.pre(child.cells().flat().every(isPrintable));
      expect(differingCells(expectedCells(child, surfaces, screen), viewCells(screen).map(whole))).toEqual([]);
      const { cursorX, cursorY } = screen.buffer.active;
      const { x, y, hidden } = child.cursor;
      const isCovered = surfaces.some((s) => x >= s.x && x < s.x + s.width && y >= s.y && y < s.y + s.rows.length);
      expect([cursorX, cursorY, isCursorHidden(screen)]).toEqual([x, y, hidden || isCovered]);
      expect(paint()).toBe("");
    }
  });
  fc.assert(property, { seed: 5, numRuns: 150 });
});

test("an echoed key costs one byte", () => {
  const { paint } = setUp(20, 5);
  paint("> ");
  expect(paint("a")).toBe("a");
});

test("a large frame is synchronized, with the cursor hidden while it is drawn", () => {
  const { paint } = setUp(40, 5);
  paint();
  expect(paint("x".repeat(150))).toMatch(/^\x1b\[\?2026h\x1b\[\?25l.*\x1b\[\?25h\x1b\[\?2026l$/);
});

test("wide characters that an overlay cuts are blanked, and come back when it goes", () => {
  const { display, paint, firstLine } = setUp(20, 2);
  paint("日本語❤️です");
  display.setSurfaces([{ x: 3, y: 0, width: 4, rows: ["[ok]"] }], null);
  paint();
  expect(firstLine()).toBe("日 [ok] です");
  display.setSurfaces([], null);
  paint();
  expect(firstLine()).toBe("日本語❤️です");
});

test.each(["❤️", "👨‍👩‍👧", "👍🏽", "🫠"])(
  "a border holds beside %s in a terminal that gives it another width",
  (emoji) => {
    const { child, screen, display, paint } = setUp(12, 2);
    screen.unicode.activeVersion = "6";
    child.xterm.resize(6, 2);
    display.setSurfaces([{ x: 6, y: 0, width: 3, rows: ["|ab"] }], null);
    paint("xxxxxx");
    paint(`\x1b[5G${emoji}`);
    const cells = viewCells(screen)[0].map(({ char }) => char);
    expect(cells.slice(6).join("")).toBe("|ab   ");
    expect(cells.slice(4, 6)).not.toContain("x");
  },
);

test("the cursor is the app's, or hidden, when the app says so", () => {
  const { screen, display, paint } = setUp(20, 5);
  display.setSurfaces([], { x: 7, y: 3 });
  paint("\x1b[?25l");
  expect([screen.buffer.active.cursorX, screen.buffer.active.cursorY, isCursorHidden(screen)]).toEqual([7, 3, false]);
  display.setSurfaces([], "hidden");
  paint("\x1b[?25h");
  expect(isCursorHidden(screen)).toBe(true);
});

test("control characters in a surface never reach the terminal", () => {
  const { display, paint } = setUp(20, 2);
  display.setSurfaces([{ x: 0, y: 0, width: 20, rows: ["a\x07\n\x1b]0;b", "next"] }], null);
  const frame = paint();
  expect(frame).toContain("a]0;b");
  expect(frame).toContain("next");
});
