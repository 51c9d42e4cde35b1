// What the agent may do to a goal. The person's `goalctl` uses the same verbs.
import { audit } from "../goal/audit";
import { checkpointOf } from "../goal/checkpoint";
import { GoalError } from "../goal/errors";
import { type Goal, openItems } from "../goal/goal";
import type { Actor } from "../goal/records";
import type { Report } from "../goal/report";
import { listSome, oneLine } from "../goal/text";
import { normalise, saysSomething } from "../goal/wording";
import { lines } from "../prompts/goal-text";
import { refusalText } from "../prompts/prompts";
import { remark } from "../prompts/template";
import type { Engine } from "./engine";

const MOST_ITEMS_ECHOED = 20;

export async function checkpoint(engine: Engine, report: Report, by: Actor, promotes: boolean): Promise<string> {
  const { record, goal } = engine;
  const { completionStatus: status, sourcePrompt: _, ...content } = report;
  if (status === "complete" || status === "cancelled") {
    throw new GoalError(
      `A checkpoint cannot make a goal ${status}. Use ${status === "complete" ? "finish" : "cancel"}.`,
    );
  }
  if (status === "blocked") return block(engine, report, by);
  if (status === undefined && Object.keys(content).length === 0) {
    throw new GoalError("Nothing to save. Give historyNote, doneSoFar, remaining or discoveredIssues.");
  }
  await engine.evidence.readFiles();
  const problems = save(engine, report, by, report.historyNote ?? report.doneSoFar?.join("; ") ?? "");
  if (goal.status === "draft" && status !== "draft" && (promotes || status === "active")) {
    record.append({ type: "resumed", feedback: null });
  } else if (status === "active" && goal.status !== "active") {
    if (by === "person") await engine.person.resume();
    else problems.push(`The goal stays ${goal.status}: only the user can resume it.`);
  }
  const open = openItems(goal).map(({ id, text }) => `${id} ${oneLine(text, 60)}`);
  const queue = open.length === 0 ? "" : ` Open: ${listSome(open, MOST_ITEMS_ECHOED, "; ")}`;
  return lines(`Saved.${queue}`, ...problems);
}

/** `turnFollows`: the claim is sealed when the agent's turn ends. Otherwise it is sealed at once. */
export async function finish(engine: Engine, report: Report, by: Actor, turnFollows: boolean): Promise<string> {
  const { record, goal, passes } = engine;
  const problems = save(engine, report, by, null);
  if (goal.status === "draft") record.append({ type: "resumed", feedback: null });
  if (goal.status !== "active") throw new GoalError(haltedText(goal, by));

  const summary = report.summary ?? report.historyNote ?? goal.notes.doneSoFar.slice(-5).join("; ");
  const gaps = await passes.claim(summary, report.changedTests ?? []);
  if (gaps.length > 0) {
    throw new GoalError(lines(...problems, refusalText(goal, gaps), goal.status !== "active" && haltedText(goal, by)));
  }
  if (!turnFollows) {
    if (await passes.seal()) return goal.reason;
    throw new GoalError("The files changed while the claim was being audited. Finish again when they are at rest.");
  }
  const { findings, verdict } = audit(goal);
  const decisive = findings.find(({ settledBy }) => settledBy === "person") ?? findings.at(-1);
  return remark(verdict === "accepted" ? "accepted" : "forReview", {
    detail: decisive?.detail.replace(/\.$/, "") ?? "",
  });
}

export function block(engine: Engine, report: Report, by: Actor): string {
  const { record, goal, calls } = engine;
  const named = (report.blockers ?? []).filter(saysSomething);
  const standing = openItems(goal, "blocker").map(({ text }) => text);
  if (named.length + standing.length === 0) {
    throw new GoalError(
      "Name the blocker: what stands in the way, and what the user must do (blockers, or --blocker).",
    );
  }
  const unfounded = goal.progress.watched && !calls.sawTrouble && goal.progress.walls === 0;
  if (by === "agent" && goal.status === "active" && unfounded && !goal.prompting.blockQuestioned) {
    save(engine, { ...report, blockers: undefined }, by, null);
    record.append({ type: "block-questioned" });
    throw new GoalError(remark("blockQuestioned"));
  }
  return stopBlocked(engine, report, by, [...standing, ...named]);
}

/** The agent cannot cancel a person's goal: it can only say that it is blocked. */
export function cancel(engine: Engine, report: Report, by: Actor): string {
  const { record, goal } = engine;
  const why = report.summary ?? report.historyNote ?? "";
  if (by === "agent" && goal.openedBy === "person") {
    const standing = openItems(goal, "blocker").map(({ text }) => text);
    return stopBlocked(engine, report, by, [...standing, `The agent asked to cancel${why ? `: ${why}` : "."}`]);
  }
  save(engine, report, by, null);
  record.append({ type: "stopped", outcome: "cancelled", reason: `Cancelled${why ? `: ${oneLine(why, 300)}` : "."}` });
  return goal.reason;
}

export function haltedText(goal: Goal, to: Actor): string {
  if (to === "agent") return remark("halted", { reason: goal.reason });
  return `The goal is ${goal.status === "review" ? "in review" : goal.status}. ${goal.reason} Use \`goalctl resume\` or \`goalctl approve\`.`;
}

function stopBlocked(engine: Engine, report: Report, by: Actor, blockers: string[]): string {
  const { record, goal } = engine;
  save(engine, { ...report, blockers }, by, null);
  const reason = `Blocked: ${oneLine(listSome([...new Set(blockers)], 3, "; "), 500)}`;
  // What the person decided stands, whatever the agent says afterwards.
  if (by === "person" || goal.status === "active" || goal.status === "draft") {
    record.append({ type: "stopped", outcome: "blocked", reason });
  }
  return by === "agent" ? haltedText(goal, by) : reason;
}

/** Journals the sound parts of a report, and returns a problem for each of the others. */
function save({ record }: Engine, report: Report, by: Actor, note: string | null): string[] {
  let problems: string[] = [];
  record.decide((goal) => {
    record.requireOpen();
    const saved = checkpointOf(goal, report, by, note);
    problems = saved.problems;
    const { objective } = report;
    if (!objective || normalise(objective) === normalise(goal.objective)) return [saved.event];
    if (by === "person") return [saved.event, { type: "amended", objective, settings: {} }];
    problems.push("The objective was not changed: only the user can change it.");
    return [saved.event];
  });
  return problems;
}
