// What the person decides about one item: to accept it, to send it back, or to answer it.

import { requireNote } from "../engine/follow-up";
import type { Request } from "../engine/requests";
import { GoalError } from "../goal/errors";
import type { Goal } from "../goal/goal";
import { isFinal } from "../goal/records";
import { refusal } from "../landing/land";
import { askHost } from "../runner/socket/client";
import { goalDir } from "../store/home";
import { isDescendantOf, ownerOf } from "../store/owner";
import type { Item } from "./backlog";
import { type Caller, goOnText, type Told } from "./caller";
import { type Context, openContext, placeOf } from "./context";
import { requireItem } from "./find-item";
import { holdBranch } from "./hold-branch";
import { saveOnSideBranch } from "./kept-commit";
import { landItem } from "./land-item";
import { isAuditDue } from "./plan/verdict";
import { putOnBranch } from "./put-on-branch";
import { requireReplaceable } from "./replay";
import { readBoard } from "./requests";
import { recover, whileHeld } from "./run-backlog";
import { isWanted, stepOf } from "./schedule";

/** Lands the item as it is. It must still pass the checks that it passed, on the branch. */
export async function approveItem(caller: Caller, key: string, note: string = ""): Promise<Told & { landed: boolean }> {
  const context = await openContext(caller.journal, caller.agent);
  const item = requireItem(caller.journal.backlog, key);
  const reason = await holdBranch(context, caller, async () => {
    if (item.takenOff === null) return undefined;
    return (await putOnBranch(context, item, item.takenOff, 0, caller))?.reason;
  });
  if (reason !== undefined)
    throw new GoalError(
      `Item ${item.key} cannot land as it is. ${reason} \`goalctl backlog retry ${item.key}\` gives it to its agent.`,
    );
  if (item.landed) return { landed: true, text: landedText(context, item) };

  const goal = requireGoal(context, item);
  if (!isFinal(goal.status)) await askGoal(context, item, goal, { verb: "approve", note }, caller.signal);
  if (item.skipped) caller.journal.append({ type: "retried", item: item.id });
  return landApproved(caller, item);
}

/** Lands an item whose goal the person has completed. The approval stands even if the landing fails. */
async function landApproved(caller: Caller, item: Item): Promise<Told & { landed: boolean }> {
  const { journal, agent } = caller;
  const context = await openContext(journal, agent);
  const busy = await whileHeld(journal, async () => {
    await recover(context, caller);
    const goal = context.goals.of(item);
    if (goal === undefined || stepOf(item, goal, journal.backlog) !== "land") return;
    await holdBranch(context, caller, () => landItem(context, item, goal, caller));
  });
  if (busy !== undefined)
    return { landed: false, text: `The running backlog will land item ${item.key} on ${context.branch.name}.` };
  const why = (item.fault ?? item.failure)?.reason ?? "";
  if (!item.landed)
    return {
      landed: false,
      text: `Item ${item.key} has not landed. ${why}${item.fault ? "" : ` ${goOnText(journal)}`}`,
    };
  const goesOn = isAuditDue(journal.backlog) || readBoard(journal).items.some(({ status }) => status === "waiting");
  return {
    landed: true,
    text: `${landedText(context, item)}${goesOn ? " `goalctl backlog run` goes on with the rest." : ""}`,
  };
}

/** Gives the item back to its agent with a note. If it has landed, its new commit will take the old one's place. */
export async function rejectItem(caller: Caller, key: string, note: string, keepTests: boolean = false): Promise<Told> {
  const { journal, agent, signal } = caller;
  const stored = requireNote(note);
  const context = await openContext(journal, agent);
  const item = requireItem(journal.backlog, key);
  const sent = `Item ${item.key} goes back to its agent with your note.`;
  const wasLanded = await holdBranch(context, caller, async () => {
    if (!item.landed || item.landing === null) return false;
    if (item.origin === "removed" || item.mark !== "open")
      throw new GoalError(
        `The list no longer asks for item ${item.key}, so it would not run. Add an item that makes the change.`,
      );
    await requireReplaceable(context, item, item.landing.commit);
    await saveOnSideBranch(context, item, item.landing.commit);
    journal.append({ type: "noted", item: item.id, note: stored }, { type: "rejected", item: item.id });
    return true;
  });
  if (wasLanded)
    return {
      text: `${sent} Its commit stays on ${context.branch.name} until the new one takes its place. ${goOnText(journal)}`,
    };

  const goal = context.goals.of(item);
  if (goal !== undefined && !isFinal(goal.status))
    await askGoal(context, item, goal, { verb: "reject", note, keepTests }, signal);
  else if (item.work === null || !isWanted(item)) throw noWork(item);
  else {
    // A goal that is over cannot take the note, so the next one does.
    const failure = item.fault === null ? (item.failure ?? refusal("")) : refusal(item.fault.reason);
    if (goal !== undefined) journal.append({ type: "sent-back", item: item.id, failure, credits: goal.spend.credits });
    journal.append({ type: "noted", item: item.id, note: stored });
  }
  if (item.skipped || item.fault !== null || goal === undefined) journal.append({ type: "retried", item: item.id });
  return { text: `${sent} ${goOnText(journal)}` };
}

/** Says something to the item's agent. If the item is blocked, this is the answer. */
export async function answerItem(caller: Caller, key: string, words: string): Promise<Told> {
  const context = await openContext(caller.journal, caller.agent);
  const item = requireItem(caller.journal.backlog, key);
  const goal = context.goals.of(item);
  if (goal === undefined || isFinal(goal.status)) return rejectItem(caller, key, words);
  const text = await askGoal(context, item, goal, { verb: "tell", note: words }, caller.signal);
  return { text: `${text} ${goOnText(caller.journal)}` };
}

function requireGoal({ goals }: Context, item: Item): Goal {
  const goal = goals.of(item);
  if (goal !== undefined && goal.status !== "cancelled") return goal;
  if (item.work === null) throw noWork(item);
  throw new GoalError(
    `Item ${item.key} has gone back to its agent, so it has no work to approve yet. \`goalctl backlog run\` takes it up.`,
  );
}

function noWork({ key }: Item): GoalError {
  return new GoalError(`Item ${key} has no work to decide on. \`goalctl backlog status\` says where it stands.`);
}

/** Has whoever hosts the goal do as the person asks, or else does it here. */
async function askGoal(
  context: Context,
  item: Item,
  { id }: Goal,
  asked: Pick<Request, "verb" | "note" | "keepTests">,
  signal: AbortSignal,
): Promise<string> {
  const owner = ownerOf(goalDir(context.journal.home, id));
  // Clearing its environment does not make the agent the person.
  const actor = owner !== undefined && owner.pid !== process.pid && isDescendantOf(owner.pid) ? "agent" : "person";
  const request: Request = { ...asked, actor, via: "command" };
  const reply = await (owner === undefined
    ? placeOf(context, item).own(id, (engine) => engine.handle(request, false))
    : askHost(owner.socket, { ...request, goalId: id }, signal));
  if (!reply.ok) throw new GoalError(reply.error);
  return reply.text;
}

function landedText({ branch }: Context, { key, landing, queued }: Item): string {
  const commit = landing?.commit.slice(0, 8);
  return queued
    ? `Item ${key} is done as ${commit}, and lands once ${branch.name} is not checked out.`
    : `Item ${key} landed on ${branch.name} as ${commit}.`;
}
