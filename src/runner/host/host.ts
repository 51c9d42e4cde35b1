import { EventEmitter } from "node:events";
import type { AgentLink } from "../../agent/link";
import type { Agent, HookAnswer, Launch } from "../../agent/port";
import type { Engine } from "../../engine/engine";
import { openGoal } from "../../engine/open-goal";
import { oneOpeningAtATime } from "../../engine/opening-rules";
import { requestSchema } from "../../engine/requests";
import type { Activity, Failure, ToolCall } from "../../goal/activity";
import { type Stop, stopFor } from "../../goal/causes";
import { GoalError } from "../../goal/errors";
import type { GoalDraft } from "../../goal/settings";
import type { Countdown } from "../../policy/next-step";
import { systemClock } from "../../process/clock";
import { stateHome } from "../../store/home";
import type { HostedGoal } from "../loop/hosted-goal";
import { Conversation } from "../session/conversation";
import type { Origin } from "../session/goal-session";
import { ActiveState } from "./active-state";
import { answerHook } from "./hook-answers";
import type { Ownership } from "./ownership";
import { answerRequest } from "./request-answers";
import { Restarts } from "./restarts";
import { serveLaunch } from "./serve-launch";

export interface HostOptions {
  agent: Agent;
  /** Stands in for `agent` while Copilot works on a backlog's item. */
  itemAgent?(): Agent | null;
  launch: Launch;
  link: AgentLink;
  notify?: string | null;
  onTake?(engine: Engine): void;
  /** Works on a delegated goal in place of this Copilot. Resolves once the goal has stopped and all is cleared up. */
  runWorkers?(engine: Engine): Promise<void>;
}

interface HostEvents {
  /** The goal, or what is shown of it, changed. */
  change: [];
  call: [text: string];
  /** Copilot is now in this session. `left` when that paused the goal. */
  session: [sessionId: string, left: boolean];
  activity: [activity: Activity];
}

const NO_TOOLS =
  "The goal tools are missing, so the agent reports in its replies instead. Check that no policy or flag turns off the MCP server `goal`.";

/** Serves one Copilot: its hooks, its tools, its sessions, and the goal that it is held to, if any. */
export class Host extends EventEmitter<HostEvents> {
  /** Resolves when every notification so far has been sent or has failed. */
  notified: Promise<unknown> = Promise.resolve();
  readonly #options: HostOptions;
  readonly #activeState: ActiveState;
  readonly #restarts: Restarts;
  #owned: (Ownership & { hostIn(talk: Conversation): HostedGoal }) | null = null;
  #talk: Conversation | null = null;
  #hosted: HostedGoal | null = null;
  #workers: Promise<void> | null = null;
  #countdown: Countdown | null = null;
  #toolsStarted = false;
  #stopServing: () => void = () => {};
  #stopWatching: () => void = () => {};

  private constructor(options: HostOptions) {
    super();
    this.#options = options;
    this.#restarts = new Restarts(options.launch);
    this.#activeState = new ActiveState(options.launch, options.agent.env, (text) => this.engine?.display.warn(text));
  }

