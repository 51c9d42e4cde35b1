import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import type { Node, Parser } from "@vscode/tree-sitter-wasm";

export type { Node };
export type Language = "javascript" | "typescript" | "tsx" | "python" | "go" | "rust";

/** Text to put in front of the character at `at`. */
export interface Insertion {
  at: number;
  text: string;
}

const EXTENSIONS: readonly (readonly [RegExp, Language])[] = [
  [/\.([cm]?js|jsx)$/, "javascript"],
  [/\.[cm]?ts$/, "typescript"],
  [/\.tsx$/, "tsx"],
  [/\.py$/, "python"],
  [/\.go$/, "go"],
  [/\.rs$/, "rust"],
];
/** A larger or minified file is generated, and reading its syntax would hold up the terminal for seconds. */
const MAX_CHARACTERS = 400_000;
const LONGEST_LINE = 20_000;
const STRING = /^(string|(raw_|interpreted_)?string_literal)$/;

let library: Promise<typeof import("@vscode/tree-sitter-wasm")> | undefined;
const parsers = new Map<Language, Promise<Parser>>();

/** Parses a file and hands its syntax tree to `read`, which must not keep any node. Null if it cannot be parsed. */
export async function readSyntax<Result>(
  path: string,
  text: string,
  read: (root: Node, language: Language) => Result,
): Promise<Result | null> {
  const language = EXTENSIONS.find(([extension]) => extension.test(path))?.[1];
  const generated = text.length > MAX_CHARACTERS || text.split("\n").some((line) => line.length > LONGEST_LINE);
  if (language === undefined || generated) return null;
  const parser = parsers.get(language) ?? loadParser(language);
  parsers.set(language, parser);
  // Where WebAssembly cannot run, the file counts as one that cannot be parsed.
  const tree = (await parser.catch(() => null))?.parse(text) ?? null;
  try {
    return tree === null ? null : read(tree.rootNode, language);
  } finally {
    tree?.delete();
  }
}

export function childrenOf(node: Node | null): Node[] {
  return (node?.namedChildren ?? []).filter(
    (child): child is Node => child !== null && !child.type.endsWith("comment"),
  );
}

export function descendantsOf(node: Node, types: readonly string[]): Node[] {
  return node.descendantsOfType([...types]).filter((found) => found !== null);
}

/** The nodes around `node`, innermost first. */
export function ancestorsOf(node: Node): Node[] {
  const ancestors: Node[] = [];
  for (let parent = node.parent; parent !== null; parent = parent.parent) ancestors.push(parent);
  return ancestors;
}

export function isDocstring(node: Node): boolean {
  return node.type === "expression_statement" && node.childCount === 1 && node.firstChild?.type === "string";
}

/** The code of `node` without what a formatter or a comment would change, and without the nodes in `leftOut`. */
export function essenceOf(node: Node, leftOut: ReadonlySet<number> = new Set()): string {
  const words: string[] = [];
  for (const pending: (Node | string)[] = [node]; pending.length > 0; ) {
    const next = pending.pop() ?? "";
    if (typeof next === "string") words.push(next);
    else if (next.type.endsWith("comment") || isDocstring(next) || (next !== node && leftOut.has(next.id))) continue;
    else if (STRING.test(next.type)) words.push(next.text.replace(/^'|'$/g, '"'));
    else if (next.childCount === 0) words.push(next.text);
    else {
      // In Python only indentation shows where a block ends.
      if (next.type === "block") pending.push("end");
      for (const child of next.children.toReversed()) pending.push(child ?? "");
    }
  }
  return words.filter((word) => !/^[;,]?$/.test(word)).join(" ");
}

export function insert(text: string, insertions: readonly Insertion[]): string {
  const sorted = insertions.toSorted((one, other) => one.at - other.at);
  const pieces = sorted.map(
    (insertion, index) => text.slice(sorted[index - 1]?.at ?? 0, insertion.at) + insertion.text,
  );
  return pieces.join("") + text.slice(sorted.at(-1)?.at ?? 0);
}

async function loadParser(language: Language): Promise<Parser> {
  library ??= import("@vscode/tree-sitter-wasm").then(async ({ default: loaded }) => {
    await loaded.Parser.init({ locateFile: wasmPath });
    return loaded;
  });
  const { Parser, Language } = await library;
  return new Parser().setLanguage(await Language.load(wasmPath(`tree-sitter-${language}.wasm`)));
}

/** The build copies the grammars beside the bundle. Unbundled source finds them in the package. */
function wasmPath(name: string): string {
  const beside = fileURLToPath(new URL(name, import.meta.url));
  return existsSync(beside) ? beside : createRequire(import.meta.url).resolve(`@vscode/tree-sitter-wasm/wasm/${name}`);
}
