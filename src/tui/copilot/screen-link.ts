import { eraseSequence, pasteSequence, SUBMIT } from "../../agent/copilot/prompt-input";
import type { AgentLink, LinkState } from "../../agent/link";
import type { AgentMode } from "../../goal/activity";
import { plainText } from "../../goal/text";
import { PASTE_END, PASTE_START } from "../../terminal/tokens";
import type { CopilotKeyboard } from "./keyboard";
import type { CopilotScreen } from "./screen";
import type { Typing } from "./typing";

/** How long Copilot gets to show a paste, or its erasing. Giving up early would mix the person's keys with ours. */
const SHOW_MS = 20_000;
const HINT_MS = 5000;
/** When Copilot accepts a submit, the box is empty well within this time. */
const SUBMIT_MS = 700;
const MOST_SUBMITS = 8;
/** An interrupt may erase the person's draft. Their keys are held for the first span, and we watch for both. */
const ERASE_HOLD_MS = 700;
const ERASE_WATCH_MS = 1800;

/** Lets the runner prompt and interrupt Copilot through its screen and keyboard. */
export class ScreenLink implements AgentLink {
  readonly hasPerson = true;
  /** The last known mode is kept, because the footer mostly hides it while Copilot is busy. */
  mode: AgentMode | null = null;
  /** Runs before each prompt, with the person's keys held. It may restart Copilot. */
  beforePrompt: (signal: AbortSignal) => Promise<void> = async () => {};
  readonly #screen: CopilotScreen;
  readonly #typing: Typing;
  readonly #keyboard: CopilotKeyboard;
  /** Our prompt, while it may still be in the input box, and how many keys the person had typed before it. */
  #pasted: { prompt: string; keys: number; hasShown: boolean } | null = null;

  constructor(screen: CopilotScreen, typing: Typing, keyboard: CopilotKeyboard) {
    this.#screen = screen;
    this.#typing = typing;
    this.#keyboard = keyboard;
    screen.onChange(() => {
      this.mode = screen.now.mode ?? this.mode;
      this.#eraseLeftOverPrompt();
    });
  }

  read(): LinkState {
    const { state, draft } = this.#screen.now;
    const isOurs = this.#pasted?.keys === this.#typing.count;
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
      this.#pasted = { prompt, keys: this.#typing.count, hasShown: false };
      this.#keyboard.write(pasteSequence(prompt));
      // Even after an abort the paste will show, and can be erased only then.
      await screen.until(() => !isEmpty() || screen.now.state === "dialog", SHOW_MS);
      for (let submits = 0; submits < MOST_SUBMITS && this.#pasted?.hasShown && !arrived(); submits += 1) {
        // A hint can cover the footer for a moment.
        await screen.until(() => screen.now.state !== "unknown", HINT_MS, signal);
        if (!isIdle() || isEmpty()) break;
        this.#keyboard.write(SUBMIT);
        await screen.until(() => this.#pasted === null || screen.now.state === "dialog", SUBMIT_MS, signal);
      }
      if (this.#showsPasted) await this.#erase();
    });
  }

  interrupt(): void {
    if (this.#screen.now.state !== "busy" || !this.#keyboard.mayInterrupt) return;
    const draft = this.read().draft ? (this.#typing.text ?? this.#screen.now.draft) : "";
    this.#keyboard.interrupt();
    if (draft !== "") void this.#guardDraft(draft);
  }

  /** Pastes the draft that a crashed Copilot held into the new one. */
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

  get #showsPasted(): boolean {
    const { state, draft } = this.#screen.now;
    return this.#pasted?.keys === this.#typing.count && state !== "shell" && draft !== "";
  }

  #eraseLeftOverPrompt(): void {
    const pasted = this.#pasted;
    if (pasted === null) return;
    const { isHeld } = this.#keyboard;
    if (this.#showsPasted) {
      pasted.hasShown = true;
      if (!isHeld) void this.#keyboard.holding(() => this.#erase());
    } else if (this.#screen.showsPrompt && (pasted.hasShown || !isHeld)) this.#pasted = null;
  }

  async #erase(): Promise<void> {
    const screen = this.#screen;
    this.#keyboard.write(eraseSequence(this.#pasted?.prompt ?? ""));
    await screen.until(() => screen.now.draft === "", SHOW_MS);
    if (screen.now.state !== "dialog") this.#pasted = null;
  }

  /** A Ctrl+C that arrives just after the turn has ended erases the draft, so this puts the draft back. */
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
