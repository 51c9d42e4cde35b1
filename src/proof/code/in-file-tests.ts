import { valuesOf } from "../../ecosystems/registry";
import { type Node, readSyntax } from "./syntax";

export function inFileTests(root: Node): Node[] {
  return valuesOf("inFileTests").flatMap((find) => find(root));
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
