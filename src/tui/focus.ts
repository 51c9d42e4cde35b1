import type { Token } from "../terminal/tokens";
import type { Shell } from "./shell";

const FOCUS_IN: Token = { type: "focus", focused: true, raw: Buffer.from("\x1b[I") };
const FOCUS_OUT: Token = { type: "focus", focused: false, raw: Buffer.from("\x1b[O") };

/**
 * Passes the window's focus on to Copilot, except while a goal needs its screen. Unfocused, Copilot hides its cursor,
 * and its prompt can no longer be told from one that a dialog or the sidebar has taken the keyboard from.
 */
export class Focus {
  readonly #shell: Shell;
  #isFocused = true;
  #told = true;

  constructor(shell: Shell) {
    this.#shell = shell;
    shell.host.on("change", () => this.#tell());
    shell.screen.onChange(() => this.#tell());
  }

  set(focused: boolean): void {
    this.#isFocused = focused;
    this.#tell();
  }

  get #needsScreen(): boolean {
    const { host, screen } = this.#shell;
    if (!screen.started || host.engine?.goal.status === "active") return true;
    // The turn that outlives a goal may still have to be interrupted.
    return host.engine !== null && this.#told && screen.now.state !== "idle";
  }

  #tell(): void {
    const focused = this.#isFocused || this.#needsScreen;
    if (focused === this.#told) return;
    this.#told = focused;
    this.#shell.stage.sendToChild(focused ? FOCUS_IN : FOCUS_OUT);
  }
}
