import { ecosystemOf } from "../../ecosystems/registry";
import type { Node } from "../../ecosystems/shared/nodes";
import { readTree } from "../../ecosystems/shared/parse";

export * from "../../ecosystems/shared/nodes";

/** Parses a file and hands its syntax tree to `read`, which must not keep any node. Null if it cannot be parsed. */
export async function readSyntax<Result>(
  path: string,
  text: string,
  read: (root: Node, grammar: string) => Result,
): Promise<Result | null> {
  const grammar = ecosystemOf(path)?.syntax?.grammars[path.slice(path.lastIndexOf(".") + 1)];
  return grammar === undefined ? null : readTree(grammar, text, (root) => read(root, grammar));
}
