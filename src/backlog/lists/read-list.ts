import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { findNodeAtLocation, parseTree } from "jsonc-parser";
import { decodeText, parseData, readTextFile } from "../../config/read-data";
import { UsageError } from "../../goal/errors";
import { checkList } from "./check-list";
import { readJsonList } from "./json";
import { ListFault, type Place, type TaskList } from "./list";
import { readMarkdownList } from "./markdown";

const MAX_BYTES = 16 * 1024 * 1024;
const MAX_MARKDOWN_LINES = 1_000_000;
const STANDARD_INPUT = "standard input";
/** A checklist may begin with `[ ]` or a link, which is no array. */
const JSON_START = /^(?:\s|\/\/.*\n|\/\*[\s\S]*?\*\/)*(?:\{|\[\s*(?:[{"]|\]\s*$))/;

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
  const isJson = /\.jsonc?$/i.test(name) || JSON_START.test(text.slice(0, 4096));
  if (!isJson && text.split("\n", MAX_MARKDOWN_LINES + 1).length > MAX_MARKDOWN_LINES)
    throw new UsageError(`Cannot read ${name}: it has more than the limit of ${MAX_MARKDOWN_LINES} lines. Split it.`);
  try {
    const list = isJson ? readJsonList(parseData(text, name), readBeside) : readMarkdownList(text, readBeside);
    if (list.items.length > 0) return { ...list, items: checkList(list.items) };
    const hint = isJson ? "" : ' Write each as "- [ ] What should be done".';
    throw new ListFault(1, `the list has no items from here to its end.${hint}`);
  } catch (error) {
    if (!(error instanceof ListFault)) throw error;
    throw new UsageError(`${name}, line ${lineOf(error.at, text)}: ${error.message}`);
  }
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
