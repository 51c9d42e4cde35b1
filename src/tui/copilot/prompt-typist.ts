import { eraseSequence, pasteSequence, SHOW_PASTE, SUBMIT } from "../../agent/copilot/prompt-input";
import type { DraftKeeper } from "./draft-keeper";
import type { CopilotKeyboard } from "./keyboard";
import { type CopilotScreen, SHOW_MS } from "./screen";
import type { Typing } from "./typing";
import { inInsertMode } from "./vim";

/** Our prompt, while it may still be in the input box. */
interface Pasted {
  prompt: string;
  /** How many keys the person had typed before it. */
  keys: number;
  hasShown: boolean;
  /** What the box showed when it was submitted. Anything else there is a draft that Copilot has put back. */
  submitted?: string;
}

const HINT_MS = 5000;
/** When Copilot accepts a submit, the box is empty well within this time. */
const SUBMIT_MS = 700;
const MOST_SUBMITS = 8;

/** Types our prompt into Copilot's input box and submits it. A draft that is there is set aside first. */
export class PromptTypist {
  #pasted: Pasted | null = null;

  constructor(
    private readonly screen: CopilotScreen,
    private readonly typing: Typing,
    private readonly keyboard: CopilotKeyboard,
    private readonly drafts: DraftKeeper,
  ) {
    screen.onChange(() => this.#followBox());
  }

  /** Whether the box holds our prompt and nothing of the person's. */
  get showsOurs(): boolean {
    const { state, draft } = this.screen.now;
    const pasted = this.#pasted;
    if (pasted?.keys !== this.typing.count || state === "shell" || draft === "") return false;
    return pasted.submitted === undefined || pasted.submitted === squeezed(draft);
  }

  /** Call it with the person's keys held. It gives up as soon as `isReady` is false. */
  async type(prompt: string, isReady: () => boolean, arrived: () => boolean, signal: AbortSignal): Promise<void> {
    const { screen, keyboard, drafts } = this;
    const isEmpty = (): boolean => screen.now.draft === "";
    const hasDialog = (): boolean => screen.now.state === "dialog";
    // Vim mode is restored before the submit, because afterwards Esc could land in a permission dialog.
    await inInsertMode(screen, keyboard, async () => {
      if (isReady() && !isEmpty()) await drafts.setAside();
      if (!isReady() || !isEmpty()) return;
      this.#pasted = { prompt, keys: this.typing.count, hasShown: false };
      keyboard.write(pasteSequence(prompt) + SHOW_PASTE);
      // Even after an abort the paste will show, and can be erased only then.
      await screen.until(() => !isEmpty() || hasDialog(), SHOW_MS);
    });
    for (let submits = 0; submits < MOST_SUBMITS && this.#pasted?.hasShown && !arrived(); submits += 1) {
      // A hint can cover the footer for a moment.
      await screen.until(() => screen.now.state !== "unknown", HINT_MS, signal);
      if (!isReady() || !this.showsOurs) break;
      this.#pasted.submitted = squeezed(screen.now.draft);
      keyboard.write(SUBMIT);
      // A stashed draft comes back into the box, so keys sent on the word of a lagging screen could send or erase it.
      const isTaken = (): boolean => this.#pasted === null || hasDialog();
      await (drafts.isStashFull ? screen.until(isTaken, SHOW_MS) : screen.until(isTaken, SUBMIT_MS, signal));
      if (this.#pasted !== null) continue;
      this.typing.mayHaveStashed = false;
      // For a moment the screen can look idle although the turn has begun.
      if (screen.vim !== "normal") await drafts.giveBack(true);
      return;
    }
    if (this.showsOurs) await this.#erase();
    else if (this.#pasted === null) await drafts.giveBack(false);
  }

  #followBox(): void {
    const { screen, keyboard } = this;
    const pasted = this.#pasted;
    if (pasted !== null && this.showsOurs) {
      pasted.hasShown = true;
      if (!keyboard.isHeld) void keyboard.holding(() => this.#erase());
      return;
    }
    if (!screen.showsPrompt) return;
    if (pasted?.hasShown || !keyboard.isHeld) this.#pasted = null;
    if (this.#pasted === null) this.drafts.follow();
  }

  #erase(): Promise<void> {
    const { screen, keyboard } = this;
    return inInsertMode(screen, keyboard, async () => {
      keyboard.write(eraseSequence(this.#pasted?.prompt ?? ""));
      await screen.until(() => screen.now.draft === "", SHOW_MS);
      if (screen.now.state === "dialog") return;
      this.#pasted = null;
      await this.drafts.giveBack(false);
    });
  }
}

/** A resize wraps the same text in other places. */
function squeezed(text: string): string {
  return text.replace(/\s/g, "");
}
