import { INTERRUPT } from "../agent/copilot/prompt-input";
import type { Stage } from "../terminal/stage";
import type { Token } from "../terminal/tokens";
import type { Typing } from "./typing";

/** Two presses of Ctrl+C within 2 s quit Copilot. */
const BETWEEN_INTERRUPTS_MS = 2500;

/** Copilot's one keyboard, shared between the person and the loop. */
export class CopilotKeyboard {
  /** Gets each key that was held back, in order, once the loop is done typing. */
  replay: (token: Token) => void = (token) => this.pass(token);
  readonly #stage: Pick<Stage, "sendToChild" | "writeToChild">;
  readonly #typing: Typing;
  #held: Token[] = [];
  #holders = 0;
  #ourInterruptAt = Number.NEGATIVE_INFINITY;
  #anyInterruptAt = Number.NEGATIVE_INFINITY;

  constructor(stage: Pick<Stage, "sendToChild" | "writeToChild">, typing: Typing) {
    this.#stage = stage;
    this.#typing = typing;
  }

  get isHeld(): boolean {
    return this.#holders > 0;
  }

  get mayInterrupt(): boolean {
    return Date.now() - this.#anyInterruptAt >= BETWEEN_INTERRUPTS_MS;
  }

  /** The person's input. Their Ctrl+C and Esc are never held. */
  pass(token: Token): void {
    const key = token.type === "key" || token.type === "paste" ? token.key : undefined;
    if (key?.name === "ctrl+c") {
      if (Date.now() - this.#ourInterruptAt < BETWEEN_INTERRUPTS_MS) return;
      this.#anyInterruptAt = Date.now();
    } else if (this.isHeld && key !== undefined && key.name !== "escape") {
      this.#held.push(token);
      return;
    }
    if (key !== undefined) this.#typing.note(key);
    this.#stage.sendToChild(token);
  }

  /** Our own keys. */
  write(input: string): void {
    this.#stage.writeToChild(input);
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
