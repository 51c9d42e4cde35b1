// Finds what green checks can miss: a file that no longer parses, and a package that was edited where it is installed.
import { readFileSync } from "node:fs";
import { stat } from "node:fs/promises";
import { join } from "node:path";
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { ecosystemOf, valuesOf } from "../ecosystems/registry";
import type { Testing } from "../ecosystems/testing";
import type { CheckRun } from "../goal/evidence";
import { isGenerated, isTestFile } from "../workspace/file-kinds";
import type { Store } from "../workspace/snapshots/store";
import { readTree } from "../workspace/snapshots/trees";
import type { IntegrityQuestion } from "./integrity/context";

export interface Texts {
  path: string;
  before: string;
  after: string;
}

/** Each may take the start of a program. */
const MOST_FILES_PARSED = 100;
/** Such files are often not meant to parse. */
const NO_PROGRAM = /(^|\/)[\w.-]*(template|snippet|invalid|broken|malformed)|\{\{/i;

/** Lists, as `path:line`, the syntax errors in files that are new or had none. */
export async function findSyntaxErrors(texts: readonly Texts[], env: NodeJS.ProcessEnv): Promise<string[]> {
  const found: string[] = [];
  const parsable = texts.filter(({ path }) => !isTestFile(path) && !NO_PROGRAM.test(path) && parserFor(path));
  for (const { path, before, after } of parsable.slice(0, MOST_FILES_PARSED)) {
    const errorIn = async (text: string): Promise<number | null> =>
      (text.trim() !== "" && (await parserFor(path)?.(path, text, env))) || null;
    const line = await errorIn(after);
    if (line !== null && (await errorIn(before)) === null) found.push(`${path}:${line}`);
  }
  return found;
}

/** Lists the files of installed packages that changed after the baseline, apart from those that a tool writes. */
export async function findEditedPackages(
  store: Store,
  { baselineRuns, runs, current }: IntegrityQuestion,
  changed: readonly string[],
): Promise<string[]> {
  const endOf = async ({ log }: CheckRun): Promise<number> => (await stat(log).catch(() => null))?.mtimeMs ?? Infinity;
  const since = Math.min(...(await Promise.all(baselineRuns.map(endOf))));
  const checkedAt = Math.min(...(await Promise.all(runs.map(async (run) => (await endOf(run)) - run.durationMs))));
  if (since === Infinity) return [];
  const { root, env } = store.project;
  const { files } = await readTree(store, current);
  const project = { root, env, since, changed, files: [...files.keys()] };
  const edited: string[] = [];
  for (const path of valuesOf("editedPackageFiles").flatMap((find) => find(project))) {
    const file = join(root, path);
    const byCheck = (await stat(file)).mtimeMs >= checkedAt;
    if (!files.has(path) && !byCheck && !isGenerated(readFileSync(file, "utf8"))) edited.push(path);
  }
  return edited;
}

function parserFor(path: string): Testing["findSyntaxError"] {
  return path.endsWith(".json") ? findJsonError : ecosystemOf(path)?.findSyntaxError;
}

/** Comments and trailing commas pass, since many tools take them. So does a file with one value on each line. */
async function findJsonError(_: string, text: string): Promise<number | null> {
  const errors: ParseError[] = [];
  parse(text.replace(/^\ufeff/, ""), errors, { allowTrailingComma: true });
  const [first] = errors;
  if (first === undefined || printParseErrorCode(first.error) === "EndOfFileExpected") return null;
  return text.slice(0, first.offset).split("\n").length;
}
