import { integrityDoubt, pathsDoubt } from "./audit-proof";
import type { EventOf, GoalEvent } from "./events";
import { currentSnapshot, type GoalState } from "./goal";
import { changesTheAim, isWords, needsTelling, newsOf } from "./steering";
import type { SteeringAct, Term, TermValue } from "./steering-entry";

/** The part of the fold that keeps what the person said and changed, and how much of it the agent has heard. */
export function foldSteering(goal: GoalState, event: GoalEvent): void {
  const { prompting } = goal;
  switch (event.type) {
    case "said":
      add(goal, event.at, { kind: event.how, text: event.text, answers: event.answers });
      prompting.personSpoke ||= event.how === "typed" && goal.status === "active";
      // A stopped goal keeps its claim and its verdict, since the person may yet approve that work.
      if (goal.status === "active") forgetJudgements(goal);
      break;
    case "amended":
      // Switching this off is the engine's own doing, as it adds the checks that it has detected.
      if (event.settings.detectChecks === false && goal.evidence.baseline === null) break;
      for (const change of changesOf(goal, event)) add(goal, event.at, change);
      break;
    case "resumed":
      resume(goal, event);
      break;
    case "approved":
      add(goal, event.at, { kind: "approved", text: event.note });
      break;
    case "restated":
      restate(goal, event);
      break;
    case "restatement-read":
      prompting.unreadSince = null;
      break;
    case "chat-ended":
      prompting.personSpoke = false;
      break;
    case "claim-voided":
      goal.claim = null;
      break;
    default:
  }
}

function add(goal: GoalState, at: number, act: SteeringAct): void {
  const entry = { ...act, at: new Date(at).toISOString(), pass: goal.progress.passes };
  goal.steering.push(entry);
  goal.prompting.needsRestating ||= needsTelling(entry);
  // The agent gets its full number of tries on a new aim.
  if (needsTelling(entry) && changesTheAim(entry)) goal.progress.idlePasses = 0;
}

/** This runs before the amendment is applied, so the goal still holds the old values. */
function changesOf(goal: GoalState, { objective, requirements, settings }: EventOf<"amended">): SteeringAct[] {
  const texts = (list: GoalState["requirements"]): string[] => list.map(({ text }) => text);
  const before = { ...goal.settings, objective: goal.objective, require: texts(goal.requirements) };
  const after = { objective, require: requirements && texts(requirements), ...settings };
  return (Object.entries(after) as [Term, TermValue | undefined][]).flatMap(([term, to]) =>
    to === undefined || JSON.stringify(to) === JSON.stringify(before[term])
      ? []
      : { kind: "changed", term, from: before[term] ?? null, to },
  );
}

function resume(goal: GoalState, { at, feedback, keptTests = [] }: EventOf<"resumed">): void {
  const { prompting, evidence, times } = goal;
  prompting.personSpoke = false;
  if (feedback === null) {
    prompting.told.clear();
    if (goal.status !== "draft" && goal.status !== "active") add(goal, at, { kind: "resumed" });
  } else {
    add(goal, at, { kind: "rejected", text: feedback, snapshot: currentSnapshot(goal), keptTests });
    // The person has seen these doubts and said what they want, so the agent is not ordered to undo anything.
    if (evidence.integrity !== null && evidence.integrity.verdict !== "intact")
      prompting.told.add(integrityDoubt(evidence.integrity));
    if (evidence.files !== null) prompting.told.add(pathsDoubt(evidence.files));
  }
  const stoppedAt = goal.status === "active" ? at : times.stoppedAt;
  if (goal.steering.some((entry) => isWords(entry) && Date.parse(entry.at) >= stoppedAt)) forgetJudgements(goal);
}

function restate(goal: GoalState, { at, heard = goal.steering.length, unread }: EventOf<"restated">): void {
  const { prompting } = goal;
  const newAim = newsOf(goal).some(changesTheAim);
  prompting.unreadSince = unread ? (newAim ? at : prompting.unreadSince) : null;
  prompting.heard = Math.max(prompting.heard, heard);
  // The person may have changed the goal while the prompt was on its way.
  prompting.needsRestating = newsOf(goal).length > 0;
  if (!newsOf(goal).some(({ kind }) => kind === "rejected")) prompting.feedback = null;
  prompting.unblocked = false;
}

/** A claim and a verdict were about the goal as it was before the person spoke. */
function forgetJudgements(goal: GoalState): void {
  goal.claim = null;
  goal.evidence.inspections.clear();
}
