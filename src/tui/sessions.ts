import type { Engine } from "../engine/engine";
import type { Goal } from "../goal/goal";
import { oneLine } from "../goal/text";
import { spentLimit } from "../policy/limits";
import { HOST_CLOSED } from "../runner/host/host";
import { BACK_TO_THE_GOAL } from "../runner/loop/loop";
import { goalDir, stateHome } from "../store/home";
import { endOrphans } from "../store/owner";
import { clearAbandonedSwarms } from "../swarm/abandoned";
import { idleGoals, idleGoalsOfSession } from "./idle-goals";
import { resumeGoal } from "./resuming";
import type { Shell } from "./shell";

const MOST_OFFERED = 6;
const OBJECTIVE_LENGTH = 200;

/** Ends whatever dead runs in this folder left spending, whether or not the person wants their goals back. */
export async function endDeadRuns({ options: { env }, root, panes }: Shell): Promise<void> {
  await Promise.all(idleGoals(env, root).map(({ id }) => endOrphans(goalDir(stateHome(env), id))));
  for (const warning of await clearAbandonedSwarms(root, env)) panes.notice(warning);
}

/** Offers the goals that were left open in this folder. */
export function offerGoalsLeftHere(shell: Shell): Promise<void> {
  return offerBack(shell, idleGoals(shell.options.env, shell.root));
}

/** Copilot is in another session: takes back that session's goal, or offers to bring the present one along. */
export async function followSession(shell: Shell, sessionId: string, left: boolean): Promise<void> {
  const { host, panes } = shell;
  const goals = idleGoalsOfSession(shell.options.env, sessionId);
  const [goal] = goals;
  if (goal === undefined || shell.open?.goal.status === "active") {
    if (left) await offerCarryingOver(shell, "Copilot is in another session now, so the goal is paused.");
  } else if (goals.length > 1) await offerBack(shell, goals);
  else if ((goal.status === "active" || goal.reason === HOST_CLOSED) && spentLimit(goal) === undefined) {
    await (await host.take(goal.id, BACK_TO_THE_GOAL)).person.resume();
    panes.notice(`This session's goal carries on. ${shell.chord("pause")} pauses it.`);
  } else await host.take(goal.id, null, keepStopped);
}

export async function offerCarryingOver(shell: Shell, why: string): Promise<void> {
  const { open, host } = shell;
  const { sessionId } = host;
  if (open === null) return;
  const carries = await shell.offers.make({
    title: "Carry the goal over?",
    text: why,
    details: [oneLine(open.goal.objective, OBJECTIVE_LENGTH)],
    choices: [
      { value: true, label: "Carry on with it here" },
      { value: false, label: "Leave it paused" },
    ],
    stands: () => shell.open === open && open.goal.status === "paused" && host.sessionId === sessionId,
    reminder: `The goal is paused. ${shell.chord("pause")} carries it over.`,
  });
  if (carries) await resumeGoal(shell);
}

/** Lets the person pick one of these goals, which they asked for. */
export async function chooseIdleGoal(shell: Shell, goals: Goal[]): Promise<void> {
  const goal = await shell.panes.choose({
    title: "Which goal?",
    text: "These are open here.",
    choices: choicesOf(goals),
  });
  if (goal !== null) await carryOn(shell, goal);
}

/** Takes a goal that nobody runs, and goes on with it: to the work, or to the review that it waits for. */
export async function carryOn(shell: Shell, { id }: Goal): Promise<void> {
  const { goal } = await shell.host.take(id);
  if (goal.status !== "review") return resumeGoal(shell);
  shell.panes.run("audit");
}

async function offerBack(shell: Shell, goals: Goal[]): Promise<void> {
  const [first] = goals;
  if (first === undefined) return;
  const before = shell.host.engine;
  const only = goals.length === 1;
  const choice = await shell.offers.make<Goal | "show" | "no">({
    title: only ? "A goal is still open here" : "Goals are still open here",
    text: only ? standingOf(first) : "Carry on with one of them?",
    details: only ? [oneLine(first.objective, OBJECTIVE_LENGTH)] : [],
    choices: [
      ...(only
        ? [{ value: first, label: first.status === "review" ? "Review it" : "Carry on with it" }]
        : choicesOf(goals)),
      ...(only && first.status !== "review" ? [{ value: "show" as const, label: "Show it, but keep it stopped" }] : []),
      { value: "no", label: "Not now" },
    ],
    stands: () => shell.host.engine === before,
    reminder: `${only ? "A goal is" : "Goals are"} still open here. /goal resume carries on.`,
  });
  if (choice === "show") await shell.host.take(first.id, null, keepStopped);
  else if (choice !== null && choice !== "no") await carryOn(shell, choice);
}

function choicesOf(goals: Goal[]): { value: Goal; label: string; description: string }[] {
  return goals
    .slice(0, MOST_OFFERED)
    .map((goal) => ({ value: goal, label: oneLine(goal.objective, 70), description: oneLine(standingOf(goal), 70) }));
}

function standingOf({ reason, progress }: Goal): string {
  return reason || (progress.passes === 0 ? "No work has been done on it yet." : "Whatever was running it has gone.");
}

function keepStopped({ record }: Engine): void {
  record.halt({ outcome: "interrupted", reason: "Paused: nothing was running it." });
}
