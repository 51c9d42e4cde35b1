const ESC = "\x1b";
const APC = "\x1b_";
const TMUX = "\x1bPtmux;";
const OPENING = /\x1b(?:_|Ptmux;)/;
/** This is longer than any real image or clipboard. A sequence that has not closed by then is dropped. */
const MAX_LENGTH = 32 << 20;

/**
 * Takes APC strings (kitty images) and tmux passthroughs out of a stream of output.
 * xterm would drop the first, and would act on what the second wraps, so the terminal would get it twice.
 */
export class OpaqueSequenceScanner {
  readonly #onText: (text: string) => void;
  readonly #onOpaqueSequence: (sequence: string) => void;
  /** The sequence that has begun and not yet closed. It is empty outside one. */
  #open = "";
  #wrapsEscapes = false;
  /** The end of the last read is kept here when only the next read can tell what it is. */
  #undecided = "";

  constructor(onText: (text: string) => void, onOpaqueSequence: (sequence: string) => void) {
    this.#onText = onText;
    this.#onOpaqueSequence = onOpaqueSequence;
  }

  get holding(): boolean {
    return this.#open !== "" || this.#undecided !== "";
  }

  push(output: string): void {
    let rest = this.#undecided + output;
    this.#undecided = "";
    while (rest !== "") rest = this.#open === "" ? this.#scanText(rest) : this.#scanSequence(rest);
  }

  #scanText(text: string): string {
    const opening = OPENING.exec(text);
    if (opening) {
      if (opening.index > 0) this.#onText(text.slice(0, opening.index));
      this.#open = opening[0];
      this.#wrapsEscapes = opening[0] !== APC;
      return text.slice(opening.index + opening[0].length);
    }
    const tail = text.slice(-TMUX.length);
    const lastEscape = tail.lastIndexOf(ESC);
    if (lastEscape >= 0 && TMUX.startsWith(tail.slice(lastEscape))) this.#undecided = tail.slice(lastEscape);
    if (text.length > this.#undecided.length) this.#onText(text.slice(0, text.length - this.#undecided.length));
    return "";
  }

  #scanSequence(text: string): string {
    let at = text.indexOf(ESC);
    while (this.#wrapsEscapes && at >= 0 && text[at + 1] === ESC) at = text.indexOf(ESC, at + 2);
    if (at < 0 || at === text.length - 1) {
      this.#undecided = at < 0 ? "" : ESC;
      this.#open += at < 0 ? text : text.slice(0, at);
      if (this.#open.length > MAX_LENGTH) this.#open = "";
      return "";
    }
    const begun = this.#open;
    this.#open = "";
    // As in a terminal, any other escape sequence abandons the string.
    if (text[at + 1] !== "\\") return text.slice(at);
    this.#onOpaqueSequence(begun + text.slice(0, at + 2));
    return text.slice(at + 2);
  }
}
