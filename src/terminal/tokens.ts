import { isUtf8 } from "node:buffer";
import { applicationKey, csiKey, type Key, legacyKey } from "./keys";
import { decodeMouse, type Mouse } from "./mouse";

type Meaning =
  | { type: "key"; key: Key }
  /** A key was released, which only the kitty protocol reports. */
  | { type: "release"; key: Key }
  /** The key is named "paste", and its text has LF line ends. */
  | { type: "paste"; key: Key }
  | { type: "mouse"; mouse: Mouse }
  | { type: "focus"; focused: boolean }
  /** The terminal's answer to a query. */
  | { type: "reply" }
  | { type: "unknown" };

/** One piece of input, with exactly the bytes that it came as. */
export type Token = Meaning & { raw: Buffer };

export const PASTE_START = "\x1b[200~";
export const PASTE_END = "\x1b[201~";

const ESC = 0x1b;
const BEL = 0x07;
/** This is longer than any real CSI sequence. */
const MAX_CSI = 256;
/** What must follow the opening of an OSC, DCS or APC reply. Without it, the opening is Alt and a key. */
const REPLY_STARTS: Record<string, RegExp> = { "]": /[\dlL]/, P: /[\d>!=+$]/, _: /G/ };
const UNKNOWN = { type: "unknown" } as const;

/** Returns the first token of `input`, or undefined if more input is needed. `isLast` says that none will come. */
export function firstToken(input: Buffer, isLast: boolean): Token | undefined {
  if (input[0] !== ESC) return character(input, 0, isLast);
  if (input.length === 1) return isLast ? escapeKey(input) : undefined;
  if (input[1] === ESC) return doubleEscape(input, isLast);
  const opening = input.toString("latin1", 1, 2);
  const replyStart = REPLY_STARTS[opening];
  if (opening !== "[" && opening !== "O" && !replyStart) return character(input, 1, isLast);
  if (input.length === 2) return isLast ? character(input, 1, true) : undefined;

  const third = input.toString("latin1", 2, 3);
  if (opening === "[") return controlSequence(input, isLast);
  if (replyStart?.test(third)) return stringReply(input, isLast);
  const key = opening === "O" ? applicationKey(third) : undefined;
  return key ? take(input, 3, { type: "key", key }) : character(input, 1, true);
}

export function pastedBytes(raw: Buffer): Buffer {
  const isClosed = raw.subarray(-PASTE_END.length).toString("latin1") === PASTE_END;
  return raw.subarray(PASTE_START.length, isClosed ? -PASTE_END.length : undefined);
}

/** Reads one UTF-8 character at `start`, which is 1 when an Esc before it stands for Alt. */
function character(input: Buffer, start: number, isLast: boolean): Token | undefined {
  const lead = input[start] ?? 0;
  const end = start + (lead < 0xc2 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4);
  const bytes = input.subarray(start, end);
  if (end > input.length && !isLast && bytes.subarray(1).every((byte) => byte >> 6 === 2)) return undefined;
  if (!isUtf8(bytes)) return start === 0 ? take(input, 1, UNKNOWN) : escapeKey(input);
  return take(input, end, { type: "key", key: legacyKey(bytes.toString(), start === 1) });
}

function escapeKey(input: Buffer): Token {
  return take(input, 1, { type: "key", key: { name: "escape", text: "" } });
}

/** Some terminals send Alt and an arrow as an Esc before the arrow. Otherwise Esc was pressed by itself. */
function doubleEscape(input: Buffer, isLast: boolean): Token | undefined {
  const next = input.toString("latin1", 2, 4);
  if (!isLast && /^[[O]?$/.test(next)) return undefined;
  const arrow = /^[[O][A-D]$/.test(next) ? applicationKey(next.slice(1)) : undefined;
  return arrow ? take(input, 4, { type: "key", key: { name: `alt+${arrow.name}`, text: "" } }) : escapeKey(input);
}

function controlSequence(input: Buffer, isLast: boolean): Token | undefined {
  const text = input.toString("latin1", 0, MAX_CSI);
  if (text.startsWith(PASTE_START)) return paste(input, isLast);
  if (text[2] === "M") return oldMouse(input, isLast);
  const [sequence = "", parameters = "", final] = /^\x1b\[([ -?]*)([@-~])?/.exec(text) ?? [];
  if (final !== undefined) return take(input, sequence.length, controlMeaning(parameters, final));
  if (sequence.length === input.length && !isLast) return undefined;
  return parameters === "" ? character(input, 1, true) : take(input, sequence.length, UNKNOWN);
}

function controlMeaning(parameters: string, final: string): Meaning {
  const mouse = /^<(\d+);(-?\d+);(-?\d+)$/.exec(parameters);
  if (mouse && (final === "M" || final === "m")) {
    return { type: "mouse", mouse: decodeMouse(Number(mouse[1]), Number(mouse[2]), Number(mouse[3]), final === "m") };
  }
  if (parameters === "" && (final === "I" || final === "O")) return { type: "focus", focused: final === "I" };
  // A cursor report on the first row looks just like F3 with a modifier. A lost report would hang whoever asked.
  if (/^[?>=]/.test(parameters) || (parameters !== "" && "Rcntxy".includes(final))) return { type: "reply" };
  return csiKey(parameters, final) ?? UNKNOWN;
}

function paste(input: Buffer, isLast: boolean): Token | undefined {
  const end = input.indexOf(PASTE_END);
  if (end < 0 && !isLast) return undefined;
  const raw = end < 0 ? input : input.subarray(0, end + PASTE_END.length);
  return { type: "paste", key: { name: "paste", text: pastedBytes(raw).toString().replace(/\r\n?/g, "\n") }, raw };
}

/** A terminal that lacks SGR mouse reports sends three bytes, each a number plus 32. */
function oldMouse(input: Buffer, isLast: boolean): Token | undefined {
  if (input.length < 6) return isLast ? take(input, 3, UNKNOWN) : undefined;
  const number = (at: number): number => input.readUInt8(at) - 32;
  return take(input, 6, { type: "mouse", mouse: decodeMouse(number(3), number(4), number(5), false) });
}

function stringReply(input: Buffer, isLast: boolean): Token | undefined {
  const stop = input.findIndex((byte, at) => at > 1 && byte < 0x20);
  if (input[stop] === BEL) return take(input, stop + 1, { type: "reply" });
  if (input[stop] === ESC && input[stop + 1] === 0x5c) return take(input, stop + 2, { type: "reply" });
  const mayGoOn = stop < 0 || (input[stop] === ESC && stop === input.length - 1);
  // A sequence that never closes was typed by the person, and is not a reply.
  return mayGoOn && !isLast ? undefined : character(input, 1, true);
}

function take(input: Buffer, length: number, meaning: Meaning): Token {
  return { ...meaning, raw: input.subarray(0, length) };
}
