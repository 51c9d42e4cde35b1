import { actionFor, type Bindings } from "../config/keys";
import type { Panes } from "../panes/panes";
import type { Compositor } from "../terminal/compositor";
import type { Key } from "../terminal/keys";
import type { Mouse } from "../terminal/mouse";
import type { Token } from "../terminal/tokens";
import type { AgentInput } from "./agent";
import type { Chord } from "./goals/current-goal";

interface Parts {
  bindings: Bindings;
  panes: Panes;
  compositor: Pick<Compositor, "suspend" | "sendToChild">;
  input: AgentInput;
  chord: Chord;
  panesTakeMouse: boolean;
  onKey(key: Key): void;
  onFocus(focused: boolean): void;
  onInterrupt(): void;
}

/** Sends each key and click to the prefix key's actions, to the panes or to the agent. */
export class InputRouter {
  #followsPrefix = false;
  #openedByReplay = false;
  /** A drag goes to whichever side got the press that began it. */
  #pressedInPanes = false;

  constructor(private readonly parts: Parts) {}

  route(token: Token): void {
    const { bindings, panes, compositor, input, onKey, onFocus } = this.parts;
    if (token.type === "mouse") this.#routeMouse(token, token.mouse);
    else if (token.type === "focus") onFocus(token.focused);
    else if (token.type !== "key" && token.type !== "paste") {
      if (!panes.hasKeyboard) input.pass(token);
    } else {
      onKey(token.key);
      if (this.#followsPrefix) this.#runAction(token, token.key);
      else if (token.key.name === bindings.prefix) this.#expectAction(true);
      else if (token.key.name === "ctrl+z" && process.platform !== "win32") compositor.suspend();
      else if (panes.hasKeyboard) panes.press(token.key);
      else this.#toAgent(token, token.key);
    }
  }

  /** Routes a key that was held back. It goes to the agent, unless an earlier one has opened the command line. */
  replay(token: Token): void {
    const { panes } = this.parts;
    if (token.type !== "key" && token.type !== "paste") return;
    if (this.#openedByReplay && panes.hasKeyboard) panes.press(token.key);
    else if (this.#toAgent(token, token.key) === "command line") {
      this.#openedByReplay = true;
      queueMicrotask(() => {
        this.#openedByReplay = false;
      });
    }
  }

  #runAction(token: Token, { name }: Key): void {
    const { bindings, panes, input, chord } = this.parts;
    const action = actionFor(bindings.actions, name);
    this.#expectAction(false);
    if (name === bindings.prefix) input.pass(token);
    else if (action !== undefined) panes.run(action);
    else if (name === "ctrl+c" || name === "paste") this.route(token);
    else if (name !== "escape") panes.notice(`No action is on ${name}. ${chord("help")} lists the keys.`);
  }

  #expectAction(expects: boolean): void {
    this.#followsPrefix = expects;
    this.parts.panes.setArmed(expects);
  }

  #toAgent(token: Token, key: Key): "command line" | "agent" {
    const { bindings, panes, input, onInterrupt } = this.parts;
    const line = input.takeGoalCommand(key);
    if (line !== undefined) {
      void panes.commandLine(line);
      if (key.name === "enter" && line !== "") panes.press({ name: bindings.forms.submit[0] ?? "", text: "" });
      return "command line";
    }
    const interrupts = input.interrupts(key);
    input.pass(token);
    if (interrupts) onInterrupt();
    return "agent";
  }

  #routeMouse(token: Token, { action, button, x, y }: Mouse): void {
    const { panes, compositor, panesTakeMouse } = this.parts;
    if (action === "press") this.#pressedInPanes = panes.contains(x, y);
    const isOurs = action === "drag" || action === "release" ? this.#pressedInPanes : panes.contains(x, y);
    if (!isOurs || !panesTakeMouse) compositor.sendToChild(token);
    else if (action === "wheel-up" || action === "wheel-down" || action === "release")
      panes.mouse({ kind: action, x, y });
    else if ((action === "press" || action === "drag") && button === "left") panes.mouse({ kind: action, x, y });
  }
}
