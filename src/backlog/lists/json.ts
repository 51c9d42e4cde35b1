import { parse } from "jsonc-parser";
import { listSome } from "../../goal/text";
import { readIssues } from "./github-issues";
import { isRecord } from "./json-fields";
import { ListFault, NoList, type Reading } from "./list";
import { readRecords } from "./records";

const LIST_KEYS = { userStories: "Ralph", stories: "Ralph", tasks: "Task Master" } as const;

/** Tells the JSON lists apart by their shape. */
export function readJsonList(data: unknown, readBeside: (name: string) => string | undefined): Reading {
  if (Array.isArray(data)) {
    const has = (...keys: string[]): boolean => data.some((each) => isRecord(each) && keys.some((key) => key in each));
    if (has("passes", "steps")) return readRecords("Ralph", data, []);
    if (has("issue_type")) return readRecords("beads", data, []);
    return has("number", "body") ? readIssues(data) : readRecords("Task Master", data, []);
  }
  const root = isRecord(data) ? data : {};
  for (const [key, format] of Object.entries(LIST_KEYS))
    if (Array.isArray(root[key])) return withNotes(readRecords(format, root[key], [key]), root);

  const tags = new Map(
    Object.entries(root).flatMap(([tag, each]) =>
      isRecord(each) && Array.isArray(each.tasks) ? [[tag, each.tasks]] : [],
    ),
  );
  const names = [...tags.keys()];
  if (names.length === 0)
    throw new NoList([], 'this JSON is no list of tasks. Give "userStories", "tasks" or an array');
  const current: unknown = parse(readBeside("../state.json") ?? "")?.currentTag;
  const tag = [current, "master", names.length === 1 && names[0]].find((name): name is string =>
    tags.has(name as string),
  );
  if (tag === undefined)
    throw new ListFault([], `it has the tags ${listSome(names)}. Choose one with \`task-master use-tag NAME\`.`);
  const reading = readRecords("Task Master", tags.get(tag) ?? [], [tag, "tasks"]);
  if (names.length > 1) reading.warnings.push(`Of the tags ${listSome(names)}, only ${tag} is read.`);
  return reading;
}

function withNotes(reading: Reading, { description }: Record<string, unknown>): Reading {
  if (typeof description !== "string") return reading;
  return { ...reading, brief: { objective: null, requirements: [], notes: description } };
}
