import { setImmediate as nextTurn } from "node:timers/promises";
import type { Failure } from "../../goal/activity";
import { modelOf } from "../../goal/attempts";
import type { Panes } from "../../panes/panes";
import type { Children } from "../../process/children";
import type { Host } from "../../runner/host/host";
import type { ChildExit } from "../../terminal/child";
import type { Compositor } from "../../terminal/compositor";
import type { InteractiveCopilot } from "./interactive-copilot";
import type { CopilotLauncher } from "./launcher";

/** This is longer than Copilot takes to start on a slow machine. */
const START_MS = 60_000;

interface Parts {
  copilot: InteractiveCopilot;
  launcher: CopilotLauncher;
  compositor: Compositor;
  host: Pick<Host, "wake" | "copilotEnded" | "sessionId" | "sessionIsOurs" | "engine">;
  children: Children;
  panes: Pick<Panes, "notice">;
}

/** Starts Copilot again when it crashes under an active goal, or when the goal needs another model or session. */
export class Restarts {
  startFault: string | undefined;
  #isWanted = true;
  /** A restart that the goal has asked for, or one that moves Copilot to `sessionId`. */
  #planned: { model: string | null; notice: string | null; sessionId?: string } | null = null;
  #ourSession: string | null = null;

  constructor(private readonly parts: Parts) {
    const { copilot, compositor, host } = parts;
    const { screen, link } = copilot;
    compositor.onScreenChange = () => screen.update(compositor.child.running ? compositor.screenText() : null);
    screen.onChange(() => host.wake());
    link.willRestart = () => this.#isNeeded;
    link.beforePrompt = (signal) => this.#useGoalsModelAndSession(signal);
  }

  /** Resolves when Copilot has ended and will not be started again. */
  async run(): Promise<ChildExit> {
    const { copilot, compositor, host, children, launcher, panes } = this.parts;
    const { screen, link } = copilot;
    for (let isFirst = true; ; isFirst = false) {
      const { child } = compositor;
      if (child.pid === undefined) await child.started;
      children.add({ pid: child.pid, done: child.exited });
      const exit = await child.exited;
      const failure = this.#failureOf(exit, isFirst && !screen.started);
      const draft = this.#planned === null || this.#planned.sessionId ? link.takeDraft() : "";
      screen.update(null);
      this.startFault = failure?.cause === "usage" ? failure.message : undefined;
      const planned = this.#planned;
      this.#planned = null;
      const goesOn = planned !== null || ((await host.copilotEnded(() => failure)) && failure?.cause === "crash");
      if (!goesOn || !this.#isWanted) return exit;
      screen.started = false;
      compositor.replaceChild(
        launcher.restart(planned?.sessionId ?? host.sessionId, planned?.model ?? null, child.size),
      );
      if (draft !== "") void link.restoreDraft(draft, START_MS);
      if (planned?.notice !== null) panes.notice(planned?.notice ?? `${failure?.message} It is starting again.`);
    }
  }

  /** Ends Copilot. Resolves once it has been started again in this session, unless the shell is ending. */
  async startAgain(sessionId: string): Promise<void> {
    this.#planned = { model: null, notice: null, sessionId };
    await this.parts.compositor.child.end();
    // `run` starts the new Copilot as soon as it learns of the exit.
    await nextTurn();
  }

  /** Ends Copilot, and starts no other. */
  end(): Promise<ChildExit> {
    this.#isWanted = false;
    return this.parts.compositor.child.end();
  }

  #failureOf({ code, signal }: ChildExit, neverStarted: boolean): Failure | null {
    if (code === 0 || !this.#isWanted) return null;
    const how = signal === undefined ? `exited with code ${code}` : `was ended by signal ${signal}`;
    return neverStarted && signal === undefined
      ? { cause: "usage", message: `Copilot ${how} before it showed its prompt.` }
      : { cause: "crash", message: `Copilot ${how}.` };
  }

  /** Whether Copilot runs on another model or session than the goal's. */
  get #isNeeded(): boolean {
    const { host, launcher } = this.parts;
    return this.#moves || ((host.engine && modelOf(host.engine.goal)) ?? launcher.model) !== launcher.model;
  }

  get #moves(): boolean {
    const { host } = this.parts;
    return host.sessionIsOurs && host.sessionId !== this.#ourSession;
  }

  /** Copilot's `/model` would change the person's settings, and its `/clear` cannot be given a session id. */
  async #useGoalsModelAndSession(signal: AbortSignal): Promise<void> {
    const { copilot, host, compositor } = this.parts;
    const { screen } = copilot;
    const model = host.engine && modelOf(host.engine.goal);
    const moves = this.#moves;
    if (!this.#isNeeded) return;
    if (moves) this.#ourSession = host.sessionId;
    const { child } = compositor;
    this.#planned = { model, notice: `Copilot is starting again ${moves ? "in a new session" : `with ${model}`}.` };
    await child.end();
    await screen.until(() => compositor.child !== child && screen.now.state === "idle", START_MS, signal);
  }
}
