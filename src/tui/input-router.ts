import { eraseSequence } from "../agent/copilot/prompt-input";
import { actionFor, type Bindings } from "../config/keys";
import type { Key } from "../terminal/keys";
import type { Mouse } from "../terminal/mouse";
import type { Token } from "../terminal/tokens";
import { Focus } from "./focus";
import type { Shell } from "./shell";
import { slashGoalLine, wholeDraft } from "./slash-goal";

/** Copilot interrupts on two presses of Esc this close together. */
const DOUBLE_ESCAPE_MS = 600;
const INTERRUPTED = "Paused: you interrupted Copilot.";

/** Decides whose each key and click is: the prefix's, the panes' or Copilot's. */
export class InputRouter {
  readonly #shell: Shell;
  readonly #bindings: Bindings;
  readonly #focus: Focus;
  #armed = false;
  #openedByReplay = false;
  #escapeAt = Number.NEGATIVE_INFINITY;
  /** A drag belongs to whoever got its press. */
  #pressedInPanes = false;

  constructor(shell: Shell) {
    this.#shell = shell;
    this.#focus = new Focus(shell);
    this.#bindings = shell.setup.bindings;
  }

  route(token: Token): void {
    const { panes, stage, keyboard, offers } = this.#shell;
    if (token.type === "mouse") this.#routeMouse(token, token.mouse);
    else if (token.type === "focus") this.#focus.set(token.focused);
    else if (token.type !== "key" && token.type !== "paste") {
      if (!panes.hasKeyboard) keyboard.pass(token);
    } else {
      offers.noteKey(token.key);
      if (this.#armed) this.#followPrefix(token, token.key);
      else if (token.key.name === this.#bindings.prefix) this.#arm(true);
      else if (token.key.name === "ctrl+z" && process.platform !== "win32") stage.suspend();
      else if (panes.hasKeyboard) panes.press(token.key);
      else this.#toCopilot(token, token.key);
    }
  }

  /** A key that was held back. It was meant for Copilot, unless an earlier one has opened the command line. */
  replay(token: Token): void {
    if (token.type !== "key" && token.type !== "paste") return;
    if (this.#openedByReplay && this.#shell.panes.hasKeyboard) this.#shell.panes.press(token.key);
    else if (this.#toCopilot(token, token.key) === "command line") {
      this.#openedByReplay = true;
      queueMicrotask(() => {
        this.#openedByReplay = false;
      });
    }
  }

  #followPrefix(token: Token, { name }: Key): void {
    const { panes, keyboard } = this.#shell;
    const action = actionFor(this.#bindings.actions, name);
    this.#arm(false);
    if (name === this.#bindings.prefix) keyboard.pass(token);
    else if (action !== undefined) panes.run(action);
    else if (name === "ctrl+c" || name === "paste") this.route(token);
    else if (name !== "escape") panes.notice(`No action is on ${name}. ${this.#shell.chord("help")} lists the keys.`);
  }

  #arm(armed: boolean): void {
    this.#armed = armed;
    this.#shell.panes.setArmed(armed);
  }

  #toCopilot(token: Token, key: Key): "command line" | "copilot" {
    if (this.#opensCommandLine(key)) return "command line";
    const interrupts = key.name === "ctrl+c" || this.#isSecondEscape(key);
    this.#shell.keyboard.pass(token);
    // While checks or a countdown run there is no turn to abort, so the transcript would never tell.
    const { engine } = this.#shell.host;
    if (interrupts && engine?.goal.status === "active" && !engine.goal.delegated)
      this.#shell.attempt(() => engine.person.pause(INTERRUPTED));
    return "copilot";
  }

  /** With a menu or a draft on show, Esc is about that. */
  #isSecondEscape({ name }: Key): boolean {
    const { screen, link } = this.#shell;
    const isSecond = name === "escape" && Date.now() - this.#escapeAt < DOUBLE_ESCAPE_MS;
    const isFirst = name === "escape" && screen.showsPrompt && !link.read().draft;
    this.#escapeAt = isFirst ? Date.now() : Number.NEGATIVE_INFINITY;
    return isSecond;
  }

  #opensCommandLine(key: Key): boolean {
    const { screen, typing, keyboard, panes } = this.#shell;
    const { state, draft } = screen.now;
    if (keyboard.isHeld || state === "dialog" || state === "shell") return false;
    // A completion or the history can put the command there too.
    const typed = typing.text ?? (typing.unechoed ? null : wholeDraft(draft));
    const line = typed === null ? undefined : slashGoalLine(typed, key);
    if (typed === null || line === undefined) return false;
    if (typed !== "") keyboard.write(eraseSequence(typed));
    typing.cleared();
    void panes.commandLine(line);
    if (key.name === "enter" && line !== "") panes.press({ name: this.#bindings.forms.submit[0] ?? "", text: "" });
    return true;
  }

  #routeMouse(token: Token, { action, button, x, y }: Mouse): void {
    const { panes, stage } = this.#shell;
    if (action === "press") this.#pressedInPanes = panes.contains(x, y);
    const isOurs = action === "drag" || action === "release" ? this.#pressedInPanes : panes.contains(x, y);
    if (!isOurs || this.#shell.speaks) stage.sendToChild(token);
    else if (action === "wheel-up" || action === "wheel-down" || action === "release")
      panes.mouse({ kind: action, x, y });
    else if ((action === "press" || action === "drag") && button === "left") panes.mouse({ kind: action, x, y });
  }
}
