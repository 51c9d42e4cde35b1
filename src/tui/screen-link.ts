import { eraseSequence, pasteSequence, SUBMIT } from "../agent/copilot/prompt-input";
import type { AgentLink, LinkState } from "../agent/port";
import type { AgentMode } from "../goal/activity";
import { plainText } from "../goal/text";
import { PASTE_END, PASTE_START } from "../terminal/tokens";
import type { CopilotKeyboard } from "./copilot-keyboard";
import type { CopilotScreen } from "./copilot-screen";
import type { Typing } from "./typing";

/** How long Copilot gets to show a paste, or its erasing. Giving up early would mix the person's keys with ours. */
const SHOW_MS = 20_000;
const HINT_MS = 5000;
/** A submit that Copilot took empties the box well within this. */
const SUBMIT_MS = 700;
const MOST_SUBMITS = 8;
/** How long the person's keys wait for an interrupt to erase their draft, and how long we watch for that in all. */
const ERASE_HOLD_MS = 700;
const ERASE_WATCH_MS = 1800;

/** Holds Copilot's TUI through its screen and keyboard. */
export class ScreenLink implements AgentLink {
  readonly hasPerson = true;
  /** The last mode known: the footer mostly hides it while Copilot is busy. */
  mode: AgentMode | null = null;
  /** Runs before each prompt, with the person's keys held. It may restart Copilot. */
  beforePrompt: (signal: AbortSignal) => Promise<void> = async () => {};
  readonly #screen: CopilotScreen;
  readonly #typing: Typing;
  readonly #keyboard: CopilotKeyboard;
  /** A prompt that may still be in the box, or behind a dialog, and the person's key count when it went in. */
  #stranded: { prompt: string; keys: number; hasShown: boolean } | null = null;

  constructor(screen: CopilotScreen, typing: Typing, keyboard: CopilotKeyboard) {
    this.#screen = screen;
    this.#typing = typing;
    this.#keyboard = keyboard;
    screen.onChange(() => {
      this.mode = screen.now.mode ?? this.mode;
      this.#followStranded();
    });
  }

  read(): LinkState {
    const { state, draft } = this.#screen.now;
    const isOurs = this.#stranded?.keys === this.#typing.count;
    return { state, draft: (draft !== "" && !isOurs) || this.#typing.unechoed, mode: this.mode };
  }

  async send(prompt: string, arrived: () => boolean, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    const screen = this.#screen;
    const isIdle = (): boolean => screen.now.state === "idle" && !signal.aborted;
    const isEmpty = (): boolean => screen.now.draft === "";
    if (!isIdle() || !isEmpty() || this.#typing.unechoed) return;
    await this.#keyboard.holding(async () => {
      await this.beforePrompt(signal);
      if (!isIdle() || !isEmpty()) return;
      this.#stranded = { prompt, keys: this.#typing.count, hasShown: false };
      this.#keyboard.write(pasteSequence(prompt));
      // Even after an abort the paste will show, and can be erased only then.
      await screen.until(() => !isEmpty() || screen.now.state === "dialog", SHOW_MS);
      for (let submits = 0; submits < MOST_SUBMITS && this.#stranded?.hasShown && !arrived(); submits += 1) {
        // A passing hint can take the footer's place.
        await screen.until(() => screen.now.state !== "unknown", HINT_MS, signal);
        if (!isIdle() || isEmpty()) break;
        this.#keyboard.write(SUBMIT);
        await screen.until(() => this.#stranded === null || screen.now.state === "dialog", SUBMIT_MS, signal);
      }
      if (this.#showsStranded) await this.#erase();
    });
  }

  interrupt(): void {
    if (this.#screen.now.state !== "busy" || !this.#keyboard.mayInterrupt) return;
    const draft = this.read().draft ? (this.#typing.text ?? this.#screen.now.draft) : "";
    this.#keyboard.interrupt();
    if (draft !== "") void this.#guardDraft(draft);
  }

  /** Gives a new Copilot the draft that its predecessor died with. */
  async restoreDraft(draft: string, ms: number): Promise<void> {
    this.#typing.expectInput();
    if (await this.#screen.until(() => this.#screen.showsPrompt, ms)) void this.#paste(draft);
  }

  /** Copilot handles a key before a paste that came just ahead of it, so the person's keys wait until the paste shows. */
  #paste(draft: string): Promise<void> {
    const screen = this.#screen;
    const text = plainText(draft);
    const hasLanded = (): boolean => text.trim() === "" || screen.now.draft !== "" || screen.now.state === "dialog";
    return this.#keyboard.holding(() => {
      this.#keyboard.write(PASTE_START + text + PASTE_END);
      this.#typing.expectInput();
      return screen.until(hasLanded, SHOW_MS);
    });
  }

  get #showsStranded(): boolean {
    const { state, draft } = this.#screen.now;
    return this.#stranded?.keys === this.#typing.count && state !== "shell" && draft !== "";
  }

  #followStranded(): void {
    const stranded = this.#stranded;
    if (stranded === null) return;
    const { isHeld } = this.#keyboard;
    if (this.#showsStranded) {
      stranded.hasShown = true;
      if (!isHeld) void this.#keyboard.holding(() => this.#erase());
    } else if (this.#screen.showsPrompt && (stranded.hasShown || !isHeld)) this.#stranded = null;
  }

  async #erase(): Promise<void> {
    const screen = this.#screen;
    this.#keyboard.write(eraseSequence(this.#stranded?.prompt ?? ""));
    await screen.until(() => screen.now.draft === "", SHOW_MS);
    if (screen.now.state !== "dialog") this.#stranded = null;
  }

  /** A Ctrl+C that lands just after the turn has ended erases the draft instead. */
  async #guardDraft(draft: string): Promise<void> {
    const screen = this.#screen;
    const keys = this.#typing.count;
    let wasShown = screen.now.draft !== "";
    let isRestored = false;
    const restore = (): boolean => {
      wasShown ||= screen.now.draft !== "";
      if (isRestored || this.#typing.count !== keys) return true;
      if (!wasShown || screen.now.draft !== "" || screen.now.state === "dialog") return false;
      isRestored = true;
      void this.#paste(draft);
      return true;
    };
    await this.#keyboard.holding(() => screen.until(restore, ERASE_HOLD_MS));
    await screen.until(restore, ERASE_WATCH_MS);
  }
}
