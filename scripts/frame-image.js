// Turns a terminal frame into a picture. The frame is text with SGR colours, as `tmux capture-pane -e -p` prints it.
//   node scripts/frame-image.js FRAME.ansi PICTURE.svg|PICTURE.png [--light]
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { parseArgs, stripVTControlCharacters } from "node:util";
import xterm from "@xterm/headless";

const CELL = { width: 9, height: 19, baseline: 14, font: 15 };
const MARGIN = 16;
const FONTS = "'DejaVu Sans Mono', Menlo, Consolas, monospace";
const SCHEMES = {
  dark: {
    background: "#0D1117",
    text: "#E6EDF3",
    ansi: "484F58 FF7B72 3FB950 D29922 58A6FF BC8CFF 39C5CF B1BAC4 6E7681 FFA198 56D364 E3B341 79C0FF D2A8FF 56D4DD FFFFFF",
  },
  light: {
    background: "#FFFFFF",
    text: "#1F2328",
    ansi: "24292F CF222E 116329 4D2D00 0969DA 8250DF 1B7C83 6E7781 57606A A40E26 1A7F37 633C01 218BFF A475F9 3192AA 8C959F",
  },
};
// Terminals draw these themselves, so that they join up; a font's leave gaps. Each is [x, y, width, height] in a cell.
const BLOCKS = {
  "█": [0, 0, 9, 19],
  "▀": [0, 0, 9, 9.5],
  "▄": [0, 9.5, 9, 9.5],
  "─": [0, 9, 9, 1],
  "│": [4, 0, 1, 19],
  "┃": [3, 0, 3, 19],
  "╻": [3, 9.5, 3, 9.5],
  "╹": [3, 0, 3, 9.5],
};
const CORNERS = { "╭": [1, 1], "╮": [-1, 1], "╰": [1, -1], "╯": [-1, -1] };

/** An SVG of what an `@xterm/headless` terminal shows. */
export function terminalSvg(terminal, options) {
  const rows = drawRows(terminal, options).map((row, y) => `<g transform="${placeRow(y)}">${row}</g>`);
  return windowSvg(terminal, rows.join("\n"), options);
}

