import * as z from "zod/mini";
import { readMarkdown } from "../../config/markdown-lines";
import { listsIn } from "./body";
import { id, isRecord, listOf, parseEach, text } from "./json-fields";
import { type Entry, newEntry, paragraphs, type Reading } from "./list";
import { standingOfStatus } from "./standing";

const linked = listOf(z.object({ number: id, state: text }, "must be an issue with a number"));
const issueSchema = z.object({
  number: z.nullish(id),
  title: z.string("is missing. Ask for it: gh issue list --limit 1000 --json number,title,body"),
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
const GH_DEFAULT_LIMIT = 30;
const CUT_SHORT = `The list has ${GH_DEFAULT_LIMIT} issues, which is where gh stops by default. For all of them, give gh --limit 1000.`;
const NEEDS = /\b(?:depends on|blocked by)[:*\s]{1,6}(#\d+(?:(?:[,\s]|and){1,6}#\d+)*)/gi;

/** The output of `gh issue list --json number,title,body`. */
export function readIssues(values: unknown[]): Reading {
  const issues = parseEach(issueSchema, values, []).filter(([issue]) => !issue.pull_request);
  const listed = new Set(issues.map(([issue]) => issue.number));
  const warnings = values.length === GH_DEFAULT_LIMIT ? [CUT_SHORT] : [];
  const items = issues.map(([issue, at], index) => {
    const entry = newEntry(issue.number ?? String(index + 1), issue.title, at);
    Object.assign(entry, standingOfStatus(issue.state));
    const mentioned = readBody(entry, issue.body ?? "");
    // By default gh lists only open issues, so one that is mentioned and missing is most likely closed.
    for (const number of mentioned.filter((each) => !listed.has(each) && entry.mark === "open"))
      warnings.push(`Issue ${entry.key} needs issue ${number}, which is not in the list and is taken as done.`);
    const blockers = issue.blockedBy
      .filter((other) => standingOfStatus(other.state).mark !== "done")
      .map(({ number }) => number);
    entry.after = [...blockers, ...mentioned.filter((each) => listed.has(each))];
    return entry;
  });
  return { format: "GitHub issues", items, warnings };
}

/** Returns the issues that the body says it needs. */
function readBody(entry: Entry, body: string): string[] {
  entry.details = paragraphs(body.replace(/\r\n?/g, "\n"));
  const lines = readMarkdown(entry.details).filter(({ kind }) => kind !== "code" && kind !== "markup");
  Object.assign(entry, listsIn(lines));
  return lines.flatMap(({ text }) =>
    [...text.matchAll(NEEDS)].flatMap(([, numbers = ""]) => numbers.match(/\d+/g) ?? []),
  );
}
