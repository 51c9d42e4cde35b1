// These functions copy state between a parent goal and a worker's goal. Their ids differ, so entries match by text.

import type { Checkpoint } from "./checkpoint";
import type { NewEvent } from "./events";
import type { Goal } from "./goal";
import { NOTE_LISTS, type Notes, type QueueItem } from "./records";
import { isWords } from "./steering";
import { normalise } from "./wording";

const BLANK = { type: "checkpoint", note: null, snapshot: null, items: [], requirements: [], notes: {} } as const;

/** Copies the agent's coverage, queue and notes. Items that the person struck or withdrew do not come back. */
export function agentReportOf(from: Goal, to: Goal): Checkpoint {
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

/** Copies the person's notes, along with the given items of the queue. */
export function briefingFrom(from: Goal, items: readonly QueueItem[], to: Goal): Checkpoint {
  const notes = without(from.briefing, to.notes);
  return { ...BLANK, by: "person", items: renumber(items, [...to.items.values()]), requirements: [], notes };
}

/** Copies which files the agent read, and the Inspector's verdicts. Each verdict holds for one snapshot only. */
export function observationsOf(from: Goal, to: Goal): NewEvent[] {
  const looked: NewEvent[] = from.progress.looked ? [{ type: "looked", files: [...from.progress.filesRead] }] : [];
  const verdicts = sameTerms(from, to) ? [...from.evidence.inspections.values()] : [];
  return [...looked, ...verdicts.map((inspection): NewEvent => ({ type: "inspected", inspection }))];
}

/** A claim or a verdict carries over only if the objective, the person's requirements and their words are the same. */
export function sameTerms(one: Goal, other: Goal): boolean {
  const terms = (goal: Goal): string =>
    JSON.stringify([goal.objective, personRequirements(goal).sort(), [...new Set(wordsOf(goal))].sort()]);
  return terms(one) === terms(other);
}

/** Copies what the person has said, apart from a note that is still to be delivered as a rejection. */
export function wordsFrom({ steering, prompting }: Goal): NewEvent[] {
  return steering
    .filter(isWords)
    .filter(({ kind, text }) => kind !== "rejected" || text !== prompting.feedback)
    .map((entry) => ({
      type: "said",
      how: "told",
      text: entry.text,
      answers: entry.kind === "rejected" ? null : entry.answers,
    }));
}

function wordsOf({ steering }: Goal): string[] {
  return steering.filter(isWords).map(({ text }) => text);
}

export function personRequirements(goal: Goal): string[] {
  return goal.requirements.filter(({ by }) => by === "person").map(({ text }) => text);
}

interface Entry {
  /** An id is a letter that names the list, followed by a number. */
  id: string;
  text: string;
}

function keyOf({ id, text }: Entry): string {
  return `${id[0]} ${normalise(text) || text}`;
}

/** Gives each entry the id of the existing entry with the same text, or else the next free id. */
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
