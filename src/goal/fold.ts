import { foldAuthorship } from "./authorship";
import { stopFor } from "./causes";
import { GoalError } from "./errors";
import type { EventOf, GoalEvent } from "./events";
import { foldMeasure } from "./fold-measure";
import { foldPass } from "./fold-passes";
import { foldProof } from "./fold-proof";
import { foldSteering } from "./fold-steering";
import { foldStory } from "./fold-story";
import { currentSnapshot, type GoalState, newGoal } from "./goal";
import { foldGoingBack, nothingToGoBackTo } from "./going-back";
import { isFinal, NOTE_LISTS, type Outcome, type Status } from "./records";

/** A running engine writes more often than this, so a longer gap means a crash or a sleeping machine. */
export const LONGEST_ACTIVE_GAP_MS = 90_000;

export const STATUS_AFTER: Readonly<Record<Outcome, Status>> = {
  // Only a `completed` event completes a goal.
  achieved: "review",
  error: "paused",
  blocked: "blocked",
  exhausted: "paused",
  stalled: "paused",
  review: "review",
  cancelled: "cancelled",
  interrupted: "paused",
};

export function fold(events: readonly GoalEvent[]): GoalState {
  const [first] = events;
  if (first?.type !== "opened")
    throw new GoalError("The goal's saved record is damaged: it does not begin with the opening of a goal.");
  const goal = newGoal(first);
  for (const event of events) apply(goal, event);
  return goal;
}

/** One step of the fold. It updates `goal` in place, so that a long journal folds in linear time. */
export function apply(goal: GoalState, event: GoalEvent): void {
  if (event.type === "followed-up") followUp(goal, event);
  // After a goal has ended, its last turn is still paid for, and its files can still be put back.
  if (isFinal(goal.status) && !["spent", "restoring", "restored"].includes(event.type)) return;
  const gap = Math.max(0, event.at - goal.times.updatedAt);
  const workedMs = event.type === "heartbeat" ? Math.min(gap, event.workedMs ?? 0) : 0;
  const awakeMs = Math.max(0, gap - (event.type === "slept" ? event.ms : 0));
  if (goal.status === "active") goal.spend.activeMs += awakeMs <= LONGEST_ACTIVE_GAP_MS ? awakeMs : workedMs;
  goal.times.updatedAt += gap;

  foldStory(goal, event);
  foldSteering(goal, event);
  foldGoingBack(goal.goingBack, event);
  foldAuthorship(goal.authorship, event);
  foldProof(goal, event);
  foldMeasure(goal, event);
  foldPass(goal, event);
  if (event.type === "amended") amend(goal, event);
  if (event.type === "attached") attach(goal, event);
  if (event.type === "delegated") goal.delegated = event.toWorkers;
  if (event.type === "checkpoint") checkpoint(goal, event);
  if (event.type === "resumed") resume(goal, event);
  if (event.type === "stopped") stop(goal, event);
  if (event.type === "completed") complete(goal, event);
}

function amend(goal: GoalState, { objective, settings, requirements }: EventOf<"amended">): void {
  goal.settings = { ...goal.settings, ...settings };
  if (objective === undefined && requirements === undefined) return;
  goal.objective = objective ?? goal.objective;
  goal.requirements = requirements ?? goal.requirements;
  // A claim and a verdict were about the old goal.
  goal.claim = null;
  goal.evidence.inspections.clear();
  goal.prompting.needsRestating = true;
}

function attach(goal: GoalState, { sessionId, cwd }: EventOf<"attached">): void {
  if (sessionId !== goal.sessionId) goal.evidence.idleSince = null;
  goal.sessionId = sessionId;
  goal.cwd = cwd ?? goal.cwd;
  goal.prompting.needsRestating = true;
}

function checkpoint(goal: GoalState, event: EventOf<"checkpoint">): void {
  for (const item of event.items) goal.items.set(item.id, item);
  for (const id of event.order ?? []) {
    const item = goal.items.get(id);
    if (item !== undefined && goal.items.delete(id)) goal.items.set(id, item);
  }
  if (event.requirements.length > 0) {
    const byId = new Map([...goal.requirements, ...event.requirements].map((entry) => [entry.id, entry]));
    goal.requirements = [...byId.values()];
  }
  for (const notes of event.by === "person" ? [goal.notes, goal.briefing] : [goal.notes]) {
    for (const list of NOTE_LISTS) notes[list].push(...(event.notes[list] ?? []));
  }
  if (event.note === null) return;

  goal.calls.drift = 0;
  goal.times.checkpointAt = event.at;
  goal.history.push({
    kind: "checkpoint",
    at: new Date(event.at).toISOString(),
    pass: goal.progress.passes,
    note: event.note,
    credits: 0,
    tokens: 0,
    from: goal.history.findLast((entry) => entry.to !== null)?.to ?? goal.evidence.baseline?.snapshot ?? null,
    to: event.snapshot,
  });
}

function resume(goal: GoalState, { at, feedback }: EventOf<"resumed">): void {
  goal.prompting.unblocked ||= goal.status === "blocked";
  Object.assign(goal, { status: "active", outcome: null, cause: null, reason: "", claim: null });
  goal.times.startedAt = at;
  goal.evidence.idleSince = null;
  goal.prompting.feedback = feedback ?? goal.prompting.feedback;
  goal.prompting.needsRestating = true;
  goal.prompting.blockQuestioned = false;
}

/** A follow-up keeps the terms and the evidence, and has the whole of each limit to itself. */
function followUp(goal: GoalState, { at, of }: EventOf<"followed-up">): void {
  const snapshot = goal.completion?.snapshot ?? null;
  goal.follows.push({ id: of, snapshot });
  Object.assign(goal, { completion: null, history: [], goingBack: nothingToGoBackTo() });
  stop(goal, { ...stopFor("needs-review", "it follows up on a complete goal"), at });
  goal.times.closedAt = null;
  Object.assign(goal.spend, { activeMs: 0, credits: 0, tokens: 0 });
  Object.assign(goal.progress, { passes: 0, pass: null });
  goal.evidence.readings = [];
  // Whatever has changed since the work was complete is the person's.
  goal.evidence.idleSince = snapshot ? { snapshot, offset: null } : null;
}

function stop(goal: GoalState, { at, cause, outcome, reason, check }: EventOf<"stopped">): void {
  goal.status = STATUS_AFTER[outcome];
  goal.outcome = outcome === "achieved" ? "review" : outcome;
  goal.cause = cause;
  goal.reason = reason;
  goal.faultyCheck = check ?? null;
  goal.times.stoppedAt = at;
  if (isFinal(goal.status)) goal.times.closedAt = at;
}

function complete(goal: GoalState, { at, basis, reason, snapshot, audit }: EventOf<"completed">): void {
  const holds = audit.length > 0 && audit.every((line) => line.ok) && snapshot === currentSnapshot(goal);
  if (!holds && basis !== "approved") return;
  Object.assign(goal, { status: "complete", outcome: "achieved", cause: basis, reason });
  Object.assign(goal.times, { stoppedAt: at, closedAt: at });
  goal.completion = { basis, snapshot, audit };
}
