import { Engine } from "../../engine/engine";
import { goalDir } from "../../store/home";
import { Journal } from "../../store/journal";
import { claimGoal, endOrphans } from "../../store/owner";
import { recoverSpend } from "../session/recover-spend";
import type { Surroundings } from "../surroundings";

export interface Ownership {
  engine: Engine;
  release(): void;
}

/** Makes this process the goal's one owner and writer, and clears up after an owner that died. */
export async function ownGoal(
  home: string,
  id: string,
  socket: string,
  surroundings: Surroundings,
): Promise<Ownership> {
  const journal = Journal.open(home, id);
  const claim = claimGoal(goalDir(home, id), { socket });
  const release = (): void => {
    surroundings.children.noteWith(undefined);
    try {
      journal.release();
    } finally {
      claim.release();
    }
  };
  try {
    await endOrphans(journal.dir);
    journal.hold();
    surroundings.children.noteWith(claim);
    const engine = new Engine(journal, surroundings);
    await recoverSpend(engine);
    return { engine, release };
  } catch (error) {
    release();
    throw error;
  }
}
