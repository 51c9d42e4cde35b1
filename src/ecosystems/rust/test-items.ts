import { descendantsOf, type Node } from "../shared/nodes";
import type { TestNode } from "../testing";

const TEST_ATTRIBUTE = /^#\[([\w:]+::)?(rs)?test\b/;
const ONLY_UNDER_TEST = /^#\[cfg\((?!.*not\(test).*\btest\b/;

export function declaredTests(root: Node): TestNode[] {
  return descendantsOf(root, ["function_item"]).flatMap((node) => {
    const all = attributesOf(node).map(({ text }) => text);
    if (!all.some((text) => TEST_ATTRIBUTE.test(text))) return [];
    const attributes = all.join("");
    const skip = attributes.includes("ignore") ? [] : [{ at: node.startIndex, text: "#[ignore] " }];
    const title = node.childForFieldName("name")?.text ?? null;
    return [{ node, body: node.childForFieldName("body"), title, skip, attributes }];
  });
}

export function inFileTests(root: Node): Node[] {
  return descendantsOf(root, ["attribute_item"])
    .filter(({ text }) => TEST_ATTRIBUTE.test(text) || ONLY_UNDER_TEST.test(text))
    .flatMap(wholeItem);
}

export function attributesOf(item: Node): Node[] {
  const attributes: Node[] = [];
  for (let node = item.previousNamedSibling; leads(node); node = node.previousNamedSibling) {
    if (node.type === "attribute_item") attributes.unshift(node);
  }
  return attributes;
}

/** In Rust's syntax tree, an item's attributes and documentation are separate nodes in front of it. */
function wholeItem(attribute: Node): Node[] {
  const nodes = [attribute];
  for (let node = attribute.previousNamedSibling; leads(node) && !node.text.startsWith("//!"); ) {
    nodes.unshift(node);
    node = node.previousNamedSibling;
  }
  for (let node = attribute.nextNamedSibling; node !== null; node = leads(node) ? node.nextNamedSibling : null) {
    nodes.push(node);
  }
  return nodes;
}

function leads(node: Node | null): node is Node {
  return node !== null && /^attribute_item$|comment$/.test(node.type);
}
