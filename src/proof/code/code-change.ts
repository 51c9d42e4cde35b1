import { ecosystemOf } from "../../ecosystems/registry";
import type { Mix } from "../../workspace/copies/mix";
import { isSource } from "../../workspace/file-kinds";
import { type Edit, textsOf } from "../integrity/edits";
import { constantsIn, type FunctionNode, functionsIn } from "./functions";
import { type Gutting, gut } from "./gut";
import { changesLogic } from "./logic";
import { type Node, readSyntax } from "./syntax";

/** What the work did to the product's code. Comments, layout and tests are no part of it. */
export interface CodeChange {
  files: Edit[];
  /** Those of them that could not be parsed, or are in a language that cannot be gutted. */
  unparsed: string[];
  functions: ChangedFunction[];
}

export interface ChangedFunction {
  path: string;
  name: string;
  start: number;
  isNew: boolean;
}

interface Outline {
  flawed: boolean;
  functions: (Omit<FunctionNode, "node"> & { start: number; end: number })[];
  constants: { name: string; essence: string }[];
}

export function isProductCode({ role, path }: Pick<Edit, "role" | "path">): boolean {
  return role === null && isSource(path) && !ecosystemOf(path)?.typeFiles?.test(path);
}

export async function readCodeChange(edits: readonly Edit[]): Promise<CodeChange> {
  const read: { edit: Edit; before: Outline | null; now: Outline | null }[] = [];
  for (const edit of edits.filter(isProductCode)) {
    const [original, current] = textsOf(edit);
    if (isKept(edit) && !(await changesLogic(edit.path, original, current))) continue;
    const [before, now] = [
      await readSyntax(edit.path, original, outline),
      await readSyntax(edit.path, current, outline),
    ];
    read.push({ edit, before, now });
  }
  // A function that only moved to another file has not changed.
  const known = new Set(read.flatMap(({ before }) => before?.functions.map(({ essence }) => essence) ?? []));
  const anyChanged = read.some(({ now }) => now?.functions.some(({ essence }) => !known.has(essence)));
  return {
    files: read.map(({ edit }) => edit),
    unparsed: read.filter(({ now }) => now === null || now.flawed).map(({ edit }) => edit.path),
    functions: read.flatMap(({ edit, before, now }) =>
      anyChanged && now !== null ? changedFunctions(edit.path, before, now, known) : [],
    ),
  };
}

export async function gutChange({ files, functions }: CodeChange, how: Gutting): Promise<Mix> {
  const mix = [];
  for (const edit of files) {
    const [{ path, after }, [, text]] = [edit, textsOf(edit)];
    const starts = new Set(functions.filter((changed) => changed.path === path).map(({ start }) => start));
    if (starts.size === 0) continue;
    const gutted = await readSyntax(path, text, (root, language) => {
      const nodes = functionsIn(root).flatMap(({ node }) => (starts.has(node.startIndex) ? [node] : []));
      return gut(path, text, language, nodes, how);
    });
    mix.push({ path, mode: after.mode, content: Buffer.from(gutted ?? text) });
  }
  return mix;
}

/** The text of a very large file is not kept, and nothing is known of its change. */
function isKept({ change, original, current }: Edit): boolean {
  return (change === "added" || original !== null) && (change === "deleted" || current !== null);
}

function changedFunctions(
  path: string,
  before: Outline | null,
  now: Outline,
  known: ReadonlySet<string>,
): ChangedFunction[] {
  const oldNames = new Set(before?.functions.map(({ name }) => name));
  const oldConstants = new Set(before?.constants.map(({ essence }) => essence));
  const constants = now.constants.filter(({ essence }) => !oldConstants.has(essence)).map(({ name }) => ` ${name} `);
  // A changed constant changes what the functions that use it do.
  const changed = now.functions.filter(
    ({ essence }) => !known.has(essence) || constants.some((name) => `${essence} `.includes(name)),
  );
  // Gutting an old function that gained an inner one would take the new name away, which any test notices.
  const gainedOne = ({ name, start, end }: Outline["functions"][number]): boolean =>
    oldNames.has(name) && changed.some((inner) => inner.start > start && inner.end <= end && !oldNames.has(inner.name));
  return changed
    .filter((one) => !gainedOne(one))
    .map(({ name, start }) => ({ path, name, start, isNew: !oldNames.has(name) }));
}

function outline(root: Node): Outline {
  const functions = functionsIn(root);
  return {
    flawed: root.hasError,
    functions: functions.map(({ node, ...rest }) => ({ ...rest, start: node.startIndex, end: node.endIndex })),
    constants: constantsIn(root, functions),
  };
}
