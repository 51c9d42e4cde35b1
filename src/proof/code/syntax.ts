import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import type { Node, Parser } from "@vscode/tree-sitter-wasm";
import { ecosystemOf } from "../../ecosystems/registry";

export * from "../../ecosystems/shared/nodes";
/** The name of a grammar. */
export type Language = string;

/** A larger or minified file is generated, and reading its syntax would hold up the terminal for seconds. */
const MAX_CHARACTERS = 400_000;
const LONGEST_LINE = 20_000;

let library: Promise<typeof import("@vscode/tree-sitter-wasm")> | undefined;
const parsers = new Map<Language, Promise<Parser>>();

/** Parses a file and hands its syntax tree to `read`, which must not keep any node. Null if it cannot be parsed. */
export async function readSyntax<Result>(
  path: string,
  text: string,
  read: (root: Node, language: Language) => Result,
): Promise<Result | null> {
  const language = ecosystemOf(path)?.syntax?.grammars[path.slice(path.lastIndexOf(".") + 1)];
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
