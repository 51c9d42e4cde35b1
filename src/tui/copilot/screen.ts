import { readScreen, type Screen, type ScreenState } from "../../agent/copilot/screen-state";
import type { AgentScreen } from "../agent";

const BLANK: ScreenState = { state: "unknown", draft: "", mode: null };

/** Keeps track of what Copilot's screen shows. */
export class CopilotScreen implements AgentScreen {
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

  get showsEmptyPrompt(): boolean {
    return this.showsPrompt && this.#now.draft === "";
  }

  /** Pass null when Copilot has ended. */
  update(screen: Screen | null): void {
    const next = screen === null ? BLANK : readScreen(screen);
    if (JSON.stringify(next) === JSON.stringify(this.#now)) return;
    this.#now = next;
    this.started ||= this.showsPrompt;
    for (const listener of [...this.#listeners]) listener();
  }

  /** Returns a function that removes the listener. */
  onChange(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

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
