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

export interface Sight {
  goal: GoalView | null;
  /** goal-shell or `goalctl run` is running it. */
  hosted: boolean;
  /** Why no goal can be shown, as when several are open. */
  error: string | null;
}

const NOTHING: Sight = { goal: null, hosted: false, error: null };
/** A host's live state, such as the running check, is in no file that could be watched. */
const POLL_MS = 1000;
/** Resuming another of the folder's goals changes none of the files that each poll looks at. */
const POLLS_PER_SEARCH = 15;

/** Follows a folder's goal, whoever changes it. It only reads, and starts no program of the project's. */
export class GoalWatch extends EventEmitter<{ change: [now: Sight, before: Sight] }> {
  sight: Sight = NOTHING;
  readonly #env: NodeJS.ProcessEnv;
  readonly #timer: NodeJS.Timeout;
  #place: { cwd?: string; id?: string } = {};
  #stamp = "";
  #polls = 0;
  #looksBegun = 0;
  #polling = false;

  constructor(env: NodeJS.ProcessEnv, pollMs: number = POLL_MS) {
    super();
    this.#env = env;
    this.#timer = setInterval(() => void this.#poll(), pollMs);
  }

  get cwd(): string | undefined {
    return this.#place.cwd;
  }

  /** With no `id`, the goal that `goalctl status` would show in `cwd`. */
  follow(cwd: string | undefined, id?: string): Promise<Sight> {
    this.#place = { cwd, id };
    return this.refresh();
  }

  refresh(): Promise<Sight> {
    return this.#look(undefined);
  }

  dispose(): void {
    clearInterval(this.#timer);
    this.removeAllListeners();
  }

  async #poll(): Promise<void> {
    if (this.#polling) return;
    this.#polling = true;
    try {
      const owner = this.#ownerOf(this.sight.goal);
      if (++this.#polls % POLLS_PER_SEARCH === 0) await this.refresh();
      else if (owner !== undefined && !this.sight.goal?.closedAt) await this.#look(owner);
      else if (this.sight.hosted || this.#stampNow() !== this.#stamp) await this.refresh();
    } finally {
      this.#polling = false;
    }
  }

  async #look(owner: Owner | undefined): Promise<Sight> {
    const look = ++this.#looksBegun;
    const stamp = this.#stampNow();
    const reply = await this.#ask(owner).catch((error: unknown): Reply => ({ ok: false, error: messageOf(error) }));
    const goal = reply.ok ? reply.goal : null;
    const now = { goal, hosted: this.#ownerOf(goal) !== undefined, error: reply.ok ? null : reply.error };
    // A host that is just leaving does not answer, and the next look finds the journal.
    const hostLeft = !reply.ok && this.sight.hosted && this.#ownerOf(this.sight.goal) === undefined;
    if (look !== this.#looksBegun || hostLeft || (owner !== undefined && !reply.ok)) return now;

    const before = this.sight;
    [this.sight, this.#stamp] = [now, stamp];
    // A countdown moves although nothing in the goal does.
    if (goal?.waiting?.until || JSON.stringify(now) !== JSON.stringify(before)) this.emit("change", now, before);
    return now;
  }

  /** Asking the host spares reading the whole journal every second. */
  async #ask(owner: Owner | undefined): Promise<Reply> {
    const { cwd, id } = this.#place;
    const request = { verb: "status", actor: "person", via: "command" } as const;
    if (cwd === undefined) return { ok: true, text: "", goal: null, action: request.verb };
    if (owner !== undefined) return askHost(owner.socket, { ...request, goalId: this.sight.goal?.id });
    return callGoal({ ...request, cwd, id, env: this.#env });
  }

  #ownerOf(goal: GoalView | null): Owner | undefined {
    return goal === null ? undefined : ownerOf(goalDir(stateHome(this.#env), goal.id));
  }

  #stampNow(): string {
    const home = stateHome(this.#env);
    const { goal } = this.sight;
    return `${fileStamp(goalsDir(home))} ${goal && fileStamp(join(goalDir(home, goal.id), JOURNAL_FILE))}`;
  }
}
