import { existsSync, rmSync, writeFileSync } from "node:fs";
import type { Launch } from "../../agent/port";
import { keepAwake } from "../../process/keep-awake";

/** What holds only while a goal is active: the machine stays awake, and the agent reports its tool calls. */
export class ActiveState {
  readonly #launch: Launch;
  readonly #env: NodeJS.ProcessEnv;
  readonly #warn: (warning: string) => void;
  #reportsCalls = false;
  #letSleep: (() => void) | null = null;

  constructor(launch: Launch, env: NodeJS.ProcessEnv, warn: (warning: string) => void) {
    this.#launch = launch;
    this.#env = env;
    this.#warn = warn;
  }

  /** `inThisAgent` is false while workers have the goal. */
  set(active: boolean, inThisAgent: boolean): void {
    if (!active) this.#letSleep?.();
    this.#letSleep = active ? (this.#letSleep ?? keepAwake(this.#env, this.#warn)) : null;
    if (inThisAgent === this.#reportsCalls) return;
    this.#reportsCalls = inThisAgent;
    if (inThisAgent) this.restoreFlag();
    else rmSync(this.#launch.activeFlag, { force: true });
  }

  /** Writes the file that makes the agent report its calls, which a cleaner of the temporary folder may have removed. */
  restoreFlag(): void {
    if (!this.#reportsCalls || existsSync(this.#launch.activeFlag)) return;
    this.#launch.restore();
    writeFileSync(this.#launch.activeFlag, "");
  }
}
