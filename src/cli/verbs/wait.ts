import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createCopilot } from "../../agent/copilot/copilot";
import { stopFor } from "../../goal/causes";
import { GoalError } from "../../goal/errors";
import { apply, fold } from "../../goal/fold";
import { viewOf } from "../../goal/view-of";
import { actorOf } from "../../integrations/requests/actor";
import { lookUp } from "../../integrations/requests/goal-lookup";
import { callPerson } from "../../runner/call-person";
import { isHostedHeadless } from "../../runner/headless/headless-mark";
import { ownGoal } from "../../runner/host/ownership";
import { stateHome } from "../../store/home";
import { Journal } from "../../store/journal";
import { HELD_FILE } from "../../store/journal-format";
import { ownerOf } from "../../store/owner";
import { clearAbandonedSwarms } from "../../swarm/abandoned";
import { backlogHere } from "../backlog-here";
import { callerOf, goalToRead, type WhichFlags } from "../caller";
import { reportOutcome } from "../outcome";
import { note } from "../output";
import type { Invocation } from "../verb";

const POLL_MS = 250;

/** Waits until the goal or the backlog has stopped, then prints and exits as `run` would have. */
export async function wait({ flags, json, env }: Invocation<WhichFlags>): Promise<number> {
  if (actorOf(env) === "agent") throw new GoalError("wait would wait for the agent that runs it. Use status instead.");
  const caller = callerOf(flags, env);
  const own = lookUp({ ...caller, onNotice: undefined }, true)?.goal;
  const backlog = backlogHere(caller, own === undefined ? null : viewOf(own));
  if (backlog?.leads) return (await import("./backlog/wait")).waitForBacklog(backlog.journal, env, json);
  const journal = Journal.open(stateHome(env), goalToRead(flags, env).id);
  const goal = fold(journal.readNew());
  let said = "";
  for (;;) {
    const hosted = ownerOf(journal.dir) !== undefined;
    // A run counts its last turn's credits after the goal has stopped. A shell stays open, so it is not waited for.
    const stillRunning = isHostedHeadless(journal.dir);
    if (!hosted && existsSync(join(journal.dir, HELD_FILE))) await clearUpAfterDeadHost(goal.id, env);
    for (const event of journal.readNew()) apply(goal, event);
    if (goal.outcome !== null && !stillRunning) return reportOutcome(viewOf(goal), json, env);

    const news = hosted ? "It is being worked on." : "Neither goal-shell nor `goalctl run` is running it.";
    if (news !== said) note(`Waiting for goal ${goal.id}. ${news} Ctrl+C ends only this wait.`);
    said = news;
    await sleep(POLL_MS);
  }
}

/** Taking the goal over ends the Copilot that the dead process left, and counts what that spent. */
async function clearUpAfterDeadHost(id: string, env: NodeJS.ProcessEnv): Promise<void> {
  const agent = createCopilot(env);
  const owned = await ownGoal(id, agent).catch((error: unknown) => {
    if (ownerOf(Journal.open(stateHome(env), id).dir) === undefined) throw error;
  });
  if (owned === undefined) return;
  try {
    const { engine } = owned;
    const wasActive = engine.goal.status === "active";
    engine.stop(stopFor("process-died"));
    if (wasActive) await callPerson(engine, null, env);
  } finally {
    owned.release();
  }
  for (const warning of await clearAbandonedSwarms(owned.engine.goal.cwd, agent)) note(`Warning: ${warning}`);
}
