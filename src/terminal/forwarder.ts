import type { IFunctionIdentifier, Terminal } from "@xterm/headless";
import { parseColour } from "./background";
import { ChangedSettings } from "./changed-settings";
import { forwardKeyboard } from "./forward-keyboard";

export interface ForwardTarget {
  send(sequence: string): void;
  sendAtCursor(sequence: string): void;
  setBackground(colour: string | undefined): void;
}

/** These modes are cursor keys, blink, keypad, focus, wheel as arrows, the meta key, and colour scheme reports. */
const FORWARDED_MODES = new Set([1, 12, 66, 1004, 1007, 1036, 1039, 2031]);
/** These codes are the folder, pointer shape, clipboard, notifications, and shell integration marks. */
const PLAIN_OSC = [7, 22, 52, 99, 133, 633, 777];
/** These codes set the foreground, background, cursor and selection colours. Each is reset by its number plus 100. */
const COLOUR_OSC = [10, 11, 12, 17, 19];
const PUSH_TITLE = "\x1b[22;0t";
const POP_TITLE = "\x1b[23;0t";
const MAX_TITLES = 10;

type Parameters = (number | number[])[];

/**
 * Passes on what the emulator cannot do for a child: whatever is about the real window, keyboard or clipboard.
 * The real terminal answers the queries, and the answers reach the child as input.
 */
export class Forwarder {
  readonly #xterm: Terminal;
  readonly #target: ForwardTarget;
  readonly #changed = new ChangedSettings();
  /** Whether each mode was set before the child started, as far as that is known. */
  readonly #modeWasSet = new Map<number, boolean>();
  #title = "";
  #pushedTitles = 0;

