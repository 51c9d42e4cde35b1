import { constants } from "node:os";
import { type Background, parseColour } from "./background";
import type { PtyChild } from "./child";
import { bytesForChild } from "./child-input";
import { ComposedDisplay } from "./composed-display";
import { DirectDisplay } from "./direct-display";
import type { AppCursor, Display } from "./display";
import { Emulator, type ScreenText } from "./emulator";
import { Forwarder } from "./forwarder";
import { FramePacer } from "./frame-pacer";
import { Painter } from "./painter";
import type { Surface } from "./surfaces";
import type { Size, Terminal, TerminalEvents } from "./terminal";
import type { Token } from "./tokens";

export interface CompositorOptions {
  /** This is for screen readers. The child fills the terminal and draws for itself, and surfaces are not shown. */
  passthrough?: boolean;
}

/** A child with its screen, and the record of what it has changed in the real terminal. */
interface ChildScreen {
  child: PtyChild;
  emulator: Emulator;
  forwarder: Forwarder;
}

/** Shows one child on the real terminal, among the app's surfaces. Assign the `on…` callbacks, then `enter()`. */
export class Compositor {
  /** Gets all input but the terminal's replies, which always go to the child. */
  onInput: (token: Token) => void = (token) => this.sendToChild(token);
  onResize: (size: Size) => void = ({ cols, rows }) => this.setChildSize(cols, rows);
  /** The child's screen may have changed. Called after the frame is painted, and never in the middle of one. */
  onScreenChange: () => void = () => {};
  onBackground: (background: Background) => void = () => {};
  /** Is called while the terminal that is about to be detached or replaced can still be written to. */
  beforeSwitch: () => void = () => {};
  afterSwitch: () => void = () => {};
  /** SIGTERM, SIGHUP, SIGINT or SIGQUIT came. However the process then exits, the terminal is restored. */
  onSignal: (signal: NodeJS.Signals) => void = (signal) => {
    void this.child.end().then(() => process.exit(128 + constants.signals[signal]));
  };

