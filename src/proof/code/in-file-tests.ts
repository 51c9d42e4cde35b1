import { childrenOf, descendantsOf, type Node, readSyntax } from "./syntax";

const RUST_TEST_ATTRIBUTE = /^#\[(cfg\((?!.*not\(test).*\btest\b|([\w:]+::)?(rs)?test\b)/;

/** The test code inside a source file: Rust's test items with their attributes, and vitest's in-source block. */
export function inFileTests(root: Node): Node[] {
  const rust = descendantsOf(root, ["attribute_item"])
    .filter(({ text }) => RUST_TEST_ATTRIBUTE.test(text))
    .flatMap(wholeItem);
  const vitest = childrenOf(root).filter(({ text }) => text.startsWith("if (import.meta.vitest)"));
  return [...rust, ...vitest];
}

/** The old version of a source file, with the tests of the new version in place of its own. */
export async function withNewTests(path: string, original: string, current: string): Promise<string> {
  const rangesIn = (text: string): Promise<[number, number][] | null> =>
    readSyntax(path, text, (root) => {
      const tests = new Set(inFileTests(root).map(({ id }) => id));
      const topLevel = root.children.filter((node): node is Node => node !== null && tests.has(node.id));
      return topLevel.map(({ startIndex, endIndex }) => [startIndex, endIndex]);
    });
  const [old, now] = [(await rangesIn(original)) ?? [], (await rangesIn(current)) ?? []];
  const code = old.reduceRight((text, [start, end]) => text.slice(0, start) + text.slice(end), original);
  return [code, ...now.map(([start, end]) => current.slice(start, end))].join("\n");
}

/** In Rust's syntax tree, an item's attributes and documentation are separate nodes in front of it. */
function wholeItem(attribute: Node): Node[] {
  const leads = (node: Node | null): node is Node => node !== null && /^attribute_item$|comment$/.test(node.type);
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
