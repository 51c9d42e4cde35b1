import { parse } from "jsonc-parser";
import { listSome } from "../../goal/text";
import { readIssues } from "./github-issues";
import { isRecord } from "./json-fields";
import { ListFault, type Reading } from "./list";
import { readRalph } from "./ralph";
import { readTaskMaster } from "./task-master";

/** Tells the JSON lists apart by their shape. */
export function readJsonList(data: unknown, readBeside: (name: string) => string | undefined): Reading {
  if (Array.isArray(data)) {
    const has = (...keys: string[]): boolean => data.some((each) => isRecord(each) && keys.some((key) => key in each));
    if (has("passes", "steps")) return readRalph(data, []);
    return has("number", "body") || !has("id") ? readIssues(data) : readTaskMaster(data, []);
  }
  const root = isRecord(data) ? data : {};
  for (const key of ["userStories", "stories"]) if (Array.isArray(root[key])) return readRalph(root[key], [key]);
  if (Array.isArray(root.tasks)) return readTaskMaster(root.tasks, ["tasks"]);

  const tags = new Map(
    Object.entries(root).flatMap(([tag, each]) =>
      isRecord(each) && Array.isArray(each.tasks) ? [[tag, each.tasks]] : [],
    ),
  );
  const names = [...tags.keys()];
  if (names.length === 0)
    throw new ListFault([], 'this JSON is no list of tasks. Expected "userStories", "tasks" or an array of issues.');
  const current: unknown = parse(readBeside("../state.json") ?? "")?.currentTag;
  const tag = [current, "master", names.length === 1 && names[0]].find((name): name is string =>
    tags.has(name as string),
  );
  if (tag === undefined)
    throw new ListFault([], `it has the tags ${listSome(names)}. Choose one with \`task-master use-tag NAME\`.`);
  const reading = readTaskMaster(tags.get(tag) ?? [], [tag, "tasks"]);
  if (names.length > 1) reading.warnings.push(`Of the tags ${listSome(names)}, only ${tag} is read.`);
  return reading;
}
