import type { Goal } from "../../goal/goal";
import type { Token } from "../../terminal/tokens";
import type { ChildInput } from "./keyboard";
import type { CopilotScreen } from "./screen";

const FOCUS_IN: Token = { type: "focus", focused: true, raw: Buffer.from("\x1b[I") };
const FOCUS_OUT: Token = { type: "focus", focused: false, raw: Buffer.from("\x1b[O") };

/**
 * Passes the window's focus on to Copilot, except while a goal needs to read its screen. Without focus Copilot hides
 * its cursor, and the cursor is the only sign that the input box has the keyboard.
 */
export class Focus {
  #isFocused = true;
  #sentFocused = true;

  constructor(
    private readonly screen: CopilotScreen,
    private readonly child: ChildInput,
    private readonly goalStatus: () => Goal["status"] | undefined,
  ) {
    screen.onChange(() => this.update());
  }

  set(focused: boolean): void {
    this.#isFocused = focused;
    this.update();
  }

  /** Call it when the goal has changed. */
  update(): void {
    const focused = this.#isFocused || this.#needsScreen;
    if (focused === this.#sentFocused) return;
    this.#sentFocused = focused;
    this.child.sendToChild(focused ? FOCUS_IN : FOCUS_OUT);
  }

  get #needsScreen(): boolean {
    const status = this.goalStatus();
    if (!this.screen.started || status === "active") return true;
    // A turn that is still running after its goal has stopped may have to be interrupted.
    return status !== undefined && this.#sentFocused && this.screen.now.state !== "idle";
  }
}
