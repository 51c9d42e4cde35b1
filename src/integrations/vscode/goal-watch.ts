import { EventEmitter } from "node:events";
import { join } from "node:path";
import type { Reply } from "../../engine/requests";
import { messageOf } from "../../goal/errors";
import type { GoalView } from "../../goal/view";
import { askHost } from "../../runner/socket/client";
import { fileStamp } from "../../store/files";
import { goalDir, goalsDir, stateHome } from "../../store/home";
import { JOURNAL_FILE } from "../../store/journal-format";
import { type Owner, ownerOf } from "../../store/owner";
import { callGoal } from "../requests/goal-service";

export interface WatchedGoal {
  goal: GoalView | null;
  /** This is true while goal-shell or `goalctl run` is running the goal. */
  hosted: boolean;
  /** This says why no goal can be shown, as when several are open. */
  error: string | null;
}

const NOTHING: WatchedGoal = { goal: null, hosted: false, error: null };
/** Live state, such as the running check, is in no file that could be watched, so it is polled. */
const POLL_MS = 1000;
/**
 * Every so many polls all goals are searched, since resuming another goal changes none of the files that a poll checks.
 */
const POLLS_PER_SEARCH = 15;

/** Follows a folder's goal, whoever changes it. It only reads, and starts no program of the project's. */
export class GoalWatch extends EventEmitter<{ change: [now: WatchedGoal, before: WatchedGoal] }> {
  current: WatchedGoal = NOTHING;
  readonly #env: NodeJS.ProcessEnv;
  readonly #timer: NodeJS.Timeout;
  #place: { cwd?: string; id?: string } = {};
  #stamp = "";
  #polls = 0;
  #readsBegun = 0;
  #polling = false;

  constructor(env: NodeJS.ProcessEnv, pollMs: number = POLL_MS) {
    super();
    this.#env = env;
    this.#timer = setInterval(() => void this.#poll(), pollMs);
  }

  get cwd(): string | undefined {
    return this.#place.cwd;
  }

  /** With no `id`, follows the goal that `goalctl status` would show in `cwd`. */
  follow(cwd: string | undefined, id?: string): Promise<WatchedGoal> {
    this.#place = { cwd, id };
    return this.refresh();
  }

  refresh(): Promise<WatchedGoal> {
    return this.#read(undefined);
  }

  dispose(): void {
    clearInterval(this.#timer);
    this.removeAllListeners();
  }

  async #poll(): Promise<void> {
    if (this.#polling) return;
    this.#polling = true;
    try {
      const owner = this.#ownerOf(this.current.goal);
      if (++this.#polls % POLLS_PER_SEARCH === 0) await this.refresh();
      else if (owner !== undefined && !this.current.goal?.closedAt) await this.#read(owner);
      else if (this.current.hosted || this.#stampNow() !== this.#stamp) await this.refresh();
    } finally {
      this.#polling = false;
    }
  }

  async #read(owner: Owner | undefined): Promise<WatchedGoal> {
    const read = ++this.#readsBegun;
    const stamp = this.#stampNow();
    const reply = await this.#ask(owner).catch((error: unknown): Reply => ({ ok: false, error: messageOf(error) }));
    const goal = reply.ok ? reply.goal : null;
    const now = { goal, hosted: this.#ownerOf(goal) !== undefined, error: reply.ok ? null : reply.error };
    // A process that is exiting does not answer, and the next poll reads the journal instead.
    const hostLeft = !reply.ok && this.current.hosted && this.#ownerOf(this.current.goal) === undefined;
    if (read !== this.#readsBegun || hostLeft || (owner !== undefined && !reply.ok)) return now;

    const before = this.current;
    [this.current, this.#stamp] = [now, stamp];
    // A countdown must be redrawn even though the goal has not changed.
    if (goal?.waiting?.until || JSON.stringify(now) !== JSON.stringify(before)) this.emit("change", now, before);
    return now;
  }

  /** Asks the process that runs the goal, if there is one, which saves reading the whole journal every second. */
  async #ask(owner: Owner | undefined): Promise<Reply> {
    const { cwd, id } = this.#place;
    const request = { verb: "status", actor: "person", via: "command" } as const;
    if (cwd === undefined) return { ok: true, text: "", goal: null, action: request.verb };
    if (owner !== undefined) return askHost(owner.socket, { ...request, goalId: this.current.goal?.id });
    return callGoal({ ...request, cwd, id, env: this.#env });
  }

  #ownerOf(goal: GoalView | null): Owner | undefined {
    return goal === null ? undefined : ownerOf(goalDir(stateHome(this.#env), goal.id));
  }

  #stampNow(): string {
    const home = stateHome(this.#env);
    const { goal } = this.current;
    return `${fileStamp(goalsDir(home))} ${goal && fileStamp(join(goalDir(home, goal.id), JOURNAL_FILE))}`;
  }
}
