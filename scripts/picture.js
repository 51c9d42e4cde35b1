// Runs the demo in a pseudo-terminal, and saves it as the animated docs/demo.svg.
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import xterm from "@xterm/headless";
import { spawn } from "node-pty";
import { drawRows, placeRow, windowSvg } from "./frame-image.js";

const START = "Windows";
const END = /Proved/;
/** A frame is kept only when the words change, so spinners and clocks add none, and a slow machine no pauses. */
const SAMPLE_MS = 1500;
const FRAME_SECONDS = 1;
const LAST_FRAME_SECONDS = 6;
const SIZE = { cols: 132, rows: 34 };
const COLOURS = { 10: "e6e6/eded/f3f3", 11: "0d0d/1111/1717" };
const here = (path) => fileURLToPath(new URL(path, import.meta.url));

const terminal = new xterm.Terminal({ ...SIZE, allowProposedApi: true });
const env = { ...process.env, TERM: "xterm-256color", COLORTERM: "truecolor", TMUX: undefined, NO_COLOR: undefined };
const demo = spawn(process.execPath, [here("../bin/goal-shell.js"), "--demo"], {
  ...SIZE,
  env: Object.fromEntries(Object.entries(env).filter(([, value]) => value !== undefined)),
});
// Copilot draws its full look only in a terminal that tells its colours.
for (const [code, colour] of Object.entries(COLOURS)) {
  terminal.parser.registerOscHandler(Number(code), (query) => {
    if (query === "?") demo.write(`\x1b]${code};rgb:${colour}\x1b\\`);
    return true;
  });
}
terminal.onData((reply) => demo.write(reply));

const frames = [];
let words = "";
let ended = false;
demo.onData((output) => terminal.write(output));
const sampler = setInterval(sample, SAMPLE_MS);
await new Promise((resolve) => demo.onExit(resolve));
clearInterval(sampler);
if (!ended) throw new Error(`The demo ended before ${END} showed.`);
writeFileSync(here("../docs/demo.svg"), animate());

function sample() {
  if (ended || terminal.modes.synchronizedOutputMode) return;
  const rows = Array.from({ length: SIZE.rows }, (_, y) => terminal.buffer.active.getLine(y).translateToString());
  const now = rows.join("").replace(/[^A-Za-z]/g, "");
  if (now === words || !now.includes(START)) return;
  words = now;
  frames.push(drawRows(terminal));
  if (!END.test(now)) return;
  ended = true;
  // Copilot's last words can reach the screen after the goal's.
  setTimeout(() => {
    frames[frames.length - 1] = drawRows(terminal);
    demo.kill("SIGTERM");
  }, 3 * SAMPLE_MS);
}

/** Each distinct row is drawn once. A viewer that plays no animation shows the last frame. */
function animate() {
  const drawings = [...new Set(frames.flat())];
  const seconds = (frames.length - 1) * FRAME_SECONDS + LAST_FRAME_SECONDS;
  const uses = Array.from({ length: SIZE.rows }, (_, y) => {
    const rows = frames.map((frame) => frame[y]);
    const shown = [...new Set(rows)].map((drawing) => {
      const changes = rows
        .map((row, at) => ({ value: row === drawing ? "inline" : "none", time: (at * FRAME_SECONDS) / seconds }))
        .filter(({ value }, at, all) => value !== all[at - 1]?.value);
      const values = changes.map(({ value }) => value).join(";");
      const times = changes.map(({ time }) => Number(time.toFixed(3))).join(";");
      const play = `<animate attributeName="display" values="${values}" keyTimes="${times}" calcMode="discrete" dur="${seconds.toFixed(1)}s" repeatCount="indefinite"/>`;
      return `<use href="#r${drawings.indexOf(drawing)}" display="${changes.at(-1).value}">${play}</use>`;
    });
    return `<g transform="${placeRow(y)}">${shown.join("")}</g>`;
  });
  const defs = drawings.map((drawing, id) => `<g id="r${id}">${drawing}</g>`);
  return windowSvg(SIZE, ["<defs>", ...defs, "</defs>", ...uses].join("\n"));
}
