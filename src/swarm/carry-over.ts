// What one goal of a swarm hands to another. Each numbers its own lists, so entries are matched by their words.
import type { Checkpoint } from "../goal/checkpoint";
import type { NewEvent } from "../goal/events";
import type { Goal } from "../goal/goal";
import { NOTE_LISTS, type Notes, type QueueItem } from "../goal/records";
import { normalise } from "../goal/wording";

const BLANK = { type: "checkpoint", note: null, snapshot: null, items: [], requirements: [], notes: {} } as const;

/** The agent's account of its work: coverage, queue and notes. What the person has struck or withdrawn stays so. */
export function accountOf(from: Goal, to: Goal): Checkpoint {
  const struck = new Set([...to.items.values()].filter(({ state }) => state === "struck").map(keyOf));
  const wanted = new Map(to.requirements.map((requirement) => [keyOf(requirement), requirement]));
  const requirements = from.requirements.flatMap((requirement) => {
    const same = wanted.get(keyOf(requirement));
    if (same !== undefined) return [{ ...same, evidence: requirement.evidence }];
    return requirement.by === "agent" ? [requirement] : [];
  });
  const items = [...from.items.values()].filter((item) => !struck.has(keyOf(item)));
  return {
    ...BLANK,
    by: "agent",
    items: renumber(items, [...to.items.values()]),
    requirements: renumber(requirements, to.requirements),
    notes: without(from.notes, from.briefing, to.notes),
  };
}

/** What the person has told `from`, along with these items of its queue. */
export function briefingFrom(from: Goal, items: readonly QueueItem[], to: Goal): Checkpoint {
  const notes = without(from.briefing, to.notes);
  return { ...BLANK, by: "person", items: renumber(items, [...to.items.values()]), requirements: [], notes };
}

/** What goal-shell saw for itself. Verdicts are by snapshot, so they count only on the very files that were judged. */
export function observationsOf(from: Goal, to: Goal): NewEvent[] {
  const looked: NewEvent[] = from.progress.looked ? [{ type: "looked", files: [...from.progress.filesRead] }] : [];
  const verdicts = sameTerms(from, to) ? [...from.evidence.inspections.values()] : [];
  return [...looked, ...verdicts.map((inspection): NewEvent => ({ type: "inspected", inspection }))];
}

/** Whether a claim or a verdict on the one goal is one on the other. */
export function sameTerms(one: Goal, other: Goal): boolean {
  const terms = (goal: Goal): string => JSON.stringify([goal.objective, personRequirements(goal).sort()]);
  return terms(one) === terms(other);
}

export function personRequirements(goal: Goal): string[] {
  return goal.requirements.filter(({ by }) => by === "person").map(({ text }) => text);
}

interface Entry {
  /** A letter for the list, then a number. */
  id: string;
  text: string;
}

function keyOf({ id, text }: Entry): string {
  return `${id[0]} ${normalise(text) || text}`;
}

/** Gives each entry the id that its words have among `existing`, or else the next free one. */
function renumber<Each extends Entry>(entries: readonly Each[], existing: readonly Entry[]): Each[] {
  const ids = new Map(existing.map((entry) => [keyOf(entry), entry.id]));
  const highest = new Map<string, number>();
  for (const { id } of existing)
    highest.set(id.charAt(0), Math.max(highest.get(id.charAt(0)) ?? 0, Number(id.slice(1))));
  return entries.map((entry) => {
    const known = ids.get(keyOf(entry));
    if (known !== undefined) return { ...entry, id: known };
    const letter = entry.id.charAt(0);
    const next = (highest.get(letter) ?? 0) + 1;
    highest.set(letter, next);
    return { ...entry, id: `${letter}${next}` };
  });
}

function without(notes: Notes, ...others: Notes[]): Partial<Notes> {
  const lists = NOTE_LISTS.map((list) => {
    const known = new Set(others.flatMap((other) => other[list]));
    return [list, notes[list].filter((text) => !known.has(text))] as const;
  });
  return Object.fromEntries(lists.filter(([, texts]) => texts.length > 0));
}
