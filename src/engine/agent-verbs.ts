import { audit } from "../goal/audit";
import { stopFor } from "../goal/causes";
import { checkpointOf } from "../goal/checkpoint";
import { GoalError, type Refusal } from "../goal/errors";
import { type Goal, openItems } from "../goal/goal";
import type { Actor } from "../goal/records";
import type { Report } from "../goal/report";
import { commandsOf } from "../goal/settings";
import { isBehindTerms } from "../goal/steering";
import { listSome, oneLine } from "../goal/text";
import { viewOf } from "../goal/view-of";
import { normalise, saysSomething } from "../goal/wording";
import { whatNext } from "../policy/what-next";
import { lines } from "../prompts/goal-text";
import { refusalText } from "../prompts/prompts";
import { remark } from "../prompts/template";
import type { EventWriter } from "./event-writer";
import type { Evidence } from "./evidence";
import type { Passes } from "./passes";
import type { PersonVerbs } from "./person-verbs";
import type { Answer } from "./requests";
import type { SessionVerbs } from "./session-verbs";
import type { ToolCalls } from "./tool-calls";

interface Parts {
  evidence: Evidence;
  passes: Passes;
  calls: ToolCalls;
  person: PersonVerbs;
  session: SessionVerbs;
}

const MOST_ITEMS_ECHOED = 20;

/** What the agent may do to a goal. The person's `goalctl` uses these verbs too. Each returns its answer. */
export class AgentVerbs {
  readonly #writer: EventWriter;
  readonly #parts: Parts;

  constructor(writer: EventWriter, parts: Parts) {
    this.#writer = writer;
    this.#parts = parts;
  }

  async checkpoint(report: Report, by: Actor, startsDraft: boolean): Promise<Answer> {
    const { goal } = this.#writer;
    const { completionStatus: status, sourcePrompt: _, ...content } = report;
    if (status === "complete" || status === "cancelled") {
      const verb = status === "complete" ? "finish" : "cancel";
      throw new GoalError(`A checkpoint cannot make a goal ${status}. Use ${verb}.`);
    }
    if (status === "blocked") return this.block(report, by);
    if (status === undefined && Object.keys(content).length === 0) {
      throw new GoalError("Nothing to save. Give historyNote, doneSoFar, remaining or discoveredIssues.");
    }
    await this.#parts.evidence.readFiles();
    const { problems, refusals } = this.#save(report, by, report.historyNote ?? report.doneSoFar?.join("; ") ?? "");
    if (goal.status === "draft" && status !== "draft" && (startsDraft || status === "active")) {
      this.#writer.append({ type: "resumed", feedback: null });
    } else if (status === "active" && goal.status !== "active") {
      if (by === "person") await this.#parts.person.resume();
      else {
        problems.push(`The goal stays ${goal.status}: only the user can resume it.`);
        refusals.push("persons-resume");
      }
    }
    const open = openItems(goal).map(({ id, text }) => `${id} ${oneLine(text, 60)}`);
    const queue = open.length === 0 ? "" : ` Open: ${listSome(open, MOST_ITEMS_ECHOED, "; ")}`;
    return { text: lines(`Saved.${queue}`, ...problems), refusals };
  }

  /** With `turnFollows`, an accepted claim is sealed when the agent's turn ends. Otherwise it is sealed at once. */
  async finish(report: Report, by: Actor, turnFollows: boolean): Promise<string> {
    const { goal } = this.#writer;
    const { passes, session } = this.#parts;
    const { problems, refusals } = this.#save(report, by, null);
    if (goal.status === "draft") this.#writer.append({ type: "resumed", feedback: null });
    if (goal.status !== "active") throw new GoalError(stoppedText(goal, by));
    if (by === "agent" && isBehindTerms(goal)) throw new GoalError(session.refuseOlderClaim());

    const summary = report.summary ?? report.historyNote ?? goal.notes.doneSoFar.slice(-5).join("; ");
    const gaps = await passes.claim(summary, report.changedTests ?? []);
    if (gaps === "void" && by === "agent") throw new GoalError(session.refuseOlderClaim());
    if (gaps === "void") throw new GoalError("The goal was changed while the work was being checked. Finish again.");
    if (gaps.length > 0) {
      throw new GoalError(
        lines(...problems, refusalText(goal, gaps), goal.status !== "active" && stoppedText(goal, by)),
        { refusals: [...refusals, ...gaps.map(({ line }) => `gap:${line}` as const)] },
      );
    }
    if (!turnFollows) {
      if (await passes.seal()) return goal.reason;
      throw new GoalError("The files changed while the work was being checked. Finish again when they are at rest.");
    }
    const { findings, verdict } = audit(goal);
    const decisive = findings.find(({ settledBy }) => settledBy === "person") ?? findings.at(-1);
    const detail = decisive?.detail.replace(/\.$/, "") ?? "";
    return remark(verdict === "accepted" ? "accepted" : "forReview", { detail });
  }

