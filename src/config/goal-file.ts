import { basename } from "node:path";
import { UsageError } from "../goal/errors";
import type { GoalDraft, SuggestedCheck } from "../goal/settings";
import { type Item, readItems } from "./goal-file-items";
import { GATE, GUARD, labelNamed, labelWords } from "./goal-file-labels";
import { type MarkdownLine, readMarkdown } from "./markdown-lines";
import { readTextFile } from "./read-data";

export type GoalFile = GoalDraft & { suggested: SuggestedCheck[] };

type Section = "preamble" | "request" | "goal" | "criteria" | "scope" | "conventions" | "other";

const SECTIONS: readonly (readonly [RegExp, Section])[] = [
  [/^(user|original) request$/, "request"],
  [/^(refined goal|objective)$/, "goal"],
  [/^(acceptance|success) criteria$/, "criteria"],
  [/^scope( boundaries)?$/, "scope"],
  [/^((applicable )?(project )?conventions|constraints)$/, "conventions"],
];
const CRITERION_LABEL = /^(?:\*\*|__)?criterion ?\d+(?:\*\*|__)? ?[:.–—-](?:\*\*|__)?\s*/i;
const NO_COMMAND = /^[(_*]*(none|n\/a|not (found|applicable|specified)|no (quality|gate|command|test)s?)\b/i;

/** Reads plain text, or the goal skill's goal.md. A command in the file is only ever a suggestion. */
export function readGoalFile(path: string): GoalFile {
  const file = parseGoalFile(readTextFile(path), basename(path));
  if (file.objective === "")
    throw new UsageError(`${path} holds no goal. Write it as plain text, or under a "Refined Goal" heading.`);
  return file;
}

export function parseGoalFile(text: string, source: string): GoalFile {
  const lines = readMarkdown(text).filter(({ kind }) => kind !== "front-matter");
  const sections = splitSections(lines);
  const isStructured = [sections.goal, sections.request, sections.criteria].some(({ length }) => length > 0);
  if (!isStructured)
    return {
      objective: lines
        .map(({ raw }) => raw)
        .join("\n")
        .trim(),
      options: {},
      suggested: [],
    };

  const listed = readItems(sections.criteria);
  const under = (section: Section): Item[] => listed.filter(({ label }) => sectionOf(label, "criteria") === section);
  const criteria = under("criteria");
  const scope = [...under("scope"), ...readItems(sections.scope)];
  const conventions = [...under("conventions"), ...readItems(sections.conventions)];
  const require = criteria
    .filter(isProse)
    .map((item) => labelled({ ...item, text: item.literal ? item.text : item.text.replace(CRITERION_LABEL, "") }));
  const lists = { scope: scope.filter(isProse).map(labelled), constraints: conventions.filter(isProse).map(labelled) };
  return {
    objective: objectiveOf(sections),
    options: require.some(Boolean) ? { require: require.filter(Boolean) } : {},
    ...Object.fromEntries(Object.entries(lists).filter(([, list]) => list.length > 0)),
    suggested: [...criteria, ...scope, ...conventions]
      .filter((item) => !isProse(item))
      .flatMap((item) =>
        commandsIn(item).map(
          (command): SuggestedCheck => ({ command, role: item.label === GUARD ? "guard" : "check", source }),
        ),
      ),
  };
}

function splitSections(lines: MarkdownLine[]): Record<Section, MarkdownLine[]> {
  const sections: Record<Section, MarkdownLine[]> = {
    preamble: [],
    request: [],
    goal: [],
    criteria: [],
    scope: [],
    conventions: [],
    other: [],
  };
  let current: Section = "preamble";
  let level = 0;
  for (const line of lines) {
    const isHeading = line.kind === "heading";
    const words = isHeading || looksLikeHeading(line) ? labelWords(line.text) : "";
    const named = SECTIONS.find(([pattern]) => pattern.test(words))?.[1];
    if (named) {
      current = named;
      level = isHeading ? line.depth : 6;
      continue;
    }
    if (isHeading && line.depth <= level) current = sectionOf(line.text, "other");
    sections[current].push(line);
  }
  return sections;
}

/** Where the entries under a label belong, wherever in the file it stands. */
function sectionOf(title: string | null, otherwise: Section): Section {
  const label = labelNamed(title ?? "");
  return label === undefined ? otherwise : label.endsWith("scope") ? "scope" : "conventions";
}

/** People also write a heading as a line such as `**Acceptance criteria**` or `Acceptance criteria:`. */
function looksLikeHeading({ text, kind }: MarkdownLine): boolean {
  return (kind === "text" || kind === "wrapped") && /^[*_]*\p{L}[\p{L} ]*[*_:]*$/u.test(text.slice(0, 60));
}

/** Text that belongs to no known section is added to the objective, so that nothing in the file is lost. */
function objectiveOf({ preamble, request, goal, other }: Record<Section, MarkdownLine[]>): string {
  const title = preamble.find((line) => line.kind === "heading" || /^goal:/i.test(line.text));
  const main = prose(goal) || prose(request) || (title?.text ?? "").replace(/^goal\b\s*[:–—-]?\s*/i, "");
  return [main, prose(preamble.filter((line) => line !== title)), prose(other)].filter(Boolean).join("\n\n");
}

function prose(lines: MarkdownLine[]): string {
  const isContent = ({ kind, text }: MarkdownLine): boolean =>
    kind !== "blank" && !(kind === "markup" && /^[-=*_\s]+$/.test(text));
  const texts = lines
    .slice(Math.max(0, lines.findIndex(isContent)), lines.findLastIndex(isContent) + 1)
    .map(({ raw }) => raw);
  const isQuote = texts.every((text) => text.startsWith(">") || text.trim() === "");
  return (isQuote ? texts.map((text) => text.replace(/^> ?/, "")) : texts).join("\n").trim();
}

function isProse({ label }: Item): boolean {
  return label !== GATE && label !== GUARD;
}

function labelled({ label, text }: Item): string {
  return label === null ? text : `${label}: ${text}`;
}

function commandsIn({ text, literal }: Item): string[] {
  if (literal) return text.startsWith("#") ? [] : [text.replace(/^\$ /, "")];
  // A command that a code span cannot hold is written as a JSON string.
  if (text.startsWith('"')) {
    try {
      return [String(JSON.parse(text))].filter((command) => command.trim() !== "");
    } catch {
      // The text starts with a quote but is not JSON.
    }
  }
  if (NO_COMMAND.test(text)) return [];
  const spans = [...text.matchAll(/`([^`]+)`/g)].map(([, command = ""]) => command.trim());
  return spans.length > 0 ? spans.filter(Boolean) : [text];
}
