import type { Engine } from "../engine/engine";

/** Workers reserve each of the parent goal's passes in advance, so that two cannot both take the last one. */
export class SharedPasses {
  readonly #parent: Engine;
  readonly #reserved = new Set<string>();

  constructor(parent: Engine) {
    this.#parent = parent;
  }

  /** Returns false if no pass is left. */
  reserve(name: string): boolean {
    const { progress, settings } = this.#parent.goal;
    this.#reserved.delete(name);
    if (progress.passes + this.#reserved.size >= settings.maxPasses) return false;
    this.#reserved.add(name);
    return true;
  }

  /** Records the pass in the parent goal, and returns its number there. */
  begin(name: string): number {
    this.#reserved.delete(name);
    this.#parent.workers.countPass(name);
    return this.#parent.goal.progress.passes;
  }

  release(name: string): void {
    this.#reserved.delete(name);
  }
}
