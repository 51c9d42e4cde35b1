import { firstToken, PASTE_END, PASTE_START, type Token } from "./tokens";

/** A lone Esc is a key once this much silence follows it. It delays every Esc, so it is short. */
const ESCAPE_MS = 10;
/** Two bytes may be Alt and a key, or the start of a sequence. */
const ALT_MS = 50;
/** Three bytes or more of a sequence were not typed by hand, so the rest must be on its way. */
const SEQUENCE_MS = 500;
/** The rest of a paste must not turn into keys because the connection stalled. */
const PASTE_MS = 5000;

/** Splits raw input into tokens, which are the same however the input was divided between reads. */
export class InputDecoder {
  #held: Buffer[] = [];
  /** The last bytes of an open paste. Looking at only these keeps a long paste from being scanned at every read. */
  #pasteTail: string | undefined;

  /** How long to wait for more before calling `flush`. It is undefined when nothing is held. */
  get waitMs(): number | undefined {
    const [held] = this.#held;
    if (held === undefined) return undefined;
    if (this.#pasteTail !== undefined) return PASTE_MS;
    if (held.every((byte) => byte === 0x1b)) return ESCAPE_MS;
    return held.length === 2 && held[0] === 0x1b ? ALT_MS : SEQUENCE_MS;
  }

  push(bytes: Buffer): Token[] {
    this.#held.push(bytes);
    if (this.#pasteTail !== undefined) {
      const recent = this.#pasteTail + bytes.toString("latin1");
      this.#pasteTail = recent.slice(-PASTE_END.length);
      if (!recent.includes(PASTE_END)) return [];
    }
    return this.#split(false);
  }

  /** Takes whatever is held as complete. */
  flush(): Token[] {
    return this.#split(true);
  }

  #split(isLast: boolean): Token[] {
    const tokens: Token[] = [];
    let rest = Buffer.concat(this.#held);
    while (rest.length > 0) {
      const token = firstToken(rest, isLast);
      if (!token) break;
      tokens.push(token);
      rest = rest.subarray(token.raw.length);
    }
    this.#held = rest.length > 0 ? [rest] : [];
    const isPasting = rest.toString("latin1", 0, PASTE_START.length) === PASTE_START;
    this.#pasteTail = isPasting ? rest.subarray(-PASTE_END.length).toString("latin1") : undefined;
    return tokens;
  }
}
