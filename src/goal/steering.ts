import type { SnapshotId } from "./evidence";
import type { Goal } from "./goal";
import type { SteeringEntry, TermChange, Words } from "./steering-entry";
import { oneLine } from "./text";

/** The terms that the agent's prompts state. It is not told of limits, models or hidden checks. */
const STATED_TERMS: readonly string[] = [
  "objective",
  "require",
  "check",
  "guard",
  "repeat",
  "paths",
  "allowFailing",
  "measure",
  "target",
  "serve",
  "serveUrl",
];

export function isWords(entry: SteeringEntry): entry is Words {
  return entry.kind === "typed" || entry.kind === "told" || entry.kind === "rejected";
}

/** Whether the agent learns of the entry only if goal-shell tells it. */
export function needsTelling(entry: SteeringEntry): boolean {
  return entry.kind === "changed" ? STATED_TERMS.includes(entry.term) : isWords(entry) && entry.kind !== "typed";
}

/** Whether the entry changes what the work is for, which no check would notice. */
export function changesTheAim(entry: SteeringEntry): boolean {
  return entry.kind === "changed" ? entry.term === "objective" || entry.term === "require" : isWords(entry);
}

/** What the agent has not been told yet. */
export function newsOf({ steering, prompting }: Goal): SteeringEntry[] {
  return steering.slice(prompting.heard).filter(needsTelling);
}

/** Whether a claim that the agent made now would be about terms that no longer hold. */
export function isBehindTerms(goal: Goal): boolean {
  // With no pass there was no prompt to miss: whoever does the work has the rejection from the person.
  const news = newsOf(goal).filter(({ kind }) => kind !== "rejected" || goal.progress.passes > 0);
  return news.some(changesTheAim) || goal.prompting.unreadSince !== null;
}

/** The files as the person last saw them in a review that sent the work back. */
export function reviewedSnapshot({ steering }: Goal): SnapshotId | null {
  return steering.findLast((entry) => entry.kind === "rejected")?.snapshot ?? null;
}

export function droppedBy({ from, to }: Pick<TermChange, "from" | "to">): string[] {
  return Array.isArray(from) && Array.isArray(to) ? from.filter((entry) => !to.includes(entry)) : [];
}

/** A sentence for each list that these entries shortened. */
export function droppedText(entries: readonly SteeringEntry[]): string[] {
  return entries.flatMap((entry) => {
    const dropped = entry.kind === "changed" ? droppedBy(entry) : [];
    if (entry.kind !== "changed" || dropped.length === 0) return [];
    return `Dropped from ${entry.term}: ${dropped.map((text) => `"${oneLine(text, 200)}"`).join(", ")}.`;
  });
}
