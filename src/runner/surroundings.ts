import type { Claim } from "../store/owner";

/** What an engine needs to know of the process that it runs in. */
export interface Surroundings {
  env: NodeJS.ProcessEnv;
  /** The person's own flags for Copilot. */
  copilotArgs: readonly string[];
  children: Children;
}

/** The Copilot processes that we started. They are noted with the goal, so that a later run can end them if we die. */
export class Children {
  readonly #pids = new Set<number>();
  #claim: Claim | undefined;

  add({ pid, done }: { pid: number | undefined; done: Promise<unknown> }): void {
    if (pid === undefined) return;
    this.#pids.add(pid);
    this.#claim?.recordChild(pid);
    void done.then(() => {
      this.#pids.delete(pid);
      this.#claim?.forgetChild(pid);
    });
  }

  noteWith(claim: Claim | undefined): void {
    for (const pid of this.#pids) {
      this.#claim?.forgetChild(pid);
      claim?.recordChild(pid);
    }
    this.#claim = claim;
  }
}
