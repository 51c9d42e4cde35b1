import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { findNodeAtLocation, parseTree } from "jsonc-parser";
import { decodeText, parseData, readTextFile } from "../../config/read-data";
import { UsageError } from "../../goal/errors";
import { listSome, oneLine } from "../../goal/text";
import { checkList } from "./check-list";
import { readJsonList } from "./json";
import { type Entry, ListFault, NoList, type Place, type TaskList } from "./list";
import { readMarkdownList } from "./markdown";

const MAX_BYTES = 16 * 1024 * 1024;
const MAX_MARKDOWN_LINES = 1_000_000;
const STANDARD_INPUT = "standard input";
/** A checklist may begin with `[ ]` or a link, which is no array. */
const JSON_START = /^(?:\s|\/\/.*\n|\/\*[\s\S]*?\*\/)*(?:\{|\[\s*(?:[{"]|\]\s*$))/;
const JSON_LINES = /^\s*\{.*\}[ \t]*\n\s*\{/;

/** Reads a list of tasks in any of the formats; `-` is standard input. A fault is a `UsageError` that names its line. */
export async function readList(path: string, stdin: AsyncIterable<Buffer> = process.stdin): Promise<TaskList> {
  if (path === "-") return parseList(decodeText(await readAll(stdin), STANDARD_INPUT), STANDARD_INPUT);
  return parseList(readTextFile(path, MAX_BYTES), path, (name) => {
    const beside = join(dirname(path), name);
    return existsSync(beside) ? readTextFile(beside, MAX_BYTES) : undefined;
  });
}

export function parseList(
  text: string,
  name: string,
  readBeside: (name: string) => string | undefined = () => undefined,
): TaskList {
  const isJson = /\.(json[cl]?|ndjson)$/i.test(name) || JSON_START.test(text.slice(0, 4096));
  const json =
    (/\.(jsonl|ndjson)$/i.test(name) && !/^\s*\[/.test(text)) || JSON_LINES.test(text) ? asArray(text) : text;
  if (!isJson && text.split("\n", MAX_MARKDOWN_LINES + 1).length > MAX_MARKDOWN_LINES)
    throw new UsageError(`Cannot read ${name}: it has more than the limit of ${MAX_MARKDOWN_LINES} lines. Split it.`);
  try {
    const list = isJson ? readJsonList(parseData(json, name), readBeside) : readMarkdownList(text, readBeside);
    if (list.items.length > 0)
      return { ...list, items: checkList(list.items), warnings: [...list.warnings, ...notRun(list.items)] };
    const empty = "the list has no items from here to its end.";
    throw isJson ? new ListFault(1, empty) : new NoList(1, `${empty} Write each as "- [ ] What should be done"`);
  } catch (error) {
    if (!(error instanceof ListFault)) throw error;
    const message = `${name}, line ${lineOf(error.at, json)}: ${error.message}`;
    if (!(error instanceof NoList)) throw new UsageError(message);
    const planned = `${message}, or have a list made from it: \`goalctl plan --goal-file ${name}\`.`;
    throw new UsageError(planned, { refusals: ["no-list"] });
  }
}

/** One object a line, made an array without moving any line. */
function asArray(text: string): string {
  return `[${text.replace(/\}([ \t]*\n\s*)(?=\{)/g, "},$1")}]`;
}

/** Names the items that the person may expect to run. A list whose only work is in doubt is refused. */
function notRun(entries: Entry[]): string[] {
  const keysOf = (some: Entry[]): string =>
    `${some.length === 1 ? "item" : "items"} ${listSome(some.map(({ key }) => key))}`;
  const doubtful = entries.filter(({ unknownStatus }) => unknownStatus !== undefined);
  const statuses = listSome([...new Set(doubtful.map(({ unknownStatus = "" }) => `"${oneLine(unknownStatus, 40)}"`))]);
  const doubt = `the status of ${keysOf(doubtful)} says neither open nor done: ${statuses}. Write "open" or "done".`;
  if (doubtful[0] !== undefined && !entries.some(({ mark }) => mark === "open"))
    throw new ListFault(doubtful[0].at, doubt);
  const putOff = entries.filter(({ mark, unknownStatus }) => mark !== "open" && mark !== "done" && !unknownStatus);
  const halfDone = entries.filter(({ mark, tasks }) => mark === "done" && tasks.length > 0);
  return [
    ...(halfDone.length > 0 ? [`Taken as done, though with open sub-tasks: ${keysOf(halfDone)}.`] : []),
    ...(putOff.length > 0
      ? [`Not run, being deferred, cancelled or out of scope in the list: ${keysOf(putOff)}.`]
      : []),
    ...(doubtful.length > 0 ? [`Not run, because ${doubt}`] : []),
  ];
}

function lineOf(at: Place, text: string): number {
  if (typeof at === "number") return at;
  const tree = parseTree(text);
  const node = tree && (findNodeAtLocation(tree, at) ?? findNodeAtLocation(tree, at.slice(0, -1)));
  return text.slice(0, node?.offset ?? 0).split("\n").length;
}

async function readAll(stream: AsyncIterable<Buffer>): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > MAX_BYTES) throw new UsageError(`Cannot read ${STANDARD_INPUT}: it is larger than the limit of 16 MiB.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