export function windowSvg({ cols, rows }, content, { light = false } = {}) {
  const [width, height] = [cols * CELL.width + 2 * MARGIN, rows * CELL.height + 2 * MARGIN];
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="${FONTS}" font-size="${CELL.font}">
<title>A terminal</title>
<rect width="${width}" height="${height}" rx="8" fill="${SCHEMES[light ? "light" : "dark"].background}"/>
${content}
</svg>
`;
}

export function placeRow(row) {
  return `translate(${MARGIN} ${MARGIN + row * CELL.height})`;
}

/** The SVG of each row, drawn at the origin so that a recording can reuse a row that scrolls. */
export function drawRows(terminal, { light = false } = {}) {
  const scheme = light ? SCHEMES.light : SCHEMES.dark;
  const buffer = terminal.buffer.active;
  return Array.from({ length: terminal.rows }, (_, y) => {
    const runs = runsOf(buffer.getLine(buffer.baseY + y), terminal.cols, scheme);
    const fills = runs.filter(({ paper }) => paper !== scheme.background);
    return [
      ...fills.map(({ x, cells, paper }) => rect(x, 0, cells * CELL.width, CELL.height, paper)),
      ...runs.filter(({ text }) => text.trim() !== "").map(glyphs),
    ].join("");
  });
}

/** Joins neighbouring cells that look alike, which keeps the file small. */
function runsOf(line, cols, scheme) {
  const runs = [];
  for (let column = 0; column < cols; column++) {
    const cell = line.getCell(column);
    const colours = [
      colourOf(cell.isFgRGB(), cell.isFgPalette(), cell.getFgColor(), scheme) ?? scheme.text,
      colourOf(cell.isBgRGB(), cell.isBgPalette(), cell.getBgColor(), scheme) ?? scheme.background,
    ];
    const [ink, paper] = cell.isInverse() ? colours.reverse() : colours;
    const text = cell.getChars() || " ";
    const style = [
      cell.isBold() ? ' font-weight="bold"' : "",
      cell.isItalic() ? ' font-style="italic"' : "",
      cell.isUnderline() ? ' text-decoration="underline"' : "",
      cell.isDim() ? ' opacity="0.6"' : "",
    ].join("");
    const kind = /^[ -~]$/.test(text) ? "ascii" : BLOCKS[text]?.[2] === CELL.width ? text : column;
    const look = [kind, ink, paper, style].join();
    const last = runs.at(-1);
    if (last?.look === look) Object.assign(last, { text: last.text + text, cells: last.cells + 1 });
    else runs.push({ look, x: column * CELL.width, cells: 1, text, ink, paper, style });
  }
  return runs;
}

/** Plays a frame on a terminal of the given size; by default, one just large enough. */
export async function terminalOf(frame, size = {}) {
  const lines = frame.replace(/\r?\n$/, "").split(/\r?\n/);
  const { cols = Math.max(...lines.map((line) => stripVTControlCharacters(line).length)), rows = lines.length } = size;
  const terminal = new xterm.Terminal({ cols, rows, allowProposedApi: true });
  await new Promise((resolve) => terminal.write(`\x1b[?7l${lines.join("\r\n")}`, resolve));
  return terminal;
}

export async function saveImage(svg, path, { scale = 2 } = {}) {
  if (!path.endsWith(".png")) return writeFileSync(path, svg);
  const { Resvg } = await import("@resvg/resvg-js");
  writeFileSync(path, new Resvg(svg, { fitTo: { mode: "zoom", value: scale } }).render().asPng());
}

function glyphs({ x, cells, text, ink, style }) {
  if (text[0] in BLOCKS) {
    const [left, top, width, height] = BLOCKS[text[0]];
    return rect(x + left, top, width * cells, height, ink, style);
  }
  if (text in CORNERS) {
    const [across, down] = CORNERS[text];
    const path = `M${x + 4.5} ${9.5 + down * 9.5}v${-down * 5}q0 ${-down * 4.5} ${across * 4.5} ${-down * 4.5}`;
    return `<path d="${path}" fill="none" stroke="${ink}"${style}/>`;
  }
  const words = text.trim();
  const left = x + text.indexOf(words) * CELL.width;
  // A set length keeps the columns in line, whichever font the reader has.
  const length = cells > 1 ? ` textLength="${words.length * CELL.width}"` : "";
  const escaped = words.replace(/[&<>]/g, (special) => `&#${special.charCodeAt(0)};`).replaceAll("  ", "\u00a0\u00a0");
  return `<text x="${left}" y="${CELL.baseline}" fill="${ink}"${length}${style}>${escaped}</text>`;
}

function rect(x, y, width, height, fill, more = "") {
  return `<rect x="${x}" y="${y}" width="${width}" height="${height}" fill="${fill}"${more}/>`;
}

function colourOf(isRgb, isPalette, value, scheme) {
  if (isRgb) return `#${value.toString(16).padStart(6, "0").toUpperCase()}`;
  if (!isPalette) return undefined;
  if (value < 16) return `#${scheme.ansi.split(" ")[value]}`;
  const level = (step) => [0, 95, 135, 175, 215, 255][Math.floor((value - 16) / step) % 6];
  return `rgb(${[36, 6, 1].map((step) => (value < 232 ? level(step) : 8 + 10 * (value - 232)))})`;
}

if (process.argv[1] && import.meta.url === pathToFileURL(process.argv[1]).href) {
  const { positionals, values } = parseArgs({ allowPositionals: true, options: { light: { type: "boolean" } } });
  const [frame, picture] = positionals;
  if (!picture) {
    console.error("Usage: node scripts/frame-image.js FRAME.ansi PICTURE.svg|PICTURE.png [--light]");
    process.exit(2);
  }
  await saveImage(terminalSvg(await terminalOf(readFileSync(frame, "utf8")), values), picture);
}
