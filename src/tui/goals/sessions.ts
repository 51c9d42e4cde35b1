import type { Agent } from "../../agent/port";
import type { Engine } from "../../engine/engine";
import { stopFor } from "../../goal/causes";
import { GoalError } from "../../goal/errors";
import type { Goal } from "../../goal/goal";
import { oneLine } from "../../goal/text";
import type { Panes } from "../../panes/panes";
import { spentLimit } from "../../policy/limits";
import { BACK_TO_THE_GOAL } from "../../policy/next-step";
import type { Host } from "../../runner/host/host";
import { goalDir, stateHome } from "../../store/home";
import { movedFolderHint } from "../../store/moved-goals";
import { endOrphans } from "../../store/owner";
import { clearAbandonedSwarms } from "../../swarm/abandoned";
import type { Chord, CurrentGoal } from "./current-goal";
import { idleGoals, idleGoalsOfSession } from "./idle-goals";
import type { Offers } from "./offers";
import type { Resuming } from "./resuming";

const MOST_OFFERED = 6;
const OBJECTIVE_LENGTH = 200;

interface Parts {
  agent: Agent;
  host: Pick<Host, "take" | "sessionId">;
  current: CurrentGoal;
  panes: Pick<Panes, "choose" | "notice" | "run">;
  offers: Pick<Offers, "make">;
  resuming: Pick<Resuming, "resume">;
  chord: Chord;
}

/** Takes up the goals that earlier runs left open, and follows Copilot from one session to another. */
export class Sessions {
  constructor(private readonly parts: Parts) {}

  /** Ends the processes that dead runs left in this folder, since they may still be spending credits. */
  async endDeadRuns(): Promise<void> {
    const { agent, current, panes } = this.parts;
    const { env } = agent;
    const { root } = current;
    await Promise.all(idleGoals(env, root).map(({ id }) => endOrphans(goalDir(stateHome(env), id))));
    for (const warning of await clearAbandonedSwarms(root, agent)) panes.notice(warning);
  }

  offerGoalsLeftHere(): Promise<void> {
    return this.#offer(idleGoals(this.parts.agent.env, this.parts.current.root));
  }

  /** Takes up the goal of the session that Copilot moved to, or offers to bring the paused one along. */
  async follow(sessionId: string, pausedGoal: boolean): Promise<void> {
    const { agent, host, current, panes, chord } = this.parts;
    const goals = idleGoalsOfSession(agent.env, sessionId);
    const [goal] = goals;
    if (goal === undefined || current.open?.goal.status === "active") {
      if (pausedGoal) await this.#offerCarryingOver("Copilot is in another session now, so the goal is paused.");
    } else if (goals.length > 1) await this.#offer(goals);
    else if ((goal.status === "active" || goal.cause === "shell-closed") && spentLimit(goal) === undefined) {
      await (await host.take(goal.id, BACK_TO_THE_GOAL)).person.resume();
      panes.notice(`This session's goal carries on. ${chord("pause")} pauses it.`);
    } else await host.take(goal.id, null, leaveStopped);
  }

  /** Offers to bring the goal along, if Copilot's move to another folder paused it. */
  async followMove(movedAt: number): Promise<void> {
    const goal = this.parts.current.open?.goal;
    if (goal?.outcome !== "interrupted" || goal.times.stoppedAt < movedAt) return;
    await this.#offerCarryingOver(`Copilot is in another folder now, so the goal is paused. It stays in ${goal.cwd}.`);
  }

  /** Resumes the open goal, or else one that was left in this folder. `later` runs the part that may open a dialog. */
  async resumeAny(later: (work: () => unknown) => unknown): Promise<void> {
    const { agent, current, panes, resuming } = this.parts;
    if (current.open !== null) return resuming.resume();
    const goals = idleGoals(agent.env, current.root);
    if (goals.length === 0) {
      throw new GoalError(
        `No goal is open here. ${movedFolderHint(stateHome(agent.env)) ?? "Give an objective to start one."}`,
      );
    }
    later(async () => {
      const question = { title: "Which goal?", text: "These are open here.", choices: choicesOf(goals) };
      const goal = goals.length === 1 ? goals[0] : await panes.choose(question);
      if (goal) await this.#carryOn(goal);
    });
  }

  async #offerCarryingOver(why: string): Promise<void> {
    const { host, current, offers, resuming, chord } = this.parts;
    const { open } = current;
    const { sessionId } = host;
    if (open === null) return;
    const carries = await offers.make({
      title: "Carry the goal over?",
      text: why,
      details: [oneLine(open.goal.objective, OBJECTIVE_LENGTH)],
      choices: [
        { value: true, label: "Carry on with it here" },
        { value: false, label: "Leave it paused" },
      ],
      applies: () => current.open === open && open.goal.status === "paused" && host.sessionId === sessionId,
      reminder: `The goal is paused. ${chord("pause")} carries it over.`,
    });
    if (carries) await resuming.resume();
  }

  /** Takes a goal that nobody is running. Resumes it, or opens the review that it waits for. */
  async #carryOn({ id }: Goal): Promise<void> {
    const { host, panes, resuming } = this.parts;
    const { goal } = await host.take(id);
    if (goal.status !== "review") return resuming.resume();
    panes.run("audit");
  }

  async #offer(goals: Goal[]): Promise<void> {
    const { host, current, offers } = this.parts;
    const [first] = goals;
    if (first === undefined) return;
    const before = current.shown;
    const only = goals.length === 1;
    const inReview = first.status === "review";
    const choice = await offers.make<Goal | "show" | "no">({
      title: only ? "A goal is still open here" : "Goals are still open here",
      text: only ? whyStopped(first) : "Carry on with one of them?",
      details: only ? [oneLine(first.objective, OBJECTIVE_LENGTH)] : [],
      choices: [
        ...(only ? [{ value: first, label: inReview ? "Review it" : "Carry on with it" }] : choicesOf(goals)),
        ...(only && !inReview ? [{ value: "show" as const, label: "Show it, but keep it stopped" }] : []),
        { value: "no", label: "Not now" },
      ],
      applies: () => current.shown === before,
      reminder: `${only ? "A goal is" : "Goals are"} still open here. /goal resume carries on.`,
    });
    if (choice === "show") await host.take(first.id, null, leaveStopped);
    else if (choice !== null && choice !== "no") await this.#carryOn(choice);
  }
}

function choicesOf(goals: Goal[]): { value: Goal; label: string; description: string }[] {
  return goals
    .slice(0, MOST_OFFERED)
    .map((goal) => ({ value: goal, label: oneLine(goal.objective, 70), description: oneLine(whyStopped(goal), 70) }));
}

function whyStopped({ reason, progress }: Goal): string {
  return reason || (progress.passes === 0 ? "No work has been done on it yet." : "Whatever was running it has gone.");
}

function leaveStopped(engine: Engine): void {
  engine.stop(stopFor("not-running"));
}
