import { INTERRUPT } from "../../agent/copilot/prompt-input";
import type { Compositor } from "../../terminal/compositor";
import type { Token } from "../../terminal/tokens";
import type { Typing } from "./typing";

export type ChildInput = Pick<Compositor, "sendToChild" | "writeToChild">;

/** Two presses of Ctrl+C within 2 s quit Copilot. */
const BETWEEN_INTERRUPTS_MS = 2500;

/** Shares Copilot's keyboard between the person and the loop. */
export class CopilotKeyboard {
  /** Gets each key that was held back, in order, once the loop is done typing. */
  replay: (token: Token) => void = (token) => this.pass(token);
  #held: Token[] = [];
  #holders = 0;
  #ourInterruptAt = Number.NEGATIVE_INFINITY;
  #anyInterruptAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly child: ChildInput,
    private readonly typing: Typing,
  ) {}

  get isHeld(): boolean {
    return this.#holders > 0;
  }

  get mayInterrupt(): boolean {
    return Date.now() - this.#anyInterruptAt >= BETWEEN_INTERRUPTS_MS;
  }

  /** Sends the person's input. Their Ctrl+C and Esc are never held back. */
  pass(token: Token): void {
    const key = token.type === "key" || token.type === "paste" ? token.key : undefined;
    if (key?.name === "ctrl+c") {
      if (Date.now() - this.#ourInterruptAt < BETWEEN_INTERRUPTS_MS) return;
      this.#anyInterruptAt = Date.now();
    } else if (this.isHeld && key !== undefined && key.name !== "escape") {
      this.#held.push(token);
      return;
    }
    if (key !== undefined) this.typing.note(key);
    this.child.sendToChild(token);
  }

  write(input: string): void {
    this.child.writeToChild(input);
  }

  interrupt(): void {
    this.#ourInterruptAt = Date.now();
    this.#anyInterruptAt = Date.now();
    this.write(INTERRUPT);
  }

  /** Keeps the person's keys back while `work` runs, so that they never mix with ours. */
  async holding(work: () => Promise<unknown>): Promise<void> {
    this.#holders += 1;
    try {
      await work();
    } finally {
      this.#holders -= 1;
      if (!this.isHeld) for (const token of this.#held.splice(0)) this.replay(token);
    }
  }
}
