/** Somewhere to note process ids that outlasts this process. */
interface ChildRegister {
  recordChild(pid: number): void;
  forgetChild(pid: number): void;
}

/** The agent processes that we started. They are noted with the goal, so that a later run can end them if we die. */
export class Children {
  readonly #pids = new Set<number>();
  #register: ChildRegister | undefined;

  add({ pid, done }: { pid: number | undefined; done: Promise<unknown> }): void {
    if (pid === undefined) return;
    this.#pids.add(pid);
    this.#register?.recordChild(pid);
    void done.then(() => {
      this.#pids.delete(pid);
      this.#register?.forgetChild(pid);
    });
  }

  noteWith(register: ChildRegister | undefined): void {
    for (const pid of this.#pids) {
      this.#register?.forgetChild(pid);
      register?.recordChild(pid);
    }
    this.#register = register;
  }
}