  readonly #terminal: Terminal;
  readonly #events: TerminalEvents = {
    onTokens: (tokens) => this.#dispatch(tokens),
    onResize: () => this.#resized(),
    onSuspend: () => this.suspend(),
    onSignal: (signal) => this.onSignal(signal),
    onExit: () => {
      this.leave();
      this.child.kill("SIGHUP");
    },
    beforeSwitch: () => {
      this.beforeSwitch();
      this.#terminal.write(this.#undoAll());
    },
    afterSwitch: () => {
      this.#isCovered = false;
      this.#terminal.write(this.#setUpAll());
      this.afterSwitch();
      this.#resized();
    },
  };
  readonly #pacer = new FramePacer(
    () => this.#paint(),
    () => this.#shown.emulator.xterm.modes.synchronizedOutputMode,
  );
  readonly #display: Display;
  #shown: ChildScreen;
  #isEntered = false;
  #isCovered = false;
  #childChanged = false;
  #forwarded = "";
  #outside = "";
  /** Collects the input of one read, so that the child gets it in one write. */
  #batch: Buffer[] | undefined;
  #terminalBackground: string | undefined;
  #childBackground: string | undefined;

  constructor(child: PtyChild, terminal: Terminal, { passthrough = false }: CompositorOptions = {}) {
    this.#terminal = terminal;
    this.#display = passthrough ? new DirectDisplay() : new ComposedDisplay(() => this.size);
    this.#shown = this.#screenFor(child);
  }

  get child(): PtyChild {
    return this.#shown.child;
  }

  get size(): Size {
    return this.#terminal.size;
  }

  get background(): Background {
    return { terminal: this.#terminalBackground, effective: this.#childBackground ?? this.#terminalBackground };
  }

  screenText(): ScreenText {
    return this.#shown.emulator.screenText();
  }

  enter(): void {
    if (this.#isEntered) return;
    this.#isEntered = true;
    this.#terminal.take(this.#events);
    this.#terminal.write(this.#setUpAll());
    this.#readChild();
  }

  /** Restores the real terminal, and prints what the child left on its normal screen. The child is not ended. */
  leave(): void {
    if (!this.#isEntered) return;
    this.#release(this.#display.isDirect ? "" : this.#shown.emulator.normalText());
  }

  /** Stops the child and this job, as Ctrl+Z does, and returns after `fg`. Does nothing on Windows. */
  suspend(): void {
    if (!this.#isEntered || process.platform === "win32") return;
    if (this.#terminal.detach) {
      // The terminal's job is another process, so the child can go on.
      this.#terminal.stopJob();
      return;
    }
    this.child.stop();
    this.#release("");
    this.#terminal.stopJob();
    this.enter();
    this.child.continue();
  }

  /** Gives the pane to a new child, with a blank screen and default settings. The old child is not ended. */
  replaceChild(child: PtyChild): void {
    const old = this.#shown;
    if (this.#isEntered) {
      const undo = this.#takeForwarded() + old.forwarder.undo();
      this.#terminal.write(this.#display.isDirect ? this.#display.leave(old.emulator, undo) : undo);
    }
    this.#shown = this.#screenFor(child);
    this.setChildSize(old.emulator.xterm.cols, old.emulator.xterm.rows);
    this.#setChildBackground(undefined);
    if (this.#isEntered) this.#readChild();
  }

  /** Sizes the child's pane, at the top left. In passthrough the child always has the whole width. */
  setChildSize(cols: number, rows: number): void {
    const size = { cols: this.#display.isDirect ? this.size.cols : Math.max(2, cols), rows: Math.max(1, rows) };
    const { xterm } = this.#shown.emulator;
    if (size.cols === xterm.cols && size.rows === xterm.rows) return;
    xterm.resize(size.cols, size.rows);
    this.child.resize(size.cols, size.rows);
    this.#childChanged = true;
    this.#requestPaint();
  }

  /** Replaces all surfaces; later ones lie on top. The child's cursor is hidden where one covers it. */
  setSurfaces(surfaces: readonly Surface[], cursor: AppCursor = null): void {
    this.#display.setSurfaces(surfaces, cursor);
    this.#requestPaint();
  }

  /** In passthrough, clears the screen for the app to write on, or brings the child's screen back. */
  setCovered(covered: boolean): void {
    if (covered === this.#isCovered) return;
    this.#isCovered = covered;
    const { emulator } = this.#shown;
    const child = `${new Painter().paint(emulator.cells(), emulator.cursor)}\x1b[m`;
    const wrap = covered || emulator.xterm.modes.wraparoundMode ? "\x1b[?7h" : "\x1b[?7l";
    this.writeOutside(covered ? `\x1b[m\x1b[2J\x1b[H\x1b[?25h${wrap}` : `\x1b[?7l${child}${wrap}`);
  }

  /** Passes input on as the child asked for it: a mouse report is clipped to the pane, or dropped if unwanted. */
  sendToChild(token: Token): void {
    const bytes = bytesForChild(token, this.#shown.emulator.xterm);
    if (bytes) this.writeToChild(bytes);
  }

  writeToChild(input: string | Buffer): void {
    if (this.#batch) this.#batch.push(Buffer.from(input));
    else this.child.write(input);
  }

  /** Sends the real terminal something that draws nothing, such as a notification. In passthrough, text is fine too. */
  writeOutside(sequence: string): void {
    this.#outside += sequence;
    if (this.#isEntered && this.#display.isDirect && this.#shown.emulator.midSequence) return;
    this.#terminal.write(this.#outside);
    this.#outside = "";
  }

  #screenFor(child: PtyChild): ChildScreen {
    const emulator = new Emulator(child.size.cols, child.size.rows);
    const send = (sequence: string): void => {
      if (this.#isEntered && !this.#display.isDirect) this.#forwarded += sequence;
    };
    const sendAtCursor = (sequence: string): void => {
      send(this.#display.atCursor(emulator, sequence));
    };
    const setBackground = (colour: string | undefined): void => this.#setChildBackground(colour);
    emulator.onOpaqueSequence = sendAtCursor;
    if (!this.#display.isDirect) emulator.xterm.onData((answer) => child.write(answer));
    return { child, emulator, forwarder: new Forwarder(emulator.xterm, { send, sendAtCursor, setBackground }) };
  }

  #readChild(): void {
    const shown = this.#shown;
    shown.child.read((output) => {
      if (shown !== this.#shown) return;
      if (this.#isEntered && this.#display.isDirect && !this.#isCovered) this.#terminal.write(output);
      shown.emulator.write(output);
      this.#terminal.write(this.#takeForwarded());
      if (this.#outside !== "") this.writeOutside("");
      this.#childChanged = true;
      this.#requestPaint();
    });
    this.#requestPaint();
  }

  #release(lastOutput: string): void {
    this.#isEntered = false;
    this.#pacer.cancel();
    this.#terminal.write(this.#undoAll());
    this.writeOutside(lastOutput);
    this.#terminal.release();
  }

  #setUpAll(): string {
    return this.#display.enter(this.#shown.emulator, this.#shown.forwarder.redo());
  }

  #undoAll(): string {
    return this.#display.leave(this.#shown.emulator, this.#takeForwarded() + this.#shown.forwarder.undo());
  }

  #takeForwarded(): string {
    const forwarded = this.#forwarded;
    this.#forwarded = "";
    return forwarded;
  }

  #requestPaint(): void {
    if (this.#isEntered) this.#pacer.request();
  }

  #paint(): void {
    if (this.#terminal.isAttached) this.#terminal.write(this.#display.frame(this.#shown.emulator));
    if (!this.#childChanged) return;
    this.#childChanged = false;
    this.onScreenChange();
  }

  #resized(): void {
    this.#display.resized();
    this.onResize(this.size);
    this.#requestPaint();
  }

  #dispatch(tokens: Token[]): void {
    const batch: Buffer[] = [];
    this.#batch = batch;
    this.#pacer.noteInput();
    try {
      for (const token of tokens) {
        if (token.type === "reply") this.#passReply(token.raw);
        else this.onInput(token);
      }
    } finally {
      this.#batch = undefined;
      if (batch.length > 0) this.child.write(Buffer.concat(batch));
    }
  }

  #passReply(raw: Buffer): void {
    this.writeToChild(raw);
    const reply = raw.toString("latin1");
    this.#shown.forwarder.noteReply(reply);
    const colour = parseColour(/^\x1b\]11;([^\x07\x1b]*)/.exec(reply)?.[1] ?? "");
    // Once the child has set a colour, the terminal reports that one back.
    if (colour === undefined || colour === this.#childBackground || colour === this.#terminalBackground) return;
    this.#terminalBackground = colour;
    this.onBackground(this.background);
  }

  #setChildBackground(colour: string | undefined): void {
    if (colour === this.#childBackground) return;
    this.#childBackground = colour;
    // This runs inside the parser, which must not have its screen resized under it.
    queueMicrotask(() => this.onBackground(this.background));
  }
}
