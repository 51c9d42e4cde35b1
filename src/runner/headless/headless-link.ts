import type { AgentLink, LinkState } from "../../agent/link";
import type { Agent, Launch, RunningTurn } from "../../agent/port";
import { modelOf } from "../../goal/attempts";
import type { Host } from "../host/host";

/** Prompts an agent that has no screen: each prompt is a new run of the same session. */
export class HeadlessLink implements AgentLink {
  readonly hasPerson = false;
  ended: Promise<void> = Promise.resolve();
  readonly #agent: Agent;
  readonly #launch: Launch;
  readonly #host: () => Host;
  #turn: RunningTurn | null = null;
  #stopping = false;

  /** The host needs its link before it can exist, so it is given as a function. */
  constructor(agent: Agent, launch: Launch, host: () => Host) {
    this.#agent = agent;
    this.#launch = launch;
    this.#host = host;
  }

  read(): LinkState {
    const mode = this.#agent.autopilot ? "autopilot" : null;
    return { state: this.#turn === null ? "exited" : "busy", draft: false, mode };
  }

  async send(prompt: string, arrived: () => boolean, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    const host = this.#host();
    const { engine, sessionId } = host;
    if (engine === null || sessionId === null) return;
    const { cwd } = engine.goal;
    this.#turn = this.#agent.startTurn({ launch: this.#launch, cwd, sessionId, model: modelOf(engine.goal), prompt });
    this.#stopping = false;
    this.ended = this.#turn.done
      .then(({ exitCode, failure }) =>
        host.copilotEnded(() => (this.#stopping || (exitCode === 0 && arrived()) ? null : failure)),
      )
      .catch(() => {})
      .then(() => {
        this.#turn = null;
        host.wake();
      });
  }

  interrupt(): void {
    this.#stopping = true;
    void this.#turn?.stop();
  }

  /** Ends the agent, if it is running, and waits until it has gone. */
  async close(): Promise<void> {
    this.interrupt();
    await this.ended;
  }
}
