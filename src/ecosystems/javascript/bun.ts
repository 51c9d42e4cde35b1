import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { type TestResult, WHOLE_FILE } from "../../goal/test-result";
import type { AdjustedRun, PlannedRun } from "../ecosystem";
import { childrenOf, descendantsOf, type Node } from "../shared/nodes";
import { readTree } from "../shared/parse";

const RUN = /^bun test v[\s\S]*?^ +(\d+) pass$/gm;
/** A long run lists its skipped and failed tests again at the end. */
const RECAP = /^\d+ tests? (?:skipped|todo|failed):$/m;
const FILE = /^(?:::group::)?(\S.*\.[cm]?[jt]sx?):$/m;
const TEST = /^\((pass|fail|skip|todo)\) (.*?)(?: \[[\d.]+m?s\])?$/gm;
const EXPECTS_FAILURE = /\.\s*failing(?:If)?\b/;
const SUITE = /^describe\b/;
/** What a table's row or a template puts into a title. */
const FILLED_IN = /\$\{[^}]*\}|\$[\w.]+|%./;

/** Bun names no passing test when it finds the variables of a coding agent, unless `AGENT` says otherwise. */
export async function adjustRun({ root, command }: PlannedRun): Promise<AdjustedRun | null> {
  const usesBun = /\bbun\b/.test(command) || ["bun.lock", "bun.lockb"].some((name) => existsSync(join(root, name)));
  return usesBun ? { variables: { AGENT: "0" } } : null;
}

/** Reads the output of `bun test`, which loads no reporter from the environment. */
export async function readBun(output: string, root: string): Promise<TestResult[]> {
  const tests = readPrinted(output);
  const expected = new Map<string, RegExp[]>();
  for (const file of new Set(tests.map((test) => test.file))) expected.set(file, await expectedFailuresIn(root, file));
  return tests.map((test) => {
    const failed = test.status === "pass" && expected.get(test.file)?.some((name) => name.test(test.name));
    return failed ? { ...test, status: "skip" } : test;
  });
}

/** Bun prints a test that failed as expected exactly as it prints a pass, so only the source tells them apart. */
async function expectedFailuresIn(root: string, file: string): Promise<RegExp[]> {
  const text = await readFile(resolve(root, file), "utf8").catch(() => "");
  if (!EXPECTS_FAILURE.test(text)) return [];
  const read = (tree: Node): RegExp[] =>
    descendantsOf(tree, ["call_expression"])
      .filter((call) => /^(?:test|it)\b/.test(calleeOf(call)) && EXPECTS_FAILURE.test(calleeOf(call)))
      .filter((call) => childrenOf(call.childForFieldName("arguments")).length > 1)
      .map(namePattern);
  return (await readTree(/\.[cm]?ts$/.test(file) ? "typescript" : "tsx", text, read)) ?? [];
}

function namePattern(test: Node): RegExp {
  const titles = [titlePattern(test)];
  for (let node = test.parent; node !== null; node = node.parent)
    if (node.type === "call_expression" && SUITE.test(calleeOf(node))) titles.unshift(titlePattern(node));
  return new RegExp(`(?:^| > )${titles.join(" > ")}$`);
}

function titlePattern(call: Node): string {
  const [title] = childrenOf(call.childForFieldName("arguments"));
  if (!title?.type.endsWith("string")) return ".*";
  const parts = title.text.slice(1, -1).replace(/\\(.)/g, "$1").split(FILLED_IN);
  return parts.map((part) => part.replace(/\W/g, "\\$&")).join(".*");
}

function calleeOf(call: Node): string {
  return call.childForFieldName("function")?.text ?? "";
}

function readPrinted(output: string): TestResult[] {
  return [...output.matchAll(RUN)].flatMap(([run, passed]) => {
    const [, ...parts] = (run.split(RECAP)[0] ?? "").split(FILE);
    const tests = parts.flatMap((file, at) => (at % 2 === 0 ? testsIn(file, parts[at + 1] ?? "") : []));
    // A config may hide the tests that pass, and half a list would pass for the whole.
    return tests.filter(({ status }) => status === "pass").length === Number(passed) ? tests : [];
  });
}

function testsIn(file: string, block: string): TestResult[] {
  const lines = [...block.matchAll(TEST)];
  const tests = lines.map(({ 1: word, 2: name = "", index }, at): TestResult => {
    if (word !== "fail") return { name, file, status: word === "pass" ? "pass" : "skip" };
    const report = block.slice(lines[at - 1]?.index ?? 0, index);
    return { name, file, status: "fail", assertion: /^(error: expect\(|AssertionError)/m.test(report) };
  });
  const broken = /^# Unhandled error between tests$/m.test(block);
  return broken ? [...tests, { name: WHOLE_FILE, file, status: "error" }] : tests;
}
