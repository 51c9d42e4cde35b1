import type { EventOf, GoalEvent } from "./events";
import { currentSnapshot, type GoalState } from "./goal";

/** While the agent shows no other progress, the files are read after this many calls. */
export const IDLE_CALLS_PER_READ = 10;

/** What may be journalled between a stop and the moment when the agent is seen to be idle. */
const BEFORE_IDLE: readonly GoalEvent["type"][] = [
  "snapshot",
  "files-moved",
  "spent",
  "agent-said",
  "called",
  "looked",
];

/** The part of the fold that counts: passes, progress, walls, tool calls and spend. */
export function foldPass(goal: GoalState, event: GoalEvent): void {
  if (goal.progress.passCutOff && !BEFORE_IDLE.includes(event.type)) {
    // The agent may have edited since the last snapshot, and those edits belong to the pass too.
    if (event.type === "agent-idle" && goal.progress.pass !== null) goal.progress.pass.to = event.snapshot;
    goal.progress.passCutOff = false;
  }
  switch (event.type) {
    case "pass-started":
      startPass(goal, event.at);
      if (event.worker !== undefined && goal.progress.pass !== null) {
        goal.progress.pass.note = `by ${event.worker}, in its copy`;
        goal.progress.passState = "none";
      }
      break;
    case "pass-ended":
      endPass(goal, event);
      break;
    case "claim-refused":
      if (goal.progress.passState === "open") goal.progress.passState = "refused";
      break;
    case "called":
      if (event.work) goal.calls.drift += 1;
      goal.calls.failedCalls = event.failed ? goal.calls.failedCalls + 1 : 0;
      goal.calls.idleCalls += 1;
      if (!event.waits) goal.calls.repeats.set(event.signature, (goal.calls.repeats.get(event.signature) ?? 0) + 1);
      break;
    case "snapshot":
      noteSnapshot(goal);
      break;
    case "files-moved":
      goal.calls.repeats = new Map(event.keep === null ? [] : [[event.keep, 1]]);
      break;
    case "looked":
      goal.progress.looked = true;
      goal.progress.readThisPass ||= event.files.length > 0;
      if (event.files.length > 0) goal.calls.idleCalls = 0;
      for (const file of event.files) goal.progress.filesRead.add(file);
      break;
    case "spent":
      spend(goal, event);
      break;
    case "block-questioned":
      goal.prompting.blockQuestioned = true;
      break;
    case "slept":
      goal.progress.sleptThisPassMs += event.ms;
      break;
    case "restored":
    case "incident": {
      const entry = { kind: "incident", at: new Date(event.at).toISOString(), pass: goal.progress.passes } as const;
      goal.history.push({ ...entry, note: event.note, credits: 0, tokens: 0, from: null, to: null });
      break;
    }
    case "compacted":
      goal.prompting.needsRestating = true;
      break;
    case "attempt-started":
      Object.assign(goal.progress, { idlePasses: 0, fruitlessPasses: 0 });
      // The new session has read nothing, so reading a file is progress again.
      goal.progress.filesRead.clear();
      break;
    case "resumed":
      Object.assign(goal.progress, { idlePasses: 0, fruitlessPasses: 0, walls: 0, lastWall: null });
      break;
    case "stopped":
    case "completed":
      if (goal.progress.passState === "open" && goal.progress.pass !== null) {
        Object.assign(goal.progress.pass, { note: event.reason, to: currentSnapshot(goal) });
        goal.progress.passCutOff = true;
      }
      goal.progress.passState = "none";
      break;
    default:
  }
}

function noteSnapshot(goal: GoalState): void {
  const { calls, progress } = goal;
  const snapshot = currentSnapshot(goal);
  if (snapshot === null || progress.seenSnapshots.has(snapshot) || calls.snapshots.has(snapshot)) return;
  calls.snapshots.add(snapshot);
  // Any call since the files were last read may have made the change, so those calls stay counted.
  calls.idleCalls %= IDLE_CALLS_PER_READ;
}

function startPass(goal: GoalState, at: number): void {
  const snapshot = currentSnapshot(goal);
  if (snapshot !== null) goal.progress.seenSnapshots.add(snapshot);
  // A refused claim ends a pass but not the turn, so the count of repeated calls carries on.
  if (goal.progress.passState !== "refused") {
    goal.calls.repeats.clear();
    goal.calls.failedCalls = 0;
    goal.calls.idleCalls = 0;
    goal.calls.snapshots.clear();
  }
  Object.assign(goal.progress, {
    passes: goal.progress.passes + 1,
    passState: "open",
    readThisPass: false,
    sleptThisPassMs: 0,
  });
  goal.calls.drift = 0;
  const started = new Date(at).toISOString();
  goal.progress.pass = {
    kind: "pass",
    at: started,
    pass: goal.progress.passes,
    note: "",
    credits: 0,
    tokens: 0,
    from: snapshot,
    to: null,
  };
  goal.history.push(goal.progress.pass);
}

function endPass(goal: GoalState, { note, progress, edited, improved, wall, gaps }: EventOf<"pass-ended">): void {
  const snapshot = currentSnapshot(goal);
  if (snapshot !== null) goal.progress.seenSnapshots.add(snapshot);
  const sentBack = goal.progress.passState === "refused";
  if (goal.progress.pass !== null) Object.assign(goal.progress.pass, { note, to: snapshot }, sentBack && { sentBack });
  if (goal.progress.passState === "open") goal.progress.passState = "none";
  goal.progress.idlePasses = progress ? 0 : goal.progress.idlePasses + 1;
  goal.progress.walls = progress ? 0 : goal.progress.walls + (wall === null ? 0 : 1);
  goal.progress.lastWall = wall;
  goal.progress.fruitlessPasses =
    improved || gaps < goal.progress.fewestGaps ? 0 : goal.progress.fruitlessPasses + (edited ? 1 : 0);
  goal.progress.fewestGaps = Math.min(goal.progress.fewestGaps, gaps);
}

function spend(goal: GoalState, { key, credits, tokens, source, pass }: EventOf<"spent">): void {
  if (goal.spend.spentKeys.has(key)) return;
  goal.spend.spentKeys.add(key);
  goal.spend.creditsSeen ||= credits !== null;
  goal.progress.watched ||= source === "main";
  const entry =
    pass === undefined ? goal.progress.pass : goal.history.find((one) => one.kind === "pass" && one.pass === pass);
  for (const account of entry ? [goal.spend, entry] : [goal.spend]) {
    account.credits = addCredits(account.credits, credits ?? 0);
    account.tokens += tokens;
  }
}

/** Adds in whole billionths, Copilot's own unit, so that 0.1 + 0.2 reaches a cap of 0.3 exactly. */
function addCredits(total: number, more: number): number {
  return Math.round((total + more) * 1e9) / 1e9;
}
