// The tasks of Ralph, Task Master, beads and their many forks, which differ only in what they call each field.
import type { JSONPath } from "jsonc-parser";
import * as z from "zod/mini";
import { withoutEpics } from "./epics";
import { id, ids, listOf, parseEach, text, texts } from "./json-fields";
import { type Entry, type ListFormat, newEntry, paragraphs, type Reading } from "./list";
import { standingOfStatus } from "./standing";

const flag = z.nullish(z.union([z.boolean(), z.stringbool()], "must be true or false"));
const link = z.union(
  [id, z.object({ depends_on_id: id, type: text }), z.object({ id, dependency_type: text })],
  "must be an id",
);
const shared = {
  ...{ id: z.nullish(id), title: text, name: text, description: text, details: text, notes: text },
  ...{ status: text, state: text, passes: flag, done: flag, completed: flag },
  ...{ testStrategy: text, acceptanceCriteria: texts, acceptance_criteria: texts, steps: texts },
};
const partSchema = z.looseObject(shared, "must be an object");
const taskSchema = z.looseObject({
  ...shared,
  ...{ priority: z.nullish(id), issue_type: text },
  ...{ dependencies: listOf(link), dependsOn: ids, depends_on: ids, blockedBy: ids, blocked_by: ids },
  subtasks: listOf(
    z.pipe(
      z.transform((part: unknown) => (typeof part === "string" ? { title: part } : part)),
      partSchema,
    ),
  ),
});
type Part = z.infer<typeof partSchema>;
type Task = z.infer<typeof taskSchema>;

/** Who and when, which an agent has no use for. */
const BOOKKEEPING = /(?:_|[a-z](?=[A-Z]))(?:at|by|id|hash|At|By|Id)$|^(?:owner|assignee|author|expansionPrompt|_type)$/;
/** The links of beads that give an order. The others only say that two issues are related. */
const ORDERING = /^(blocks|conditional-blocks|waits-for|)$/;

/** The tasks, lowest numbered priority first. */
export function readRecords(format: ListFormat, values: unknown[], path: JSONPath): Reading {
  const parsed = parseEach(taskSchema, values, path);
  const keys = new Set(parsed.map(([task]) => task.id));
  const ranked = parsed.map(([task, at], index) => {
    // A dependency on sub-task 7.2 is one on task 7.
    const needed = linksOf(task, ORDERING).map((other) => (keys.has(other) ? other : other.replace(/\.\d+$/, "")));
    const entry = { ...entryOf(task, task.id ?? String(index + 1), at), after: needed };
    entry.afterAt = new Map(needed.map((other, place) => [other, [...at, "dependencies", place]]));
    // What it is blocked by is then in the list, and is waited for.
    if (needed.length > 0 && /^blocked$/i.test(entry.unknownStatus ?? ""))
      Object.assign(entry, { mark: "open", unknownStatus: undefined });
    return { task, entry, priority: Number(/-?\d+(\.\d+)?/.exec(task.priority ?? "")?.[0] ?? Number.MAX_VALUE) };
  });
  ranked.sort((one, other) => one.priority - other.priority);
  const epics = new Map(ranked.filter(({ task }) => task.issue_type === "epic").map(({ entry }) => [entry.key, entry]));
  const parentOf = new Map(ranked.map(({ task, entry }) => [entry.key, linksOf(task, /^parent-child$/)[0]]));
  return {
    format,
    ...withoutEpics(
      ranked.map(({ entry }) => entry),
      epics,
      parentOf,
    ),
  };
}

function entryOf(task: Task, key: string, at: JSONPath): Entry {
  const open = task.subtasks.filter(
    (part) => standingOfPart(part).mark === "open" || standingOfPart(part).unknownStatus,
  );
  const steps = open.flatMap((part) => (textOf(part) === "" ? [] : paragraphs(`${titleOf(part)}:`, textOf(part))));
  return {
    ...newEntry(key, titleOf(task), at),
    details: paragraphs(textOf(task), ...steps),
    requirements: [task, ...open].flatMap((part) => [
      part.testStrategy ?? "",
      ...part.acceptanceCriteria,
      ...part.acceptance_criteria,
      ...part.steps,
    ]),
    tasks: open.map(titleOf),
    ...standingOfPart(task),
  };
}

function titleOf({ title, name, description }: Part): string {
  return title || name || (description ?? "").trim().split("\n")[0] || "";
}

/** All that it says besides its title and criteria, under whatever names. */
function textOf(part: Part): string {
  const { title, name, description, details, notes } = part;
  const others = Object.entries(part).flatMap(([field, value]) => {
    const isText =
      typeof value === "string"
        ? /[\s/]/.test(value.trim())
        : typeof value === "object" && Object.keys(value ?? {}).length > 0;
    if (!isText || field in taskSchema.shape || BOOKKEEPING.test(field)) return [];
    return `${field}: ${typeof value === "string" ? value : JSON.stringify(value)}`;
  });
  return paragraphs(title || name ? description : description?.trim().replace(/.*/, ""), details, notes, ...others);
}

function standingOfPart({ status, state, passes, done, completed }: Part): Pick<Entry, "mark" | "unknownStatus"> {
  const isDone = passes ?? done ?? completed;
  const said = standingOfStatus(status ?? state);
  if (isDone === false && said.mark === "done")
    return { mark: "deferred", unknownStatus: `${status ?? state}, but not passing` };
  return isDone ? { mark: "done" } : said;
}

function linksOf(task: Task, kind: RegExp): string[] {
  const links = [...task.dependencies, ...task.dependsOn, ...task.depends_on, ...task.blockedBy, ...task.blocked_by];
  return links.flatMap((each) => {
    if (typeof each === "string") return kind.test("") ? each : [];
    const [other, type] = "id" in each ? [each.id, each.dependency_type] : [each.depends_on_id, each.type];
    return kind.test(type ?? "") ? other : [];
  });
}
