import { ecosystemOf } from "../../ecosystems/registry";
import type { TestNode } from "../../ecosystems/testing";
import { expectsFailure, hasAssertion } from "./assertions";
import { FUNCTION_TYPES } from "./functions";
import { childrenOf, descendantsOf, essenceOf, type Insertion, type Node, readSyntax } from "./syntax";

export interface DeclaredTest {
  /** Null where it is computed. */
  title: string | null;
  /** Its own code. The tests inside it have theirs. */
  essence: string;
  /** Whether it, or a function of the same file that it calls, holds an assertion. */
  asserts: boolean;
  expectsFailure: boolean;
  statements: string[];
  start: number;
  end: number;
  /** What keeps the runner from running it. */
  skip: Insertion[];
}

export async function declaredTests(path: string, text: string): Promise<DeclaredTest[]> {
  return (
    (await readSyntax(path, text, (root) => readTests(root, ecosystemOf(path)?.declaredTests?.(root) ?? []))) ?? []
  );
}

function readTests(root: Node, found: readonly TestNode[]): DeclaredTest[] {
  const functions = descendantsOf(root, FUNCTION_TYPES);
  const ids = new Set(found.map(({ node }) => node.id));
  const helpers = functions.flatMap((node) => {
    const name = node.childForFieldName("name") ?? node.parent?.childForFieldName("name");
    return name && !ids.has(node.id) && hasAssertion(essenceOf(node)) ? [` ${name.text} (`] : [];
  });
  return found.map(({ node, body, title, skip, attributes = "" }) => {
    const essence = essenceOf(node, ids);
    const code = essence.replace(title ?? "", "");
    const parts = body === null || /block$/.test(body.type) ? childrenOf(body) : [body];
    return {
      ...{ title, skip, essence, start: node.startIndex, end: node.endIndex },
      asserts: hasAssertion(attributes + code) || helpers.some((call) => code.includes(call)),
      expectsFailure: expectsFailure(attributes + code),
      statements: parts.map((part) => essenceOf(part, ids)).filter((statement) => statement !== ""),
    };
  });
}
