import type { Panes } from "../../panes/panes";
import { distanceFrom } from "../../store/paths";
import type { Terminal } from "../../terminal/terminal";
import type { CurrentGoal } from "../goals/current-goal";
import { keptShells, type ShellState } from "./records";

interface Parts {
  terminal: Pick<Terminal, "isAttached" | "detach">;
  current: Pick<CurrentGoal, "shown" | "open">;
  panes: Pick<Panes, "notice">;
  root: string;
  idleTimeout: number;
  isAgentBusy(): boolean;
  onState?(state: ShellState): void;
}

/** What the app does about being kept running. In a shell that is not kept, the terminal is always attached. */
export class Keeping {
  /** Resolves when the shell has had no terminal, no open goal and no running turn for the idle timeout. */
  readonly idle: Promise<void>;
  #onIdle = (): void => {};
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly parts: Parts) {
    this.idle = new Promise((resolve) => {
      this.#onIdle = resolve;
    });
  }

  detach(): void {
    const { terminal, panes } = this.parts;
    if (terminal.detach) terminal.detach();
    else
      panes.notice("This shell ends with its terminal. To leave it running, quit and add --keep-running --continue.");
  }

  /** Call it when the terminal, the goal or the agent's screen has changed. */
  update(): void {
    const { terminal, current, root, idleTimeout, isAgentBusy, onState } = this.parts;
    if (terminal.isAttached || current.open !== null || isAgentBusy()) {
      clearTimeout(this.#timer);
      this.#timer = undefined;
    } else this.#timer ??= setTimeout(this.#onIdle, idleTimeout).unref();
    const goal = current.shown?.goal;
    onState?.({
      cwd: goal?.cwd ?? root,
      attached: terminal.isAttached,
      goal: goal === undefined ? null : { id: goal.id, status: goal.status, objective: goal.objective },
    });
  }

  /** A person who closed the window may not know that their earlier shell, and its goal, are still running. */
  mentionDetachedShell(env: NodeJS.ProcessEnv): void {
    const distance = distanceFrom(this.parts.root);
    if (
      keptShells(env).some(({ pid, cwd, attached }) => pid !== process.pid && !attached && distance(cwd) !== undefined)
    ) {
      this.parts.panes.notice("An earlier shell is still running here. `goalctl attach` brings it back.");
    }
  }
}
