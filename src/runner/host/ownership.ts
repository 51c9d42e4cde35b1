import type { Agent } from "../../agent/port";
import type { Engine } from "../../engine/engine";
import { goalDir, stateHome } from "../../store/home";
import { Journal } from "../../store/journal";
import { claimGoal, endOrphans } from "../../store/owner";
import { createEngine } from "../create-engine";
import { recoverWork } from "./recover-work";

export interface Ownership {
  engine: Engine;
  release(): void;
}

/** Makes this process the goal's one owner and writer, and clears up after an owner that died. */
export async function ownGoal(id: string, agent: Agent, socket: string = "none"): Promise<Ownership> {
  const home = stateHome(agent.env);
  const journal = Journal.open(home, id);
  const claim = claimGoal(goalDir(home, id), { socket });
  const release = (): void => {
    agent.children.noteWith(undefined);
    try {
      journal.release();
    } finally {
      claim.release();
    }
  };
  try {
    await endOrphans(journal.dir);
    journal.hold();
    agent.children.noteWith(claim);
    const engine = createEngine(journal, agent, { agentSandbox: agent.sandbox });
    await recoverWork(engine, agent);
    return { engine, release };
  } catch (error) {
    release();
    throw error;
  }
}
