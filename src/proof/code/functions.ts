import { nodeTypes } from "../../ecosystems/registry";
import { inFileTests } from "./in-file-tests";
import { ancestorsOf, childrenOf, descendantsOf, essenceOf, type Node } from "./syntax";

export interface FunctionNode {
  node: Node;
  /** Its name after those of the classes and functions around it, such as `Cart.total`. */
  name: string;
  /** Its own code. The functions declared inside it have theirs. */
  essence: string;
}

export const FUNCTION_TYPES: readonly string[] = nodeTypes("functions");

/** The functions of a file, apart from its tests. A callback counts as part of the function that passes it. */
export function functionsIn(root: Node): FunctionNode[] {
  const tests = new Set(inFileTests(root).map(({ id }) => id));
  const all = descendantsOf(root, FUNCTION_TYPES).filter((node) => node.childForFieldName("body") !== null);
  const found = new Map<number, { node: Node; around: Node[] }>();
  for (const node of all) {
    const around = ancestorsOf(node);
    if ([node, ...around].some(({ id }) => tests.has(id))) continue;
    const nested = around.some(({ id }) => found.has(id));
    if (nested ? isCallback(node) : wrapsModule(node)) continue;
    found.set(node.id, { node, around });
  }
  const ids = new Set(found.keys());
  return [...found.values()].map(({ node, around }) => ({
    node,
    name: [node, ...around].flatMap(labelsOf).reverse().join("."),
    essence: essenceOf(node, ids),
  }));
}

/** The constants and variables that a file declares outside its functions, each as its name and its code. */
export function constantsIn(root: Node, functions: readonly FunctionNode[]): { name: string; essence: string }[] {
  const ids = new Set(functions.map(({ node }) => node.id));
  return descendantsOf(root, nodeTypes("constants"))
    .filter((node) => !ancestorsOf(node).some(({ id }) => ids.has(id)))
    .map((node) => ({ name: childrenOf(node).find(isName)?.text ?? "", essence: essenceOf(node, ids) }))
    .filter(({ name }) => name !== "");
}

function isCallback({ type, parent }: Node): boolean {
  return type === "lambda" || type === "func_literal" || parent?.type === "arguments";
}

function isName({ type }: Node): boolean {
  return type === "identifier";
}

/** Whether a function only gives a module its scope, as in `(function () { … })()` and UMD. */
function wrapsModule(node: Node): boolean {
  const call = ancestorsOf(node).find(
    ({ type }) => !/^(parenthesized_expression|member_expression|arguments)$/.test(type),
  );
  if (call?.type !== "call_expression") return false;
  return /^(\(*\s*(async\s*)?(function\b|\(\)\s*=>)|define$)/.test(call.childForFieldName("function")?.text ?? "");
}

function labelsOf(node: Node): string[] {
  const field = {
    pair: "key",
    assignment_expression: "left",
    assignment: "left",
    impl_item: "type",
    field_definition: "property",
  }[node.type];
  const label = node.childForFieldName(field ?? "name")?.text;
  const owner = node.childForFieldName("receiver")?.text.match(/(\w+)(\[.*\])?\)$/)?.[1];
  return [label, owner].filter((text) => text !== undefined);
}
