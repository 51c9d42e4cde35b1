import { readCopilotArgs } from "../../agent/copilot/arguments";
import { explainExit, startTurn, type Turn, type TurnOptions, type TurnResult } from "../../agent/copilot/headless";
import type { AgentLink, LinkState } from "../../agent/port";
import type { Host } from "../host/host";
import type { Failure } from "../session/conversation";
import type { Children } from "../surroundings";

/** Holds a Copilot with no screen: each prompt is a new run of the same session. */
export class HeadlessLink implements AgentLink {
  readonly hasPerson = false;
  /** Set once the host exists, before the first prompt. */
  host: Host | undefined;
  readonly #options: () => Omit<TurnOptions, "prompt">;
  readonly #children: Children;
  #turn: Turn | null = null;
  #stopping = false;
  #autopilot = false;
  #ended: Promise<void> = Promise.resolve();

  constructor(options: () => Omit<TurnOptions, "prompt">, children: Children) {
    this.#options = options;
    this.#children = children;
  }

  /** Resolves when the latest run has ended. */
  get ended(): Promise<void> {
    return this.#ended;
  }

  read(): LinkState {
    return { state: this.#turn === null ? "exited" : "busy", draft: false, mode: this.#autopilot ? "autopilot" : null };
  }

  async send(prompt: string, arrived: () => boolean, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    const options = this.#options();
    const turn = startTurn({ ...options, prompt });
    this.#autopilot = readCopilotArgs(options.args, options.env).autopilot;
    this.#turn = turn;
    this.#stopping = false;
    this.#children.add(turn);
    this.#ended = turn.done
      .then((result) => this.host?.copilotEnded(() => this.#failureOf(result, arrived())))
      .catch(() => {})
      .then(() => {
        this.#turn = null;
        this.host?.wake();
      });
  }

  interrupt(): void {
    this.#stopping = true;
    void this.#turn?.stop();
  }

  /** Ends Copilot, if it is running, and waits until it has gone. */
  async close(): Promise<void> {
    this.interrupt();
    await this.#ended;
  }

  #failureOf(result: TurnResult, arrived: boolean): Failure | null {
    return this.#stopping || (result.exitCode === 0 && arrived) ? null : explainExit(result);
  }
}
