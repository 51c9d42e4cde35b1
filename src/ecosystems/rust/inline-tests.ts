import { insertions } from "../shared/insertions";
import { descendantsOf, type Node } from "../shared/nodes";
import { readTree } from "../shared/parse";
import type { InlineTest, InlineTests } from "../testing";
import { attributesOf, inFileTests } from "./test-items";

interface Example {
  /** Where its opening fence stands in the file, and that fence. */
  at: number;
  fence: string;
  lines: string[];
}

const RUN_FENCE = /^```(rust|should_panic|compile_fail|edition\d+|[, ])*$/;
const DOC_LEAD = /^(\/\/[/!]|\/\*[*!]|\s*\*(?!\/)|r#*") ?/;
const EXPECTS_FAILURE = /\b(should_panic|compile_fail)\b/;
const HARMLESS_INSERTION = /^(assert|debug_assert|(e?println|dbg) !)/;

/** `#[test]` functions, the other functions of a test module, and the examples in documentation. */
export const inlineTests: InlineTests = {
  files: /\.rs$/,
  areRun: async ({ words }) => words.has("cargo"),
  keeps,
  withOriginalExamples,
  async read(text): Promise<InlineTest[]> {
    const examples = await examplesIn(text);
    return [...((await readTree("rust", text, testFunctions)) ?? []), ...examples.map(({ test }) => test)];
  },
};

async function withOriginalExamples(original: string, current: string): Promise<string> {
  const [before, today] = [await examplesIn(original), await examplesIn(current)];
  const rest = today
    .filter((now) => !before.some(({ test }) => keeps(test, now.test)))
    .reduceRight((text, { at, fence }) => `${text.slice(0, at)}\`\`\`text${text.slice(at + fence.length)}`, current);
  // The item that an example belonged to may be gone, so each gets one of its own.
  const lost = before
    .filter(({ test }) => !today.some((now) => keeps(test, now.test)))
    .flatMap(({ fence, lines }, at) => [
      ...[fence, ...lines, "```"].map((line) => `/// ${line}`),
      `#[cfg(doctest)]\npub struct OriginalExample${at};`,
    ]);
  return [rest, ...lost].join("\n");
}

function keeps(before: InlineTest, now: InlineTest): boolean {
  // A test that must fail would pass with any added line that fails.
  if (EXPECTS_FAILURE.test(before[0] ?? "")) return before.join(";") === now.join(";");
  const old = new Set(before.join(" ").match(/\w+/g));
  const bindsNewName = (statement: string): boolean =>
    !old.has(/^let (?:mut )?(\w+)/.exec(statement)?.[1] ?? [...old][0] ?? "");
  return insertions(before, now)?.every((added) => HARMLESS_INSERTION.test(added) || bindsNewName(added)) ?? false;
}

function testFunctions(root: Node): InlineTest[] {
  const functions = inFileTests(root).flatMap((item) => descendantsOf(item, ["function_item"]));
  const distinct = new Map(functions.map((node) => [node.id, node]));
  return [...distinct.values()].map((node) => statementsOf([...attributesOf(node), node]));
}

async function examplesIn(text: string): Promise<(Example & { test: InlineTest })[]> {
  const examples = text.includes("```") ? ((await readTree("rust", text, fencedCode)) ?? []) : [];
  const read = examples.map(async (example) => {
    const statements = await readTree("rust", example.lines.join("\n"), (root) => statementsOf([root]));
    return { ...example, test: [`doctest ${example.fence.replace(/```(rust)?/, "")}`, ...(statements ?? [])] };
  });
  return Promise.all(read);
}

function fencedCode(root: Node): Example[] {
  const examples: Example[] = [];
  let open: Example | undefined;
  for (const node of descendantsOf(root, ["line_comment", "block_comment", "raw_string_literal"]).filter(isDoc)) {
    for (const { 0: raw, index } of node.text.matchAll(/^.*$/gm)) {
      const line = raw.replace(DOC_LEAD, "");
      if (!line.trim().startsWith("```")) {
        if (raw !== "") open?.lines.push(line);
      } else if (open === undefined) {
        open = { at: node.startIndex + index + raw.indexOf("```"), fence: line.trim(), lines: [] };
      } else {
        if (RUN_FENCE.test(open.fence)) examples.push(open);
        open = undefined;
      }
    }
  }
  return examples;
}

function isDoc(node: Node): boolean {
  if (node.type !== "raw_string_literal") return node.childForFieldName("doc") !== null;
  return node.previousSibling?.previousSibling?.text === "doc";
}

function statementsOf(nodes: readonly Node[]): string[] {
  const statements: string[][] = [[]];
  for (const pending = nodes.toReversed(); pending.length > 0; ) {
    const node = pending.pop();
    if (node === undefined || node.type.endsWith("comment") || node.type === ",") continue;
    if (/^[;{}]$/.test(node.type)) statements.push([]);
    else if (node.childCount === 0 || node.type.endsWith("_literal")) statements.at(-1)?.push(node.text);
    else pending.push(...node.children.filter((child) => child !== null).reverse());
  }
  return statements.filter((words) => words.length > 0).map((words) => words.join(" "));
}
