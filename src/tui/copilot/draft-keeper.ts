import { eraseSequence, SHOW_PASTE, STASH } from "../../agent/copilot/prompt-input";
import { plainText } from "../../goal/text";
import { PASTE_END, PASTE_START } from "../../terminal/tokens";
import type { CopilotKeyboard } from "./keyboard";
import { type CopilotScreen, SHOW_MS } from "./screen";
import type { Typing } from "./typing";
import { inInsertMode } from "./vim";

/** Copilot's stash refuses a draft that holds a long paste, which shows as one of these labels. */
const PASTE_LABEL = /\[\s*(?:Paste\s+#|Saved\s+pasted\s)/;
/** A draft that is still there after this long was refused, as one with an attachment is. */
const STASH_MS = 5000;

/**
 * Takes the person's draft out of the input box, and sees that it comes back whole. Copilot's own stash is the first
 * choice. Where that cannot take the draft, and we saw every key of it, we erase it and later paste it again.
 */
export class DraftKeeper {
  /** The draft's text while it is out of the box, and whether Copilot's stash has it. */
  aside: { text: string; inStash: boolean } | null = null;
  #refused: string | null = null;

  constructor(
    private readonly screen: CopilotScreen,
    private readonly typing: Typing,
    private readonly keyboard: CopilotKeyboard,
  ) {}

  /** The stash has room for one draft, and Copilot puts that one back into an empty box after each prompt. */
  get isStashFull(): boolean {
    return this.aside?.inStash === true || this.typing.mayHaveStashed || this.screen.now.stashed === true;
  }

  get canSetAside(): boolean {
    return this.aside === null && this.screen.now.draft !== this.#refused && (this.#fitsStash || !!this.typing.text);
  }

  get canOutliveCopilot(): boolean {
    return this.aside === null && !!this.typing.text;
  }

  /** A restart empties both the box and the stash. */
  setAsideForRestart(): void {
    const text = this.aside?.text ?? this.typing.text;
    if (text) this.aside = { text, inStash: false };
  }

  /** Call it in insert mode, with the person's keys held. */
  async setAside(): Promise<void> {
    if (!this.canSetAside) return;
    const { screen, typing, keyboard } = this;
    const { draft } = screen.now;
    const aside = { text: typing.text ?? draft, inStash: this.#fitsStash };
    keyboard.write(aside.inStash ? STASH : eraseSequence(plainText(aside.text)));
    const isEmpty = await screen.until(() => screen.now.draft === "", aside.inStash ? STASH_MS : SHOW_MS);
    if (isEmpty || !aside.inStash) this.aside = aside;
    else this.#refused = draft;
  }

  /** Call it with the person's keys held. Copilot empties its stash only after a prompt, so `wasSent` matters. */
  async giveBack(wasSent: boolean): Promise<void> {
    const { screen, keyboard, aside } = this;
    if (aside === null || !this.#mayGiveBack || (aside.inStash && wasSent)) return;
    if (!aside.inStash) await this.paste(aside.text);
    else await inInsertMode(screen, keyboard, () => this.#fill(STASH));
    if (screen.now.draft !== "") this.aside = null;
  }

  /** Call it when the screen changes, unless our prompt is in the box. */
  follow(): void {
    const { screen, keyboard, aside } = this;
    if (aside?.inStash && screen.now.draft !== "" && !screen.now.stashed) this.aside = null;
    if (aside?.inStash === false && this.#mayGiveBack && !keyboard.isHeld)
      void keyboard.holding(() => this.giveBack(true));
  }

  /** Copilot handles a key before a paste that came just ahead of it, so hold the person's keys until this ends. */
  async paste(draft: string): Promise<void> {
    const text = plainText(draft);
    if (text.trim() === "") return;
    await inInsertMode(this.screen, this.keyboard, () => this.#fill(PASTE_START + text + PASTE_END + SHOW_PASTE));
    this.typing.expectInput();
  }

  get #fitsStash(): boolean {
    return !this.isStashFull && !PASTE_LABEL.test(this.screen.now.draft);
  }

  /** Going back to Vim's normal mode takes Esc, which must not meet a dialog that a running turn has just opened. */
  get #mayGiveBack(): boolean {
    const { screen } = this;
    return screen.showsEmptyPrompt && (screen.vim !== "normal" || screen.now.state === "idle");
  }

  #fill(keys: string): Promise<boolean> {
    const { screen } = this;
    this.keyboard.write(keys);
    return screen.until(() => screen.now.draft !== "" || screen.now.state === "dialog", SHOW_MS);
  }
}
