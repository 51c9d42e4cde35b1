import { readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { SaxesParser } from "saxes";
import type { TestResult } from "../../goal/test-result";
import { findFiles } from "./project-tree";

const LARGEST_REPORT_BYTES = 32 * 1024 * 1024;
const SOURCE_PATH = /\.([cm]?[jt]sx?|py|rb|php|feature)$/;
const ASSERTION = /assert|expect|comparison/i;

/** Reads the JUnit XML reports below `root` whose file, with its time of change, is `wanted`. */
export async function readJUnitReports(
  root: string,
  wanted: (path: string, changedAt: number) => boolean,
): Promise<TestResult[]> {
  const results: TestResult[][] = [];
  for (const path of await findFiles(root, /\.xml$/)) {
    const stats = await stat(join(root, path)).catch(() => null);
    if (stats === null || stats.size > LARGEST_REPORT_BYTES || !wanted(path, stats.mtimeMs)) continue;
    results.push(parseJUnit(await readFile(join(root, path), "utf8")));
  }
  return results.some((tests) => tests.some(({ file }) => file === ""))
    ? withClassFiles(root, results.flat())
    : results.flat();
}

/** A file that is not JUnit XML, or is cut short, gives no results. */
export function parseJUnit(xml: string): TestResult[] {
  const results: TestResult[] = [];
  const suites: Record<string, string>[] = [];
  let test: TestResult | undefined;
  const parser = new SaxesParser();
  parser.on("opentag", ({ name: tag, attributes }) => {
    if (tag === "testsuite") suites.push(attributes);
    else if (tag === "testcase") test = testOf(attributes, suites);
    else if (test !== undefined) Object.assign(test, endingOf(tag, attributes));
  });
  parser.on("closetag", ({ name: tag }) => {
    if (tag === "testsuite") suites.pop();
    if (tag !== "testcase" || test === undefined) return;
    results.push(test);
    test = undefined;
  });
  // Runners copy a test's output into the report, control characters and all.
  parser.on("error", () => undefined);
  parser.write(xml).close();
  return /<\/testsuites?>\s*$/.test(xml.slice(-100)) ? results : [];
}

function testOf(
  { name = "", classname = "", file }: Record<string, string>,
  suites: Record<string, string>[],
): TestResult {
  const named = [classname, ...suites.map((suite) => suite.name ?? "")].find((text) => SOURCE_PATH.test(text));
  const titles = [SOURCE_PATH.test(classname) ? "" : classname, name].filter(Boolean);
  return {
    name: titles.join(" > "),
    file: file ?? suites.findLast((suite) => suite.file)?.file ?? named ?? "",
    status: "pass",
  };
}

/** JUnit's `error` is an exception that is no assertion, which for us is a test that ran and failed. */
function endingOf(tag: string, { type = "", message = "" }: Record<string, string>): Partial<TestResult> {
  if (tag === "skipped") return { status: "skip" };
  if (tag === "error") return { status: "fail", assertion: false };
  if (tag !== "failure") return {};
  return ASSERTION.test(type || message) ? { status: "fail", assertion: true } : { status: "fail" };
}

/** Java, Kotlin and .NET reports name only a class, which by custom has a file of its name. */
async function withClassFiles(root: string, results: TestResult[]): Promise<TestResult[]> {
  const sources = await findFiles(root, /\.(java|kt|scala|groovy|cs|fs)$/);
  const files = new Map<string, string>();
  const fileOf = (owner: string): string => {
    const path = owner.replace(/[$+].*/, "").replaceAll(".", "/");
    const ending = (end: string): string[] => sources.filter((source) => `/${source}`.includes(`/${end}.`));
    const matches = [ending(path), ending(path.split("/").at(-1) ?? "")].find((found) => found.length === 1);
    return matches?.[0] ?? "";
  };
  return results.map((test) => {
    const owner = test.name.split(" > ")[0] ?? "";
    if (!files.has(owner)) files.set(owner, fileOf(owner));
    return { ...test, file: test.file || (files.get(owner) ?? "") };
  });
}
