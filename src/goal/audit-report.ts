// The audit lines that judge the agent's account of its work.
import { doubt, gap, holds, type Judgement } from "./finding";
import { currentSnapshot, type Goal, openItems } from "./goal";
import type { QueueItem } from "./records";
import { listSome, oneLine, plural } from "./text";
import { saysSomething } from "./wording";

export function judgeClaim(goal: Goal): Judgement {
  if (goal.claim === null) return gap("agent", "the agent has not said that it is done");
  const { summary, snapshot } = goal.claim;
  if (snapshot !== currentSnapshot(goal))
    return gap("agent", "files changed after the agent said it was done", [summary]);
  if (!saysSomething(summary)) return gap("agent", "the summary does not say what was done", [summary]);
  const { obstacle } = goal.evidence;
  if (obstacle?.snapshot === snapshot)
    return { ...doubt(goal.prompting.told, obstacle.detail, obstacle.detail, [summary]), cause: obstacle.cause };
  return holds("the agent said so, for these files", [summary]);
}

export function judgeInspection(goal: Goal): Judgement {
  if (goal.progress.looked) {
    const files = [...goal.progress.filesRead];
    return holds(files.length > 0 ? `read ${listSome(files, 3)}` : "used its tools on the project");
  }
  if (goal.progress.watched) return gap("agent", "the agent was not seen to look at the project");
  // Reading the goal tools' own files says nothing about the project.
  const ownFiles = /\b(?:goalctl|goal-context)\.\w+/i;
  const evidence = goal.notes.inspectionEvidence.filter(
    (entry) => saysSomething(entry) && (!ownFiles.test(entry) || /goalctl|goal.system/i.test(goal.objective)),
  );
  if (evidence.length === 0) return gap("agent", "no inspectionEvidence says what was looked at");
  return holds("by its own report", evidence.slice(-10));
}

export function judgeCoverage({ requirements, claim }: Goal): Judgement {
  if (requirements.length === 0) {
    return claim !== null && saysSomething(claim.summary)
      ? holds("the summary covers the objective")
      : gap("later", "the objective needs a summary");
  }
  const evidence = requirements.flatMap((requirement) => requirement.evidence ?? []);
  const missing = requirements.filter((requirement) => requirement.evidence === null);
  if (missing.length === 0) return holds(`evidence for ${plural(requirements.length, "requirement")}`, evidence);
  return gap("agent", `no evidence for ${listSome(missing.map(label), 10, "; ")}`, evidence);
}

export function judgeQueue(goal: Goal): Judgement {
  const items = [...goal.items.values()];
  const dropped = items.filter((item) => item.state === "dropped");
  const evidence = items.flatMap((item) => {
    if (item.state === "dropped") return `${label(item)}: removed without being marked done`;
    if (item.state === "struck") return `${label(item)}: struck by the person`;
    if (item.resolution === null) return [];
    return `${label(item)}: ${item.resolution.status}, ${item.resolution.resolution} (${item.resolution.evidence.join("; ")})`;
  });
  const removed = dropped.length > 0 ? `; removed without being marked done: ${listSome(dropped.map(label), 3)}` : "";
  const open = openItems(goal);
  if (open.length === 0) return holds(`nothing remains${removed}`, evidence);
  return gap("agent", `${open.length} open: ${listSome(open.map(label), 10, "; ")}${removed}`, evidence);
}

function label({ id, text }: Pick<QueueItem, "id" | "text">): string {
  return `${id} ${oneLine(text, 120)}`;
}
