import { expect, test } from "vitest";
import { parseColour } from "../../src/terminal/background";
import { Emulator } from "../../src/terminal/emulator";

function showing(output: string, cols = 20, rows = 3) {
  const emulator = new Emulator(cols, rows);
  emulator.write(output);
  return emulator;
}

test.each(["日", "😀", "🫠", "❤️", "👍🏽", "👨‍👩‍👧", "🏳️‍🌈", "🇯🇵", "1️⃣"])("%s is one cluster, two cells wide", (text) => {
  const emulator = showing(text);
  expect(emulator.cells()[0][0]).toMatchObject({ text, width: 2 });
  expect(emulator.cursor.x).toBe(2);
});

test.each(["a", "1", "e\u0301", "❤", "┃"])("%s is one cell wide", (text) => {
  expect(showing(text).cursor.x).toBe(1);
});

test("the screen's text is that of the visible rows", () => {
  const expected = { lines: ["b", "c", "日本"], cursorX: 5, cursorY: 2, cursorHidden: true };
  expect(showing("a\r\nb\r\nc\r\n日本 \x1b[?25l").screenText()).toEqual(expected);
});

test("erasing up to the last cell clears the screen, and the output goes on", () => {
  expect(showing("old\x1b[3;20H\x1b[1J\x1b[2Hnew").screenText().lines).toEqual(["", "new", ""]);
});

test("a fault in the parser costs one read, not the session", () => {
  const emulator = showing("a");
  emulator.xterm.parser.registerCsiHandler({ final: "z" }, () => {
    throw new Error("fault");
  });
  emulator.write("\x1b[z");
  emulator.write("b");
  expect(emulator.screenText().lines[0]).toBe("ab");
});

test("the normal screen is reprinted with its colours, links and scrollback, and without its wrapping", () => {
  const link = "\x1b]8;id=1;https://a.test\x1b\\go\x1b]8;;\x1b\\";
  const emulator = showing(`\x1b[31mred\x1b[m\r\n\r\nabcde日本\r\n${link}\r\n\x1b[?1049hhidden`, 6, 2);
  expect(emulator.normalText()).toBe(`\x1b[0;31mred\x1b[m\r\n\r\nabcde日本\r\n${link}\r\n`);
});

test("images and tmux passthroughs are lifted out whole, wherever the output is split", () => {
  const image = "\x1b_Ga=T,U=1;AAAA\x1b\\";
  const copy = "\x1bPtmux;\x1b\x1b]52;c;aGk=\x1b\x1b\\\x1b\\";
  const output = `a${image}b\x1b[1m${copy}c\x1b_abandoned\x1b[md`;
  const splits = Array.from(output, (_, at) => [output.slice(0, at), output.slice(at)]);
  for (const reads of [...splits, [...output]]) {
    const emulator = new Emulator(20, 1);
    const lifted = [];
    emulator.onOpaqueSequence = (sequence) => lifted.push(sequence);
    for (const read of reads) emulator.write(read);
    expect([lifted, emulator.screenText().lines]).toEqual([[image, copy], ["abcd"]]);
  }
});

test.each([
  ["rgb:0d0d/1111/1717", "#0d1117"],
  ["rgb:f/8/0", "#ff8800"],
  ["#0D1117", "#0d1117"],
  ["#fff", "#ffffff"],
  ["black", undefined],
  ["#", undefined],
  ["", undefined],
])("the colour %j reads as %s", (spec, colour) => {
  expect(parseColour(spec)).toBe(colour);
});
