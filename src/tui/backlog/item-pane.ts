import { randomUUID } from "node:crypto";
import { once } from "node:events";
import type { Agent } from "../../agent/port";
import type { ItemRun } from "../../backlog/context";
import type { Engine } from "../../engine/engine";
import { stopFor } from "../../goal/causes";
import type { Goal } from "../../goal/goal";
import type { Host } from "../../runner/host/host";
import { readGoal } from "../../store/goal-index";
import { stateHome } from "../../store/home";
import type { CopilotMoves } from "../copilot/moves";

interface Parts {
  host: Host;
  moves: CopilotMoves;
  copies: string;
  closing: AbortSignal;
  /** Is told what the next item waits for, or null when it no longer does. */
  onWait(text: string | null): void;
}

const OWN_GOAL = "The next item waits for your own goal to end.";
const OWN_TURN = "The next item waits for Copilot to finish here.";
const TRUST = "Have Copilot remember that it trusts this folder of copies, or it will ask again for every item.";

/** Runs one item at a time in the main pane: takes Copilot to the item's copy, and afterwards back to the person. */
export class ItemPane {
  /** The item that has the pane, or waits for it. */
  item: ItemRun | null = null;
  agent: Agent | null = null;
  #hasAskedForTrust = false;

  constructor(private readonly parts: Parts) {}

  async run(item: ItemRun): Promise<void> {
    this.item = item;
    try {
      await this.#untilFree(item.signal);
      if (!item.signal.aborted) await this.#visit(item);
    } finally {
      this.item = null;
      this.parts.onWait(null);
    }
  }

  async #untilFree(signal: AbortSignal): Promise<void> {
    const { host, moves, onWait } = this.parts;
    const hasOwnGoal = (): boolean => host.engine !== null && keepsPane(host.engine.goal);
    do {
      onWait(hasOwnGoal() ? OWN_GOAL : moves.isInUse ? OWN_TURN : null);
      await this.#until(() => !hasOwnGoal(), signal);
      await moves.untilUnused(signal);
    } while (hasOwnGoal() && !signal.aborted);
    onWait(null);
  }

  async #visit(item: ItemRun): Promise<void> {
    const { host, moves, closing } = this.parts;
    const { goalId, cwd, agent, signal } = item;
    const { sessionId } = readGoal(stateHome(agent.env), goalId);
    const ownSession = host.sessionId ?? randomUUID();
    let engine: Engine | undefined;
    await host.letGo(stopFor("other-goal"));
    try {
      await this.#askForTrust(item);
      if (signal.aborted) return;
      await moves.go({ cwd, env: agent.env }, sessionId ?? randomUUID());
      this.agent = agent;
      engine = await host.take(goalId, null, item.onEngine);
      await this.#work(engine, signal);
    } finally {
      // The copy is emptied once the item has landed, so Copilot must have left it by then.
      const leave = async (): Promise<void> => {
        if (host.engine === engine) await host.letGo(stopFor("interrupted", String(signal.reason)));
        this.agent = null;
      };
      await (closing.aborted ? leave() : moves.go(null, ownSession, leave));
    }
  }

  async #work(engine: Engine, signal: AbortSignal): Promise<void> {
    const { host, moves } = this.parts;
    const { goal, person, workers } = engine;
    workers.delegate(goal.settings.workers > 1);
    await person.resumeIfPossible();
    // While the agent has its closing words, the person may still send the goal back to work.
    const isOver = (): boolean => host.engine !== engine || !keepsPane(goal);
    do {
      await this.#until(isOver, signal);
      await moves.untilLastWords(signal);
    } while (!isOver() && !signal.aborted);
    if (signal.aborted && host.engine === engine) engine.stop(stopFor("interrupted", String(signal.reason)));
  }

  /** Copilot trusts all that is below a trusted folder, so one answer for the folder of copies serves every item. */
  async #askForTrust({ cwd, signal }: ItemRun): Promise<void> {
    const { moves, copies, onWait } = this.parts;
    if (this.#hasAskedForTrust || (await moves.isTrusted(cwd))) return;
    this.#hasAskedForTrust = true;
    onWait(TRUST);
    await moves.go({ cwd: copies }, randomUUID());
    await moves.untilStarted(signal);
    onWait(null);
  }

  async #until(condition: () => boolean, signal: AbortSignal): Promise<void> {
    while (!condition() && !signal.aborted) await once(this.parts.host, "change", { signal }).catch(() => {});
  }
}

/** A goal that the person has paused stays in the pane, since they may be looking at it or talking to its agent. */
function keepsPane({ status, outcome }: Goal): boolean {
  return status === "active" || (status === "paused" && outcome === "interrupted");
}
