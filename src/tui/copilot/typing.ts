import type { Key } from "../../terminal/keys";
import type { CopilotScreen } from "./screen";

/** The screen has been seen 1.4 s behind the keyboard on a loaded machine. */
const ECHO_MS = 1500;
/** These keys never put text into the input box. */
const NO_TEXT = /^(?:escape|ctrl\+c|shift\+tab|pageup|pagedown)$/;
const SUBMITS = /^(?:enter|ctrl\+q|ctrl\+enter)$/;
const NEW_LINE = /^(?:shift\+enter|alt\+enter|ctrl\+j)$/;

/** Follows what the person types into Copilot, which its screen shows only later. */
export class Typing {
  count = 0;
  lastKeyAt = Number.NEGATIVE_INFINITY;
  /** Whether a draft of theirs may be in Copilot's stash. A narrow footer does not show it. */
  mayHaveStashed = false;
  readonly #screen: CopilotScreen;
  readonly #now: () => number;
  #typedAt = Number.NEGATIVE_INFINITY;
  #isBeforeStart = false;
  #text: string | null = "";

  constructor(screen: CopilotScreen, now: () => number = Date.now) {
    this.#screen = screen;
    this.#now = now;
    screen.onChange(() => {
      if (!this.#isBeforeStart || !screen.started) return;
      this.#isBeforeStart = false;
      this.#typedAt = now();
    });
  }

  /** Whether keys are on their way that the screen may not show yet. */
  get unechoed(): boolean {
    return this.#isBeforeStart || this.#now() - this.#typedAt < ECHO_MS;
  }

  get quietMs(): number {
    return this.#now() - this.lastKeyAt;
  }

  /** What the input box will hold once Copilot has read every key. It is null if that cannot be known. */
  get text(): string | null {
    if (this.unechoed) return this.#text;
    const { draft } = this.#screen.now;
    if (draft === "") return "";
    return this.#text === "" ? null : this.#text;
  }

  note(key: Key): void {
    this.lastKeyAt = this.#now();
    if (this.#screen.now.state === "dialog") return;
    const before = this.text;
    if (NO_TEXT.test(key.name)) {
      if (key.name === "ctrl+c" && this.#screen.now.state === "idle") this.#text = "";
      return;
    }
    if (key.name === "ctrl+s") this.mayHaveStashed = before !== "";
    else if (SUBMITS.test(key.name)) this.mayHaveStashed = false;
    // In Vim's normal mode a letter is a command.
    this.#text = this.#screen.vim === "normal" ? null : textAfter(before, key);
    this.count += 1;
    this.expectInput();
  }

  /** Call it when text is sent to the input box. Text that is sent before Copilot has started shows only after. */
  expectInput(): void {
    this.#typedAt = this.#now();
    this.#isBeforeStart = !this.#screen.started;
  }

  cleared(): void {
    this.#text = "";
    this.expectInput();
  }
}

function textAfter(text: string | null, { name, text: typed }: Key): string | null {
  // After a backslash Enter adds a line, and in a picker it completes a word.
  if (SUBMITS.test(name)) return text !== null && /\\$|(?:^|\s)[@#]\S*$/.test(text) ? null : "";
  if (text === null) return null;
  if (name === "backspace") return /[^\0-\x7f]$/.test(text) ? null : text.slice(0, -1);
  if (name === "ctrl+u" && !text.includes("\n")) return "";
  if (NEW_LINE.test(name)) return `${text}\n`;
  return typed === "" ? null : text + typed;
}
