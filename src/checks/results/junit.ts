import { existsSync } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { SaxesParser } from "saxes";
import { allOf } from "../../ecosystems/registry";
import { findFiles } from "../../ecosystems/shared/project-tree";
import type { TestResult } from "../../goal/test-result";

const LARGEST_REPORT_BYTES = 32 * 1024 * 1024;
const SOURCE_PATH = new RegExp(`\\.(feature|${allOf("extensions").join("|")})$`);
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
  return results.flat();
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

/**
 * Finds each test's file in the project. Java, Kotlin and .NET reports name only a class, which by custom has a file
 * of its name, and Playwright's paths start at its test folder.
 */
export async function withProjectFiles(root: string, results: TestResult[]): Promise<TestResult[]> {
  const isUnknown = ({ file }: TestResult): boolean => file === "" || !existsSync(resolve(root, file));
  if (!results.some(isUnknown)) return results;
  const sources = await findFiles(root, SOURCE_PATH);
  const files = new Map<string, string | undefined>();
  const onlyFile = (end: string): string | undefined => {
    if (!files.has(end)) {
      const found = sources.filter((source) =>
        [`/${source}`, `/${source.replace(SOURCE_PATH, "")}`].some((path) => path.endsWith(`/${end}`)),
      );
      files.set(end, found.length === 1 ? found[0] : undefined);
    }
    return files.get(end);
  };
  return results.map((test) => {
    if (!isUnknown(test)) return test;
    const owner = (test.name.split(" > ")[0] ?? "").replace(/[$+].*/, "").split(".");
    const ends = test.file === "" ? [owner.join("/"), ...owner.slice(-1)] : [test.file];
    return { ...test, file: ends.map(onlyFile).find(Boolean) ?? test.file };
  });
}