  static async start(options: HostOptions): Promise<Host> {
    const host = new Host(options);
    host.#stopServing = await serveLaunch(
      options.launch,
      (path, body) => host.#route(path, body),
      () => host.#activeState.restoreFlag(),
    );
    return host;
  }

  get #agent(): Agent {
    return this.#options.itemAgent?.() ?? this.#options.agent;
  }

  get engine(): Engine | null {
    return this.#owned?.engine ?? null;
  }

  get sessionId(): string | null {
    return this.#talk?.sessionId ?? null;
  }

  /** Whether the goal chose that session, so that Copilot must be brought to it. */
  get sessionIsOurs(): boolean {
    return this.#talk?.sessionIsOurs ?? false;
  }

  /** Background work keeps the screen busy, and can write, although no turn is open. */
  get agentMayBeWorking(): boolean {
    return this.#options.link.read().state === "busy" || this.#talk?.mayBeWorking === true;
  }

  /** Opens the person's goal, and starts on it as soon as there is a session. */
  async open(draft: GoalDraft, cwd: string, before?: (engine: Engine) => void): Promise<Engine> {
    const { sessionId } = this;
    const home = stateHome(this.#agent.env);
    const { id } = await oneOpeningAtATime(home, () => openGoal(home, { draft, cwd, by: "person", sessionId }));
    return this.take(id, null, before);
  }

  /**
   * Owns a stored goal in place of the present one. An active goal starts after `countdown`; any other waits for
   * `engine.person.resume()`, which also carries it over to the present session.
   */
  async take(id: string, countdown: Countdown | null = null, before?: (engine: Engine) => void): Promise<Engine> {
    // These bring the engine and the proof with them, which a Copilot with no goal starts faster without.
    const [{ ownGoal }, { HostedGoal }, { watchForLongWaits }, { callPerson, onNeedForPerson }] = await Promise.all([
      import("./ownership"),
      import("../loop/hosted-goal"),
      import("../loop/long-wait"),
      import("../call-person"),
    ]);
    await this.letGo(stopFor("other-goal"));
    const { launch, notify } = this.#options;
    const agent = this.#agent;
    const { engine, release } = await ownGoal(id, agent, launch.runtime.socket);
    this.#owned = { engine, release, hostIn: (talk) => new HostedGoal(engine, talk) };
    const { record } = engine;
    this.#options.onTake?.(engine);
    before?.(engine);
    this.#countdown = countdown;
    record.on("change", () => this.#onChange());
    this.#restarts.follow(engine);
    this.#stopWatching = watchForLongWaits(engine, () => this.#talk);
    onNeedForPerson(record, (text) => {
      this.emit("call", text);
      this.notified = Promise.all([this.notified, callPerson(engine, notify ?? null, agent.env)]);
    });
    this.#onChange();
    return engine;
  }

  /** Gives up the present goal, pausing it with `stop` if it is active. */
  async letGo(stop: Stop): Promise<void> {
    const owned = this.#owned;
    if (owned === null) return;
    try {
      await this.#talk?.watch.catchUp();
      owned.engine.stop(stop);
    } finally {
      this.#stopWatching();
      await this.#workers;
      await this.#hosted?.close();
      await owned.engine.evidence.idle();
      this.#hosted = null;
      this.#owned = null;
      owned.engine.record.removeAllListeners();
      owned.release();
      this.#onChange();
    }
  }

  /** Follows Copilot into a session. A goal that was active in another is paused, never carried over unasked. */
  useSession(sessionId: string): void {
    if (sessionId === "" || sessionId === this.sessionId) return;
    const [agent, link] = [this.#agent, this.#options.link];
    const { engine } = this;
    const left = this.#hosted?.active === true;
    if (left) engine?.person.pause("session-changed");
    if (this.#talk !== null) engine?.session.noteActive();
    void this.#hosted?.close();
    this.#hosted = null;
    this.#talk?.close();
    this.#talk = new Conversation(sessionId, { agent, link, clock: systemClock }, (...heard) => this.#hear(...heard));
    this.#onChange();
    this.emit("session", sessionId, left);
  }

  /** The link's state may have changed. */
  wake(): void {
    this.#talk?.watch.wake();
  }

  /**
   * Call this when Copilot's process has ended, before the link says `exited`. Once the transcript has been read,
   * `explain` gives the failure, if the end was one. Resolves with whether the goal needs Copilot started again.
   */
  async copilotEnded(explain: () => Failure | null): Promise<boolean> {
    const talk = this.#talk;
    await talk?.watch.catchUp();
    return this.#restarts.afterEnd(explain(), { talk, engine: this.engine, hosted: this.#hosted });
  }

  /** Resolves when the loop has ended, and so has the turn that it left running. */
  async settled(): Promise<void> {
    await this.#workers;
    await this.#hosted?.settled();
  }

  async close(stop: Stop = stopFor("shell-closed")): Promise<void> {
    try {
      await this.letGo(stop);
    } finally {
      this.#talk?.close();
      this.#stopServing();
      this.#options.launch.runtime.remove();
      await this.notified;
    }
  }

  #onChange(): void {
    const { engine } = this;
    const delegated = this.#delegated;
    const active = engine?.goal.status === "active" && !delegated;
    if (this.#owned !== null && this.#talk !== null) {
      if (delegated) this.#leaveToWorkers(this.#owned.engine);
      else this.#hosted ??= this.#owned.hostIn(this.#talk);
    }
    this.#activeState.set(engine?.goal.status === "active", active);
    if (active && this.#hosted !== null) {
      const countdown = this.#countdown;
      this.#countdown = null;
      this.#hosted.start(countdown);
    }
    this.emit("change");
  }

  get #delegated(): boolean {
    return this.#workers !== null || this.engine?.goal.delegated === true;
  }

  #leaveToWorkers(engine: Engine): void {
    const hosted = this.#hosted;
    this.#hosted = null;
    void hosted?.close();
    const { goal } = engine;
    if (this.#workers !== null || goal.status !== "active") return;
    this.#workers = Promise.resolve()
      .then(() => (this.#options.runWorkers ?? refuseWorkers)(engine))
      .catch((error: unknown) => engine.fail(error))
      .finally(() => {
        this.#workers = null;
        this.#onChange();
      });
  }

  #hear(activity: Activity, call: ToolCall | undefined, origin: Origin): void {
    try {
      this.#hosted?.hear(activity, call, origin);
      if (activity.kind === "message" && this.#hosted?.active)
        this.engine?.display.warn(NO_TOOLS, !this.#toolsStarted || this.#options.agent.hidesGoalTools);
    } catch (error) {
      this.engine?.fail(error);
    }
    this.emit("activity", activity);
  }

  async #route(path: string, body: string): Promise<object> {
    if (path.startsWith("/hook/")) {
      const answer = await this.#answerHook(path.slice("/hook/".length), body).catch(() => ({}));
      return this.#agent.hooks.format(answer);
    }
    if (path === "/request") {
      const served = { engine: this.engine, hosted: this.#hosted, delegated: this.#delegated };
      return answerRequest(served, requestSchema.parse(JSON.parse(body)));
    }
    if (path !== "/session") throw new GoalError(`Nothing is served at ${path}.`);
    this.#toolsStarted = true;
    this.useSession(body);
    return {};
  }

  async #answerHook(name: string, body: string): Promise<HookAnswer> {
    const hook = this.#agent.hooks.parse(name, body);
    if (hook === undefined) return {};
    if (hook.name === "userPromptSubmitted" && !hook.subagent) {
      // Switching between open sessions leaves no trace, so a prompt of ours may be the first sign of it.
      const misdirected = hook.sessionId !== this.sessionId && this.#talk?.expects(hook.prompt) === true;
      this.useSession(hook.sessionId);
      if (misdirected) return { refusal: "goal-shell withdrew this prompt: its goal belongs to another session." };
    }
    if (!hook.subagent && hook.sessionId !== this.sessionId) return {};
    this.#talk?.noteHook();
    return this.#hosted === null ? {} : answerHook(this.#hosted, hook);
  }
}

function refuseWorkers(): never {
  throw new GoalError("This goal is left to workers, which cannot run from here. Go on with `goalctl run`.");
}
