import { eraseSequence } from "../../agent/copilot/prompt-input";
import type { Key } from "../../terminal/keys";
import type { Token } from "../../terminal/tokens";
import type { AgentInput } from "../agent";
import type { CopilotKeyboard } from "./keyboard";
import type { CopilotScreen } from "./screen";
import type { ScreenLink } from "./screen-link";
import { slashGoalLine, wholeDraft } from "./slash-goal";
import type { Typing } from "./typing";

/** Copilot interrupts on two presses of Esc this close together. */
const DOUBLE_ESCAPE_MS = 600;

export class CopilotInput implements AgentInput {
  #escapeAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly screen: CopilotScreen,
    private readonly typing: Typing,
    private readonly keyboard: CopilotKeyboard,
    private readonly link: Pick<ScreenLink, "hasDraft">,
  ) {}

  pass(token: Token): void {
    this.keyboard.pass(token);
  }

  takeGoalCommand(key: Key): string | undefined {
    const { screen, typing, keyboard } = this;
    const { state, draft } = screen.now;
    if (keyboard.isHeld || state === "dialog" || state === "shell") return undefined;
    // A completion or the history can also put the command in the box, and then only the screen shows it.
    const typed = typing.text ?? (typing.unechoed ? null : wholeDraft(draft));
    const line = typed === null ? undefined : slashGoalLine(typed, key);
    if (typed === null || line === undefined) return undefined;
    if (typed !== "") keyboard.write(eraseSequence(typed));
    typing.cleared();
    return line;
  }

  interrupts({ name }: Key): boolean {
    // In Vim's insert mode, Esc and Ctrl+C only leave that mode.
    if (this.screen.vim === "insert" && this.screen.showsPrompt) return false;
    if (name === "ctrl+c") return true;
    const isSecond = name === "escape" && Date.now() - this.#escapeAt < DOUBLE_ESCAPE_MS;
    // While a menu or a draft is on screen, Esc closes or clears that and does not count.
    const isFirst = name === "escape" && this.screen.showsPrompt && !this.link.hasDraft;
    this.#escapeAt = isFirst ? Date.now() : Number.NEGATIVE_INFINITY;
    return isSecond;
  }
}
