import { approvesTools, lastError, readScreen, type Screen, type ScreenState } from "../../agent/copilot/screen-state";
import type { AgentScreen } from "../agent";

/** How long Copilot gets to show the effect of our keys. Giving up early would mix the person's keys with ours. */
export const SHOW_MS = 20_000;
const BLANK: ScreenState = { state: "unknown", draft: "", mode: null };

export class CopilotScreen implements AgentScreen {
  started = false;
  /** The last known Vim mode is kept, because a narrow footer can hide it while Copilot is busy. */
  vim: ScreenState["vim"];
  #now: ScreenState = BLANK;
  #shown: Screen | null = null;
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

  get approvesTools(): boolean {
    return this.#shown !== null && approvesTools(this.#shown);
  }

  get lastError(): string | undefined {
    return this.#shown === null ? undefined : lastError(this.#shown);
  }

  /** Pass null when Copilot has ended. */
  update(screen: Screen | null): void {
    this.#shown = screen;
    const next = screen === null ? BLANK : readScreen(screen);
    if (JSON.stringify(next) === JSON.stringify(this.#now)) return;
    this.#now = next;
    this.vim = next.state === "idle" || screen === null ? next.vim : (next.vim ?? this.vim);
    this.started ||= this.showsPrompt;
    for (const listener of [...this.#listeners]) listener();
  }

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