  /** A block is questioned once, unless a call has failed or the agent has looked at a project whose checks are red. */
  block(report: Report, by: Actor): Answer {
    const { goal } = this.#writer;
    const named = (report.blockers ?? []).filter(saysSomething);
    if (named.length + openItems(goal, "blocker").length === 0) {
      throw new GoalError(
        "Name the blocker: what stands in the way, and what the user must do (blockers, or --blocker).",
        { refusals: ["no-blocker"] },
      );
    }
    const red = commandsOf(goal.settings).some(
      (command) => (goal.evidence.lastRuns.get(command)?.run.result ?? "pass") !== "pass",
    );
    const { watched, looked, walls } = goal.progress;
    const unfounded = watched && !(red && looked) && !this.#parts.calls.memory.sawFailure && walls === 0;
    if (by === "agent" && goal.status === "active" && unfounded && !goal.prompting.blockQuestioned) {
      this.#save({ ...report, blockers: undefined }, by, null);
      this.#writer.append({ type: "block-questioned" });
      throw new GoalError(remark("blockQuestioned"));
    }
    return { text: this.#stopBlocked(report, by, named) };
  }

  /** The agent cannot cancel a person's goal, so its cancel counts as a block. */
  cancel(report: Report, by: Actor): Answer {
    const { goal } = this.#writer;
    const why = report.summary ?? report.historyNote ?? "";
    if (by === "agent" && goal.openedBy === "person") {
      const text = this.#stopBlocked(report, by, [`The agent asked to cancel${why ? `: ${why}` : "."}`]);
      return { text, refusals: ["persons-cancel"] };
    }
    this.#save(report, by, null);
    this.#writer.append(stopFor("cancelled", why ? `: ${oneLine(why, 300)}` : "."));
    return { text: goal.reason };
  }

  #stopBlocked(report: Report, by: Actor, named: string[]): string {
    const { goal } = this.#writer;
    const blockers = [...openItems(goal, "blocker").map(({ text }) => text), ...named];
    this.#save({ ...report, blockers }, by, null);
    const detail = oneLine(listSome([...new Set(blockers)], 3, "; "), 500);
    const stop = stopFor(by === "agent" ? "agent-blocked" : "blocked-by-person", detail);
    // The agent cannot turn a goal that has already stopped into a blocked one.
    if (by === "person" || goal.status === "active" || goal.status === "draft") this.#writer.append(stop);
    return by === "agent" ? stoppedText(goal, by) : stop.reason;
  }

  /** Journals the valid parts of a report, and returns a problem for each of the others. */
  #save(report: Report, by: Actor, note: string | null): { problems: string[]; refusals: Refusal[] } {
    let problems: string[] = [];
    let refusals: Refusal[] = [];
    this.#writer.decide((goal) => {
      this.#writer.record.requireOpen();
      const saved = checkpointOf(goal, report, by, note);
      ({ problems, refusals } = saved);
      const { objective } = report;
      if (!objective || normalise(objective) === normalise(goal.objective)) return [saved.event];
      if (by === "person") return [saved.event, { type: "amended", objective, settings: {} }];
      problems.push("The objective was not changed: only the user can change it.");
      refusals.push("persons-terms");
      return [saved.event];
    });
    return { problems, refusals };
  }
}

export function stoppedText(goal: Goal, to: Actor): string {
  if (to === "agent") return remark("halted", { reason: goal.reason });
  return `The goal is ${goal.status === "review" ? "in review" : goal.status}. ${goal.reason} ${whatNext(viewOf(goal))}`.trimEnd();
}
