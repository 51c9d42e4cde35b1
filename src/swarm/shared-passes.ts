import type { Engine } from "../engine/engine";

/** The parent's passes, which a worker books ahead, so that two never both take the last one. */
export class SharedPasses {
  readonly #parent: Engine;
  readonly #booked = new Set<string>();

  constructor(parent: Engine) {
    this.#parent = parent;
  }

  /** Whether the worker may have another pass. */
  book(name: string): boolean {
    const { progress, settings } = this.#parent.goal;
    this.#booked.delete(name);
    if (progress.passes + this.#booked.size >= settings.maxPasses) return false;
    this.#booked.add(name);
    return true;
  }

  /** Returns the pass's number in the parent. */
  begin(name: string): number {
    this.#booked.delete(name);
    this.#parent.record.append({ type: "pass-started", worker: name });
    return this.#parent.goal.progress.passes;
  }

  release(name: string): void {
    this.#booked.delete(name);
  }
}
