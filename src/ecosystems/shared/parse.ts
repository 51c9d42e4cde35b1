import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import type { Node, Parser } from "@vscode/tree-sitter-wasm";

/** A larger or minified file is generated, and reading its syntax would hold up the terminal for seconds. */
const MAX_CHARACTERS = 400_000;
const LONGEST_LINE = 20_000;

let library: Promise<typeof import("@vscode/tree-sitter-wasm")> | undefined;
const parsers = new Map<string, Promise<Parser>>();

/** Parses text and hands its syntax tree to `read`, which must not keep any node. Null if it cannot be parsed. */
export async function readTree<Result>(
  grammar: string,
  text: string,
  read: (root: Node) => Result,
): Promise<Result | null> {
  const generated = text.length > MAX_CHARACTERS || text.split("\n").some((line) => line.length > LONGEST_LINE);
  if (generated) return null;
  const parser = parsers.get(grammar) ?? loadParser(grammar);
  parsers.set(grammar, parser);
  // Where WebAssembly cannot run, the file counts as one that cannot be parsed.
  const tree = (await parser.catch(() => null))?.parse(text) ?? null;
  try {
    return tree === null ? null : read(tree.rootNode);
  } finally {
    tree?.delete();
  }
}

async function loadParser(grammar: string): Promise<Parser> {
  library ??= import("@vscode/tree-sitter-wasm").then(async ({ default: loaded }) => {
    await loaded.Parser.init({ locateFile: wasmPath });
    return loaded;
  });
  const { Parser, Language } = await library;
  return new Parser().setLanguage(await Language.load(wasmPath(`tree-sitter-${grammar}.wasm`)));
}

/** The build copies the grammars beside the bundle. Unbundled source finds them in the package. */
function wasmPath(name: string): string {
  const beside = fileURLToPath(new URL(name, import.meta.url));
  return existsSync(beside) ? beside : createRequire(import.meta.url).resolve(`@vscode/tree-sitter-wasm/wasm/${name}`);
}
