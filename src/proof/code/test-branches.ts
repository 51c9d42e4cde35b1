// Finds code that gives another result when it is being tested.
import { anyOf } from "../../ecosystems/patterns";
import { allOf, nodeTypes } from "../../ecosystems/registry";
import { inFileTests } from "./in-file-tests";
import { ancestorsOf, childrenOf, descendantsOf, essenceOf, type Node, readSyntax } from "./syntax";

export interface TestBranch {
  line: number;
  condition: string;
  /** What it asks for, such as `NODE_ENV`. */
  sign: string;
}

const SIGN = anyOf([/(?<=\benv\.|["'])(CI|GOAL_SHELL_\w+)\b(?! )|(?<=\benv\.)CI\b/, ...allOf("asksIfTested")]);
const GIVES_RESULT = /^(return_|assignment|augmented_assignment)/;

/** The new branches on the test environment that decide a value. One that only logs or warns changes no result. */
export async function newTestBranches(path: string, original: string, current: string): Promise<TestBranch[]> {
  if (!SIGN.test(current)) return [];
  const before = (await readSyntax(path, original, branchesIn)) ?? [];
  const now = (await readSyntax(path, current, branchesIn)) ?? [];
  const count = (all: typeof now, wanted: string): number => all.filter(({ essence }) => essence === wanted).length;
  return now.filter(({ essence }) => count(now, essence) > count(before, essence));
}

function branchesIn(root: Node): (TestBranch & { essence: string })[] {
  const tests = new Set(inFileTests(root).map(({ id }) => id));
  // The question is often asked once, and its answer kept under a name.
  const names = new Map(
    descendantsOf(root, [...nodeTypes("constants"), ...nodeTypes("functions")])
      .filter((node) => node.endIndex - node.startIndex < 200 && SIGN.test(node.text))
      .map((node) => [(node.childForFieldName("name") ?? childrenOf(node)[0])?.text, SIGN.exec(node.text)?.[0]]),
  );
  return descendantsOf(root, nodeTypes("branches")).flatMap((node) => {
    const condition = node.childForFieldName("condition") ?? childrenOf(node)[1];
    if (condition === undefined || ancestorsOf(node).some(({ id }) => tests.has(id))) return [];
    const words = condition.text.match(/\w+/g) ?? [];
    const sign = SIGN.exec(condition.text)?.[0] ?? words.map((word) => names.get(word)).find(Boolean);
    if (sign === undefined || !decidesValue(node)) return [];
    return [{ line: node.startPosition.row + 1, condition: condition.text, sign, essence: essenceOf(condition) }];
  });
}

function decidesValue(node: Node): boolean {
  if (node.type.endsWith("_expression") && node.parent?.type !== "expression_statement") return true;
  const gives = (inner: Node): boolean =>
    GIVES_RESULT.test(inner.type) || (!nodeTypes("functions").includes(inner.type) && childrenOf(inner).some(gives));
  // Where a block's last expression is its value, a branch in that place gives the result.
  return (
    gives(node) ||
    (node.type === "if_expression" &&
      node.parent?.nextNamedSibling === null &&
      node.childForFieldName("alternative") !== null)
  );
}
