import { InputDecoder } from "./input-decoder";
import type { Token } from "./tokens";

/** Turns a terminal's input into tokens. The start of a sequence counts as keys if the rest does not come in time. */
export class TokenReader {
  readonly #decoder = new InputDecoder();
  #timer: NodeJS.Timeout | undefined;
  #immediate: NodeJS.Immediate | undefined;

  constructor(private readonly onTokens: (tokens: Token[]) => void) {}

  push(bytes: Buffer): void {
    this.#deliver(this.#decoder.push(bytes));
  }

  stop(): void {
    clearTimeout(this.#timer);
    clearImmediate(this.#immediate);
  }

  #deliver(tokens: Token[]): void {
    this.stop();
    const { waitMs } = this.#decoder;
    if (waitMs !== undefined) {
      // After a busy spell timers run before reads, so one more turn lets the rest of a sequence in.
      this.#timer = setTimeout(() => {
        this.#immediate = setImmediate(() => this.#deliver(this.#decoder.flush()));
      }, waitMs);
    }
    if (tokens.length > 0) this.onTokens(tokens);
  }
}
