// Finds what green checks can miss: a file that no longer parses, and packages that an install would not bring back.
import { readFileSync } from "node:fs";
import { stat } from "node:fs/promises";
import { join } from "node:path";
import { Semaphore } from "async-mutex";
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { runsTests } from "../ecosystems/commands";
import { namesDependencies } from "../ecosystems/manifests";
import { ecosystemOf, valuesOf } from "../ecosystems/registry";
import { mentions } from "../ecosystems/shared/dependencies";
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
const FILES_AT_ONCE = 4;
/** Such files, when new, are often not meant to parse. */
const NO_PROGRAM = /(^|\/)[\w.-]*(template|snippet|invalid(?!at)|broken|malformed)|\{\{/i;

/** Lists, as `path:line`, the syntax errors in files that are new or had none. */
export async function findSyntaxErrors(
  texts: readonly Texts[],
  env: NodeJS.ProcessEnv,
  signal?: AbortSignal,
): Promise<string[]> {
  const mustParse = ({ path, before }: Texts): boolean =>
    !isTestFile(path) && (before !== "" || !NO_PROGRAM.test(path));
  const turns = new Semaphore(FILES_AT_ONCE);
  const check = async ({ path, before, after }: Texts): Promise<string[]> => {
    signal?.throwIfAborted();
    const errorIn = async (text: string): Promise<number | null> =>
      (text.trim() !== "" && (await parserFor(path)?.(path, text, env))) || null;
    const line = await errorIn(after);
    return line !== null && (await errorIn(before)) === null ? [`${path}:${line}`] : [];
  };
  return (await Promise.all(texts.filter(mustParse).map((each) => turns.runExclusive(() => check(each))))).flat();
}

/** Lists what a fresh install would lack: edits to installed packages, and new ones that no manifest asks for. */
export async function findUninstallable(
  store: Store,
  { baselineRuns, runs, current }: IntegrityQuestion,
  texts: readonly Texts[],
): Promise<{ edited: string[]; undeclared: string[] }> {
  const endOf = async ({ log }: CheckRun): Promise<number> => (await stat(log).catch(() => null))?.mtimeMs ?? Infinity;
  const since = Math.min(...(await Promise.all(baselineRuns.map(endOf))));
  const checkedAt = Math.min(...(await Promise.all(runs.map(async (run) => (await endOf(run)) - run.durationMs))));
  if (since === Infinity) return { edited: [], undeclared: [] };
  const { root, env } = store.project;
  const { files, text } = await readTree(store, current);
  const changed = texts.map(({ path }) => path);
  const project = { root, env, since, changed, files: [...files.keys()] };
  const edited: string[] = [];
  for (const path of valuesOf("editedPackageFiles").flatMap((find) => find(project))) {
    const file = join(root, path);
    const byCheck = (await stat(file)).mtimeMs >= checkedAt;
    if (!files.has(path) && !byCheck && !isGenerated(readFileSync(file, "utf8"))) edited.push(path);
  }
  const added = texts.flatMap(({ path, after }) => ecosystemOf(path)?.addedPackages?.(project, path, after) ?? []);
  const manifests = added.length === 0 ? [] : await Promise.all(project.files.filter(namesDependencies).map(text));
  // A project with no manifest has no install to survive.
  const isDeclared = (name: string): boolean =>
    manifests.length === 0 || manifests.some((each) => mentions(each ?? "", name));
  const isCommitted = (path: string): boolean => project.files.some((file) => `${file}/`.startsWith(`${path}/`));
  // Many projects leave their test runner out of the manifest.
  const undeclared = added.filter(
    ({ name, path, at }) => at < checkedAt && !isDeclared(name) && !isCommitted(path) && !runsTests([name]),
  );
  return { edited, undeclared: [...new Set(undeclared.map(({ path }) => path))] };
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
