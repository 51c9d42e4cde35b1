import type { Node } from "@vscode/tree-sitter-wasm";

export type { Node };

/** Text to put in front of the character at `at`. */
export interface Insertion {
  at: number;
  text: string;
}

const STRING = /^(string|(raw_|interpreted_)?string_literal)$/;

export function childrenOf(node: Node | null): Node[] {
  return (node?.namedChildren ?? []).filter(
    (child): child is Node => child !== null && !child.type.endsWith("comment"),
  );
}

export function bodyOf(node: Node): Node {
  return node.childForFieldName("body") ?? node;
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
