// A change is the person's if it was made while nothing was running, of the agent's or goal-shell's, that could make it.
// That decides what is committed and restored. It never excuses a changed test.
import type { ToolCall } from "./activity";
import type { GoalEvent } from "./events";
import type { SnapshotId } from "./evidence";

/** A start and an end, in epoch milliseconds. */
export type Span = [number, number];

/** Something that ran and could write. With neither a command nor a list of files, it could write any file. */
export interface Work extends Pick<ToolCall, "command" | "writes"> {
  span: Span;
}

export interface Step {
  from: SnapshotId;
  to: SnapshotId;
}

export type TimedStep = Step & { at: number };

export interface Look extends TimedStep {
  /** When the snapshot before was taken. */
  since: number;
  /** Each changed file, and when it changed. */
  times: [string, number][];
  /** It is `HEAD` when no branch is checked out, and null outside a repo. */
  branch: string | null;
  switchedAt: number;
}

/** What the journal says of who could have changed the files. */
export interface Authorship {
  /** Who did the work from each time on. Workers edit only their copies. */
  periods: { since: number; sessionId: string | null; byWorkers: boolean }[];
  /** The files as the agent left them, while the goal is stopped or over. */
  rest: { snapshot: SnapshotId; since: number } | null;
  /** What changed during earlier rests. */
  rests: (TimedStep & { since: number })[];
  firstSeen: Map<SnapshotId, number>;
}

/** Introduces the files that count as the goal's, although the person may have changed them. */
export const UNSURE =
  "Taken for the goal's work, since they changed while one of its programs ran that could write them:";

export function noAuthorship(): Authorship {
  return { periods: [], rest: null, rests: [], firstSeen: new Map() };
}

export function foldAuthorship(state: Authorship, event: GoalEvent): void {
  const { at } = event;
  const period = { sessionId: null, byWorkers: false, ...state.periods.at(-1), since: at };
  const restOn = (snapshot: SnapshotId | null): void => {
    state.rest = snapshot === null ? null : { snapshot, since: at };
  };
  switch (event.type) {
    case "opened":
    case "attached":
      state.periods.push({ ...period, sessionId: event.sessionId });
      break;
    case "delegated":
      state.periods.push({ ...period, byWorkers: event.toWorkers });
      break;
    case "snapshot":
      if (event.files !== null && !state.firstSeen.has(event.files.snapshot))
        state.firstSeen.set(event.files.snapshot, at);
      break;
    case "person-edited":
    case "restoring":
      if (state.rest === null) break;
      state.rests.push({ from: state.rest.snapshot, to: event.snapshot, since: state.rest.since, at });
      restOn(event.snapshot);
      break;
    case "agent-idle":
    case "completed":
    case "restored":
      restOn(event.snapshot);
      break;
    case "agent-active":
    case "resumed":
    case "attempt-started":
    case "pass-started":
      restOn(null);
      break;
    default:
  }
}

export function mayWrite({ role }: ToolCall): boolean {
  return role === "edit" || role === "shell" || role === "other";
}

export function isWithin(spans: readonly Span[], time: number): boolean {
  return spans.some(([start, end]) => start <= time && time <= end);
}
