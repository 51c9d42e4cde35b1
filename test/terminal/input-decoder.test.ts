import fc from "fast-check";
import { expect, test } from "vitest";
import { InputDecoder } from "../../src/terminal/input-decoder";
import { encodeMouse } from "../../src/terminal/mouse";

function decode(...reads: (string | Buffer)[]) {
  const decoder = new InputDecoder();
  return [...reads.flatMap((read) => decoder.push(Buffer.from(read))), ...decoder.flush()];
}

const KEYS = {
  a: ["a", "\x1b[97u", "\x1b[97;129u", "\x1b[97;1:2u"],
  A: ["A", "\x1b[97;2u", "\x1b[97;65u", "\x1b[97:65;2u", "\x1b[27;2;65~", "\x1b[97;2;65u"],
  "?": ["?", "\x1b[47:63;2u", "\x1b[27;2;63~"],
  5: ["\x1b[57404;129u", "\x1bOu"],
  語: ["語"],
  "😀": ["😀"],
  space: [" ", "\x1b[32u"],
  enter: ["\r", "\x1b[13u", "\x1b[57414u", "\x1bOM"],
  "shift+enter": ["\x1b[13;2u", "\x1b[27;2;13~"],
  "alt+enter": ["\x1b\r", "\x1b[13;3u"],
  escape: ["\x1b", "\x1b[27u", "\x1b[27;129u"],
  tab: ["\t"],
  "shift+tab": ["\x1b[Z", "\x1b[9;2u"],
  backspace: ["\x7f", "\b", "\x1b[127u"],
  "alt+backspace": ["\x1b\x7f", "\x1b[127;3u"],
  delete: ["\x1b[3~"],
  up: ["\x1b[A", "\x1bOA", "\x1b[1;129A"],
  "ctrl+left": ["\x1b[1;5D"],
  "alt+left": ["\x1b[1;3D", "\x1b\x1b[D"],
  "ctrl+alt+shift+right": ["\x1b[1;8C"],
  "alt+b": ["\x1bb", "\x1b[98;3u", "\x1b[27;3;98~"],
  "alt+B": ["\x1bB", "\x1b[98;4u"],
  "alt+[": ["\x1b["],
  "alt+]": ["\x1b]"],
  home: ["\x1b[H", "\x1bOH", "\x1b[1~", "\x1b[7~"],
  pageup: ["\x1b[5~"],
  "ctrl+]": ["\x1d", "\x1b[93;5u", "\x1b[93;69u", "\x1b[93;133u", "\x1b[27;5;93~", "\x1b[1098::93;5u"],
  "ctrl+c": ["\x03", "\x1b[99;5u", "\x1b[27;5;99~"],
  "ctrl+j": ["\n"],
  "ctrl+space": ["\0", "\x1b[32;5u"],
  "ctrl+shift+c": ["\x1b[99;6u", "\x1b[27;6;67~"],
  "super+c": ["\x1b[99;9u"],
  f2: ["\x1bOQ", "\x1b[Q", "\x1b[12~"],
  f3: ["\x1bOR", "\x1b[13~"],
  f12: ["\x1b[24~"],
};
const REPLIES = [
  "\x1b]11;rgb:0000/1111/2222\x07",
  "\x1b]4;1;rgb:00/11/22\x1b\\",
  "\x1bP>|kitty(0.40)\x1b\\",
  "\x1b_Gi=1;OK\x1b\\",
  ...["\x1b[?1u", "\x1b[?997;1n", "\x1b[?12;2$y", "\x1b[?62;4c", "\x1b[1;5R", "\x1b[6;20;10t"],
];

test.each(Object.entries(KEYS))("%s is known in each of its encodings", (name, encodings) => {
  const text = name === "space" ? " " : [...name].length === 1 ? name : "";
  for (const raw of encodings)
    expect(decode(raw)).toEqual([{ type: "key", key: { name, text }, raw: Buffer.from(raw) }]);
});

test.each(REPLIES)("%j is a reply", (raw) => {
  expect(decode(raw)).toEqual([{ type: "reply", raw: Buffer.from(raw) }]);
});

