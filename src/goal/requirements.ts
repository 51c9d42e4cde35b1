import type { Actor, Requirement } from "./records";
import type { GoalOptions } from "./settings";
import { oneLine } from "./text";
import { normalise, References, saysSomething } from "./wording";

/** The list with the texts that are new to it added, each under the next free id. */
export function addRequirements(existing: readonly Requirement[], texts: readonly string[], by: Actor): Requirement[] {
  const all = [...existing];
  const known = new Set(all.flatMap(({ id, text }) => [normalise(text), normalise(`${id} ${text}`)]));
  let last = all.reduce((highest, { id }) => Math.max(highest, Number(id.slice(1))), 0);
  for (const text of texts) {
    if (text === "" || known.has(normalise(text))) continue;
    known.add(normalise(text));
    last += 1;
    all.push({ id: `R${last}`, text, by, evidence: null });
  }
  return all;
}

/** The person's new list. A requirement that stays keeps its id and its evidence. */
export function replaceRequirements(existing: readonly Requirement[], texts: readonly string[]): Requirement[] {
  const wanted = new Set(texts.map(normalise));
  return addRequirements(existing, texts, "person").filter(({ text }) => wanted.has(normalise(text)));
}

/** The options, with their requirements put after the existing ones instead of in their place. */
export function addedRequirements(existing: readonly Requirement[], options: GoalOptions): GoalOptions {
  const { require } = options;
  return require === undefined ? options : { ...options, require: [...existing.map(({ text }) => text), ...require] };
}

/** Gives each requirement the evidence of the entry that names it. */
export function cover(
  requirements: readonly Requirement[],
  entries: readonly string[],
): { requirements: Requirement[]; problems: string[] } {
  if (requirements.length === 0) return { requirements: [], problems: [] };
  const references = new References(requirements);
  const covered = new Map(requirements.map((requirement) => [requirement.id, requirement]));
  const owners = new Map(
    requirements.map((requirement) => [evidenceIn(requirement.evidence, requirement), requirement.id]),
  );

  const problems = entries.flatMap((entry) => {
    const refusal = `requirementCoverage "${oneLine(entry, 60)}" was not saved`;
    const requirement = references.find(entry);
    if (requirement === undefined) return [`${refusal}: start it with one requirement's id, as in "R1: …".`];
    const evidence = evidenceIn(entry, requirement);
    if (!saysSomething(evidence)) return [`${refusal}: say what shows that ${requirement.id} is met.`];
    const owner = owners.get(evidence) ?? requirement.id;
    if (owner !== requirement.id) return [`${refusal}: it repeats the evidence for ${owner}; each needs its own.`];
    owners.set(evidence, requirement.id);
    covered.set(requirement.id, { ...requirement, evidence: entry });
    return [];
  });
  return { requirements: [...covered.values()], problems };
}

/** What an entry says besides naming its requirement. */
function evidenceIn(entry: string | null, { id, text }: Requirement): string {
  return ` ${normalise(entry ?? "")} `
    .replace(` ${id.toLowerCase()} `, " ")
    .replace(` ${normalise(text)} `, " ")
    .trim();
}
