import { readScreen, type Screen, type ScreenState } from "../agent/copilot/screen-state";

const BLANK: ScreenState = { state: "unknown", draft: "", mode: null };

/** What Copilot's screen shows, and a way to wait on it. */
export class CopilotScreen {
  /** Whether this Copilot has got as far as its prompt. */
  started = false;
  #now: ScreenState = BLANK;
  readonly #listeners = new Set<() => void>();

  get now(): ScreenState {
    return this.#now;
  }

  /** Whether a typed key would go into the input box. */
  get showsPrompt(): boolean {
    return this.#now.state === "idle" || this.#now.state === "busy";
  }

  /** Null when Copilot has gone. */
  update(screen: Screen | null): void {
    const next = screen === null ? BLANK : readScreen(screen);
    if (JSON.stringify(next) === JSON.stringify(this.#now)) return;
    this.#now = next;
    this.started ||= this.showsPrompt;
    for (const listener of [...this.#listeners]) listener();
  }

  /** Returns the function that ends the listening. */
  onChange(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Resolves with whether `condition` came to hold before `ms` passed or `signal` aborted. */
  until(condition: () => boolean, ms: number, signal?: AbortSignal): Promise<boolean> {
    if (condition() || signal?.aborted) return Promise.resolve(condition());
    return new Promise((resolve) => {
      const settle = (): void => {
        clearTimeout(timer);
        stopListening();
        signal?.removeEventListener("abort", settle);
        resolve(condition());
      };
      const timer = setTimeout(settle, ms).unref();
      const stopListening = this.onChange(() => condition() && settle());
      signal?.addEventListener("abort", settle);
    });
  }
}
