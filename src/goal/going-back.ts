// What a goal remembers so that it can go back to earlier files: how good each was, its restores and its attempts.
import type { GoalEvent } from "./events";
import type { SnapshotId } from "./evidence";

/** `best`, `undo`, or a pass's number, where 0 is the baseline. */
export type RestoreTarget = "best" | "undo" | number;

export interface GoingBack {
  /** For each snapshot and command: how many tests failed and ran. A red run with no counts has one failure. */
  results: Map<SnapshotId, Map<string, { failing: number; ran: number | null }>>;
  weakened: Set<SnapshotId>;
  /** The restores, oldest first. One that is not `confirmed` failed, or was killed just before or after it wrote. */
  restores: { from: SnapshotId; to: SnapshotId | undefined; at: number; confirmed: boolean }[];
  /** The attempts after the first. `note` says what the one before did, and how it failed. */
  attempts: { firstPass: number; model: string | null; note: string }[];
  /** The files were put back, and the agent has not been told yet. */
  restoreUntold: boolean;
}

export function nothingToGoBackTo(): GoingBack {
  return { results: new Map(), weakened: new Set(), restores: [], attempts: [], restoreUntold: false };
}

export function foldGoingBack(state: GoingBack, event: GoalEvent): void {
  switch (event.type) {
    case "checked": {
      const { snapshot, command, result, counts } = event.run;
      const failing = result === "pass" ? 0 : Math.max(1, counts?.failed ?? 0);
      const results = state.results.get(snapshot) ?? new Map();
      state.results.set(snapshot, results.set(command, { failing, ran: counts && counts.passed + counts.failed }));
      break;
    }
    case "integrity":
      if (event.report.verdict === "intact") state.weakened.delete(event.report.snapshot);
      else state.weakened.add(event.report.snapshot);
      break;
    case "restoring":
      state.restores.push({ from: event.snapshot, to: event.to, at: event.at, confirmed: false });
      break;
    case "restored":
      Object.assign(state.restores.at(-1) ?? {}, { to: event.snapshot, confirmed: true });
      state.restoreUntold = true;
      break;
    case "restated":
      state.restoreUntold = false;
      break;
    case "attempt-started":
      state.attempts.push({ firstPass: event.firstPass, model: event.model, note: event.note });
      break;
    default:
  }
}
