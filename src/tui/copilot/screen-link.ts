import { readFailure } from "../../agent/copilot/failures";
import { VIM_NORMAL } from "../../agent/copilot/prompt-input";
import type { AgentLink, LinkState } from "../../agent/link";
import type { AgentMode, Failure } from "../../goal/activity";
import { DraftKeeper } from "./draft-keeper";
import type { CopilotKeyboard } from "./keyboard";
import { PromptTypist } from "./prompt-typist";
import { type CopilotScreen, SHOW_MS } from "./screen";
import type { Typing } from "./typing";
import { switchVim } from "./vim";

/** A draft holds up the next prompt for this long after the person's last key. */
const DRAFT_HOLD_MS = 30_000;
/** An interrupt may erase the person's draft. Their keys are held for the first span, and we watch for both. */
const ERASE_HOLD_MS = 700;
const ERASE_WATCH_MS = 1800;

export class ScreenLink implements AgentLink {
  readonly hasPerson = true;
  /** The last known mode is kept, because the footer mostly hides it while Copilot is busy. */
  mode: AgentMode | null = null;
  willRestart: () => boolean = () => false;
  /** Runs before each prompt, with the person's keys held. It may restart Copilot. */
  beforePrompt: (signal: AbortSignal) => Promise<void> = async () => {};
  onDraftSetAside: () => void = () => {};
  readonly #screen: CopilotScreen;
  readonly #typing: Typing;
  readonly #keyboard: CopilotKeyboard;
  readonly #drafts: DraftKeeper;
  readonly #typist: PromptTypist;

  constructor(screen: CopilotScreen, typing: Typing, keyboard: CopilotKeyboard) {
    this.#screen = screen;
    this.#typing = typing;
    this.#keyboard = keyboard;
    this.#drafts = new DraftKeeper(screen, typing, keyboard);
    this.#typist = new PromptTypist(screen, typing, keyboard, this.#drafts);
    screen.onChange(() => {
      this.mode = screen.now.mode ?? this.mode;
    });
  }

  get hasDraft(): boolean {
    return (this.#screen.now.draft !== "" && !this.#typist.showsOurs) || this.#typing.unechoed;
  }

  read(): LinkState {
    const { state, title, queued } = this.#screen.now;
    const shown = { state, mode: this.mode, ...(queued && { queued }), ...(title !== undefined && { dialog: title }) };
    if (!this.hasDraft) return { ...shown, draft: false };
    const isFresh = this.#typing.quietMs < DRAFT_HOLD_MS;
    if (!(this.willRestart() ? this.#drafts.canOutliveCopilot : this.#drafts.canSetAside))
      return { ...shown, draft: true, ...(!isFresh && { draftIsLeft: true }) };
    if (isFresh) return { ...shown, draft: true, draftUntil: this.#typing.lastKeyAt + DRAFT_HOLD_MS };
    return { ...shown, draft: this.#typing.unechoed };
  }

  async send(prompt: string, arrived: () => boolean, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    const screen = this.#screen;
    // The loop sends to a Copilot that looks busy only when the transcript shows that it is not.
    const { state: before } = screen.now;
    const isReady = (): boolean => screen.showsPrompt && ["idle", before].includes(screen.now.state) && !signal.aborted;
    if (!isReady() || this.read().draft) return;
    const { hasDraft } = this;
    await this.#keyboard.holding(async () => {
      if (this.willRestart()) this.#drafts.setAsideForRestart();
      await this.beforePrompt(signal);
      await this.#typist.type(prompt, isReady, arrived, signal);
    });
    if (hasDraft && this.#drafts.aside?.inStash) this.onDraftSetAside();
  }

  shownFailure(): Failure | undefined {
    const failure = readFailure({ message: this.#screen.lastError ?? "" }, Date.now());
    return failure.cause === "other" ? undefined : failure;
  }

  interrupt(): void {
    const screen = this.#screen;
    const keyboard = this.#keyboard;
    if (screen.now.state !== "busy" || !keyboard.mayInterrupt) return;
    const draft = this.hasDraft ? (this.#typing.text ?? screen.now.draft) : "";
    // In Vim's insert mode, Ctrl+C would only leave that mode.
    const isInserting = screen.vim === "insert";
    if (isInserting) keyboard.write(VIM_NORMAL);
    keyboard.interrupt();
    if (isInserting) {
      void keyboard.holding(async () => {
        await screen.until(() => screen.vim === "normal" && screen.showsPrompt, SHOW_MS);
        await switchVim(screen, keyboard, "insert");
      });
    }
    if (draft !== "") void this.#guardDraft(draft);
  }

  /** What the person had typed when Copilot ended, in its input box or set aside by us. */
  takeDraft(): string {
    const { aside } = this.#drafts;
    this.#drafts.aside = null;
    const inBox = this.#screen.started && this.hasDraft ? (this.#typing.text ?? this.#screen.now.draft) : "";
    return [aside?.text, inBox].filter(Boolean).join("\n");
  }

  /** Pastes the draft that a crashed Copilot held into the new one. */
  async restoreDraft(draft: string, ms: number): Promise<void> {
    this.#typing.expectInput();
    if (await this.#screen.until(() => this.#screen.showsPrompt, ms)) void this.#paste(draft);
  }

  #paste(draft: string): Promise<void> {
    return this.#keyboard.holding(() => this.#drafts.paste(draft));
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