  constructor(xterm: Terminal, target: ForwardTarget) {
    this.#xterm = xterm;
    this.#target = target;
    forwardKeyboard(xterm, this.#changed, (sequence) => target.send(sequence));
    this.#forwardModes();
    this.#forwardQueries();
    this.#forwardColours();
    this.#forwardWindow();
  }

  undo(): string {
    return this.#changed.undo() + POP_TITLE.repeat(this.#pushedTitles);
  }

  redo(): string {
    return PUSH_TITLE.repeat(this.#pushedTitles) + this.#title + this.#changed.redo();
  }

  /** Learns a mode's original state from the terminal's report, the first time that one passes by. */
  noteReply(reply: string): void {
    const report = /^\x1b\[\?(\d+);([12])\$y$/.exec(reply);
    const mode = Number(report?.[1]);
    if (report && !this.#modeWasSet.has(mode)) this.#modeWasSet.set(mode, report[2] === "1");
  }

  #forwardModes(): void {
    for (const final of "hl") {
      this.#onCsi({ prefix: "?", final }, (modes) => {
        for (const mode of modes.flat()) if (FORWARDED_MODES.has(mode)) this.#setMode(mode, final === "h");
        return false;
      });
    }
    this.#onCsi({ intermediates: " ", final: "q" }, ([shape]) => {
      this.#change("cursor-shape", `\x1b[${shape ?? 0} q`, "\x1b[0 q");
      return true;
    });
  }

  #setMode(mode: number, isSet: boolean): void {
    // Only the wheel mode is on by default in common terminals, so only there does a first reset imply anything.
    const wasSet = this.#modeWasSet.get(mode) ?? (mode === 1007 && !isSet);
    this.#modeWasSet.set(mode, wasSet);
    this.#change(`mode ${mode}`, `\x1b[?${mode}${isSet ? "h" : "l"}`, `\x1b[?${mode}${wasSet ? "h" : "l"}`);
  }

  #forwardQueries(): void {
    const { parser } = this.#xterm;
    this.#onCsi({ prefix: "?", final: "u" }, () => this.#send("\x1b[?u"));
    this.#onCsi({ prefix: "?", final: "m" }, ([resource]) => this.#send(`\x1b[?${resource}m`));
    this.#onCsi({ prefix: ">", final: "q" }, () => this.#send("\x1b[>q"));
    // Programs end a batch of queries with this one, so the emulator's answer must not overtake the others.
    this.#onCsi({ final: "c" }, () => this.#send("\x1b[c"));
    this.#onCsi({ prefix: ">", final: "c" }, () => this.#send("\x1b[>c"));
    this.#onCsi({ prefix: "?", final: "n" }, ([what]) => what === 996 && this.#send("\x1b[?996n"));
    this.#onCsi(
      { prefix: "?", intermediates: "$", final: "p" },
      ([mode]) => FORWARDED_MODES.has(Number(mode)) && this.#send(`\x1b[?${mode}$p`),
    );
    parser.registerDcsHandler({ intermediates: "+", final: "q" }, (names) => this.#send(`\x1bP+q${names}\x1b\\`));
  }

  #forwardColours(): void {
    for (const code of COLOUR_OSC) {
      this.#onOsc(code, (body) => {
        // Further colours in one sequence belong to the codes that follow.
        for (const [offset, spec] of body.split(";").entries()) this.#setColour(code + offset, spec);
      });
      this.#onOsc(code + 100, () => {
        this.#changed.clear(`colour ${code}`);
        this.#send(osc(code + 100));
        if (code === 11) this.#target.setBackground(undefined);
      });
    }
    this.#onOsc(4, (body) => {
      for (const [, index, spec] of body.matchAll(/(\d+);([^;]+)/g)) {
        if (spec !== "?") this.#changed.record(`palette;${index}`, osc(4, `${index};${spec}`), osc(104, index));
      }
      this.#send(osc(4, body));
    });
    this.#onOsc(104, (body) => {
      for (const index of body.split(";")) this.#changed.clear(index === "" ? "palette" : `palette;${index}`);
      this.#send(osc(104, body || undefined));
    });
  }

  #setColour(code: number, spec: string): void {
    this.#send(osc(code, spec));
    if (spec === "?") return;
    this.#changed.record(`colour ${code}`, osc(code, spec), osc(code + 100));
    if (code === 11) this.#target.setBackground(parseColour(spec));
  }

  #forwardWindow(): void {
    this.#xterm.onBell(() => this.#send("\x07"));
    for (const code of PLAIN_OSC) this.#onOsc(code, (body) => this.#send(osc(code, body)));
    for (const code of [0, 1, 2]) {
      this.#onOsc(code, (title) => {
        this.#title = osc(code, title);
        this.#send(this.#title);
      });
    }
    this.#onOsc(9, (body) => {
      if (/^4;[1-9]/.test(body)) this.#changed.record("progress", osc(9, body), osc(9, "4;0;0"));
      else if (/^4(;|$)/.test(body)) this.#changed.clear("progress");
      this.#send(osc(9, body));
    });
    this.#onOsc(1337, (body) => this.#target.sendAtCursor(osc(1337, body)));
    this.#onCsi({ final: "t" }, (parameters) => {
      const [operation] = parameters;
      if (operation === 22) this.#pushedTitles = Math.min(this.#pushedTitles + 1, MAX_TITLES);
      else if (operation === 23) {
        this.#pushedTitles = Math.max(this.#pushedTitles - 1, 0);
        this.#title = "";
      } else if (operation !== 14 && operation !== 16) return false;
      return this.#send(`\x1b[${parameters.join(";")}t`);
    });
  }

  #change(setting: string, set: string, undo: string): void {
    this.#changed.record(setting, set, undo);
    this.#send(set);
  }

  /** Returns true, which tells xterm that the sequence has been dealt with. */
  #send(sequence: string): true {
    this.#target.send(sequence);
    return true;
  }

  #onCsi(id: IFunctionIdentifier, handle: (parameters: Parameters) => boolean): void {
    this.#xterm.parser.registerCsiHandler(id, handle);
  }

  #onOsc(code: number, handle: (body: string) => void): void {
    this.#xterm.parser.registerOscHandler(code, (body) => {
      handle(body);
      return true;
    });
  }
}

function osc(code: number, body?: string): string {
  return body === undefined ? `\x1b]${code}\x07` : `\x1b]${code};${body}\x07`;
}
