import type { JSONPath } from "jsonc-parser";
import * as z from "zod/mini";
import { id, ids, listOf, parseEach, text, texts } from "./json-fields";
import { type Entry, type ListItem, newEntry, paragraphs, type Reading } from "./list";

const shared = { title: text, description: text, details: text, status: text, acceptanceCriteria: texts };
const taskSchema = z.object({
  ...shared,
  id: z.nullish(id),
  testStrategy: text,
  dependencies: ids,
  subtasks: listOf(z.object(shared, "must be an object")),
});

/** The tasks of one tag of Task Master's tasks.json. */
export function readTaskMaster(tasks: unknown[], path: JSONPath): Reading {
  const parsed = parseEach(taskSchema, tasks, path);
  const keys = new Set(parsed.map(([task]) => task.id));
  const items = parsed.map(([task, at], index): Entry => {
    const key = task.id ?? String(index + 1);
    const open = task.subtasks.filter(({ status }) => markOf(status) === "open");
    const told = open.filter(({ description, details }) => description || details);
    const steps = told.map(({ title, description, details }) => paragraphs(`${title}:`, description, details));
    // A dependency on sub-task 7.2 is one on task 7.
    const needed = task.dependencies.map((other) => (keys.has(other) ? other : other.replace(/\.\d+$/, "")));
    return {
      ...newEntry(key, task.title ?? "", at),
      details: paragraphs(task.description, task.details, ...steps),
      requirements: [task.testStrategy ?? "", ...[task, ...open].flatMap((each) => each.acceptanceCriteria)],
      tasks: open.map(({ title, description }) => title ?? description ?? ""),
      after: needed,
      afterAt: new Map(needed.map((other, place) => [other, [...at, "dependencies", place]])),
      mark: markOf(task.status),
    };
  });
  return { format: "Task Master", items, warnings: [] };
}

function markOf(status: string | null | undefined): ListItem["mark"] {
  if (/^(done|completed?)$/i.test(status?.trim() ?? "")) return "done";
  return /^(deferred|cancell?ed)$/i.test(status?.trim() ?? "") ? "put-off" : "open";
}
