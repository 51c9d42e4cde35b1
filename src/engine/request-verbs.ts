import { GoalError } from "../goal/errors";
import type { Goal } from "../goal/goal";
import { parseReport } from "../goal/report";
import { statusText } from "../goal/status-text";
import { listSome, oneLine } from "../goal/text";
import { type AgentVerbs, stoppedText } from "./agent-verbs";
import { refuseIfPersonOnly } from "./authority";
import { requireNote } from "./follow-up";
import type { GoalRecord } from "./goal-record";
import type { GoingBackVerbs } from "./going-back-verbs";
import type { PersonVerbs } from "./person-verbs";
import { type Answer, type Reply, type Request, refusedReply } from "./requests";
import type { SteeringVerbs } from "./steering-verbs";

interface Verbs {
  record: GoalRecord;
  agent: AgentVerbs;
  person: PersonVerbs;
  steering: SteeringVerbs;
  goingBack: GoingBackVerbs;
}

const CLOSING_VERBS: Readonly<Record<string, Request["verb"]>> = {
  complete: "finish",
  blocked: "block",
  cancelled: "cancel",
};

/** Runs the verb that a request names, if its sender may use it, and words the result for that sender. */
export async function answerRequest(verbs: Verbs, request: Request, turnFollows: boolean): Promise<Reply> {
  const { record } = verbs;
  const { signal, goal } = record;
  try {
    const answer = await perform(verbs, request, turnFollows);
    return {
      ok: true,
      ...(typeof answer === "string" ? { text: answer } : answer),
      goal: record.view(),
      action: request.verb,
    };
  } catch (error) {
    const stopped = signal.aborted && goal.status !== "active";
    if (!(error instanceof GoalError) && !stopped) throw error;
    const refusal = error instanceof GoalError ? error : new GoalError(stoppedText(goal, request.actor));
    return { ...refusedReply(refusal), goal: record.view() };
  }
}

async function perform(verbs: Verbs, request: Request, turnFollows: boolean): Promise<Answer | string> {
  const { record, agent, person, steering } = verbs;
  const { verb, actor, objective, options = {}, note } = request;
  refuseIfPersonOnly(verb, actor);
  if (verb === "status") return statusText(record.view(), actor, Date.now());
  if (verb === "restore") return verbs.goingBack.restore(request.target ?? "best", turnFollows);
  record.requireOpen();
  const report = parseReport(request.input);
  switch (verb) {
    case "checkpoint":
    case "update":
      return agent.checkpoint(report, actor, verb === "checkpoint");
    case "finish":
      return agent.finish(report, actor, turnFollows);
    case "block":
      return agent.block(report, actor);
    case "cancel":
      return agent.cancel(report, actor);
    case "close": {
      const meant = CLOSING_VERBS[report.completionStatus ?? ""];
      if (meant !== undefined) return perform(verbs, { ...request, verb: meant }, turnFollows);
      throw new GoalError("close needs a completionStatus (--status) of complete, blocked or cancelled.");
    }
    case "pause":
      person.pause();
      return record.goal.reason;
    case "resume":
      await person.resume();
      return "Resumed.";
    case "set":
      person.amend({ options, ...(objective && { objective }) });
      await person.detectChecks();
      return "Changed.";
    case "tell":
      return steering.tell(note ?? "");
    case "approve":
      await person.approve(note);
      return record.goal.reason;
    case "reject":
      await person.resume(requireNote(note), request.keepTests);
      return `Sent back with your note.${request.keepTests ? keptTestsText(record.goal) : ""}`;
  }
}

function keptTestsText({ steering }: Goal): string {
  const files = steering.findLast((entry) => entry.kind === "rejected")?.keptTests ?? [];
  return files.length === 0
    ? " No changed test was waiting for your review."
    : ` The changes to ${oneLine(listSome(files))} are accepted.`;
}
