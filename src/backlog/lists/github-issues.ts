import * as z from "zod/mini";
import { readMarkdown } from "../../config/markdown-lines";
import { id, isRecord, listOf, parseEach, text } from "./json-fields";
import { type Entry, newEntry, paragraphs, type Reading } from "./list";

const linked = listOf(z.object({ number: id, state: text }, "must be an issue with a number"));
const issueSchema = z.object({
  number: z.nullish(id),
  title: z.string("is missing. Ask for it: gh issue list --json number,title,body"),
  body: text,
  state: text,
  pull_request: z.optional(z.unknown()),
  blockedBy: z.prefault(
    z.pipe(
      z.transform((value: unknown) => (isRecord(value) ? value.nodes : value)),
      linked,
    ),
    [],
  ),
});
const NEEDS = /\b(?:depends on|blocked by)[:*\s]{1,6}(#\d+(?:(?:[,\s]|and){1,6}#\d+)*)/gi;

/** The output of `gh issue list --json number,title,body`. */
export function readIssues(values: unknown[]): Reading {
  const issues = parseEach(issueSchema, values, []).filter(([issue]) => !issue.pull_request);
  const listed = new Set(issues.map(([issue]) => issue.number));
  const warnings: string[] = [];
  const items = issues.map(([issue, at], index) => {
    const entry = newEntry(issue.number ?? String(index + 1), issue.title, at);
    if (isClosed(issue)) entry.mark = "done";
    const mentioned = readBody(entry, issue.body ?? "");
    // By default gh lists only open issues, so one that is mentioned and missing is most likely closed.
    for (const number of mentioned.filter((each) => !listed.has(each) && entry.mark === "open"))
      warnings.push(`Issue ${entry.key} needs issue ${number}, which is not in the list and is taken as done.`);
    const blockers = issue.blockedBy.filter((other) => !isClosed(other)).map(({ number }) => number);
    entry.after = [...blockers, ...mentioned.filter((each) => listed.has(each))];
    return entry;
  });
  return { format: "GitHub issues", items, warnings };
}

function isClosed({ state }: { state?: string | null }): boolean {
  return state?.toLowerCase() === "closed";
}

/** Bullets under "Acceptance criteria" are criteria, and other checkboxes sub-tasks. Returns the issues that it needs. */
function readBody(entry: Entry, body: string): string[] {
  entry.details = paragraphs(body.replace(/\r\n?/g, "\n"));
  const needed: string[] = [];
  let underCriteria = false;
  let list: string[] | undefined;
  for (const { kind, text, box } of readMarkdown(entry.details)) {
    if (kind === "code" || kind === "markup") continue;
    for (const [, numbers = ""] of text.matchAll(NEEDS)) needed.push(...(numbers.match(/\d+/g) ?? []));
    if (kind === "heading" || (kind !== "item" && /^.{1,40}(:|\*\*)$/.test(text))) {
      underCriteria = /criteria|definition of done|done when/i.test(text);
    } else if (kind === "item") {
      list = underCriteria ? entry.requirements : box === "open" ? entry.tasks : undefined;
      list?.push(text);
    } else if (kind === "wrapped") {
      list?.push(`${list.pop()} ${text}`);
    }
  }
  return needed;
}