test("letting go of a key, a modifier by itself and a change of focus are not key presses", () => {
  expect(decode("\x1b[93;5:3u\x1b[57441;2u\x1b[O\x1b[I")).toMatchObject([
    { type: "release" },
    { type: "unknown" },
    { type: "focus", focused: false },
    { type: "focus", focused: true },
  ]);
});

test("two quick presses of Esc are two keys", () => {
  expect(decode("\x1b\x1b").map(({ key }) => key.name)).toEqual(["escape", "escape"]);
});

test("keys and sequences inside a paste are only text", () => {
  expect(decode("\x1b[200~a\x1d\r\x1b[93;5u\x1b[2", "01~b").map(({ key }) => key)).toEqual([
    { name: "paste", text: "a\x1d\n\x1b[93;5u" },
    { name: "b", text: "b" },
  ]);
});

test("Alt+] and a digit, which start like a reply, do not swallow the keys that follow", () => {
  const tokens = new InputDecoder().push(Buffer.from("\x1b]1\x03"));
  expect(tokens.map(({ key }) => key.name)).toEqual(["alt+]", "1", "ctrl+c"]);
});

test("invalid UTF-8 is kept, and does not take the next key with it", () => {
  expect(decode(Buffer.from([0xe6, 0x61, 0xff])).map(({ type }) => type)).toEqual(["unknown", "key", "unknown"]);
});

test("a lone Esc is held the shortest time, and an open paste the longest", () => {
  const waits = ["a", "\x1b", "\x1b[", "\x1b[1;", "\x1b[200~a"].map((start) => {
    const decoder = new InputDecoder();
    decoder.push(Buffer.from(start));
    return decoder.waitMs;
  });
  expect(waits).toEqual([undefined, 10, 50, 500, 5000]);
});

test.each([
  ["\x1b[<0;5;2M", "press", "left", "vt200", true, "\x1b[<0;5;2M"],
  ["\x1b[<2;99;50m", "release", "right", "vt200", true, "\x1b[<2;60;20m"],
  ["\x1b[<32;-3;2M", "drag", "left", "drag", true, "\x1b[<32;1;2M"],
  ["\x1b[<32;5;2M", "drag", "left", "vt200", true, undefined],
  ["\x1b[<35;5;2M", "move", "none", "drag", true, undefined],
  ["\x1b[<35;5;2M", "move", "none", "any", true, "\x1b[<35;5;2M"],
  ["\x1b[<65;5;2M", "wheel-down", "none", "none", true, undefined],
  ["\x1b[<0;1;2m", "release", "left", "vt200", false, '\x1b[M#!"'],
  ['\x1b[M`!"', "wheel-up", "none", "any", true, "\x1b[<64;1;2M"],
])("mouse report %j is %s of %s, and is passed on as %s tracking asks", (raw, action, button, tracking, sgr, sent) => {
  const [{ mouse }] = decode(raw);
  expect(mouse).toMatchObject({ action, button });
  expect(encodeMouse(mouse, { cols: 60, rows: 20, tracking, sgr })?.toString()).toBe(sent);
});

test("any input, split anywhere, gives the same tokens, and their bytes add up to the input", () => {
  const fragments = ["\x1b[200~", "\x1b[201~", "\x1b[<0;5;2M", "\x1b[M", "\x1b[99999999999u", "\x1b[97;1;55296u"];
  const piece = fc.oneof(
    fc.constantFrom(...Object.values(KEYS).flat(), ...REPLIES).map(Buffer.from),
    fc.constantFrom(...fragments, ..."\x1b\x1b[]OP_G\\;:1u~\x07").map(Buffer.from),
    fc.uint8Array({ maxLength: 4 }),
  );
  const pieces = fc.array(piece, { maxLength: 20, size: "max" });
  const property = fc.property(pieces, fc.infiniteStream(fc.integer({ min: 1, max: 7 })), (parts, lengths) => {
    const input = Buffer.concat(parts);
    const reads = [];
    for (let at = 0; at < input.length; at += reads.at(-1).length) {
      reads.push(input.subarray(at, at + lengths.next().value));
    }
    const tokens = decode(input);
    expect(JSON.stringify(decode(...reads))).toBe(JSON.stringify(tokens));
    expect(Buffer.concat(tokens.map(({ raw }) => raw)).equals(input)).toBe(true);
  });
  fc.assert(property, { seed: 5, numRuns: 2000 });
});
