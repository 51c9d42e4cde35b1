import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { dirname, join, posix, relative } from "node:path";
import type { TestCounts } from "../../goal/evidence";
import { type TestResult, WHOLE_FILE } from "../../goal/test-result";
import { all, one } from "../shared/counts";
import { findFiles, readText } from "../shared/project-tree";

/** The last line of each package's output. */
const PACKAGE_END = /^(ok {2}|FAIL)\t(\S+)(?:\t[\d(].*| \[((?:build|setup) failed)\])$/gm;
// A test that prints without a last line break pushes its result off the start of the line.
export const TEST_END = /--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$/;
const STATUSES = { PASS: "pass", FAIL: "fail", SKIP: "skip" } as const;

/** Reads the output of `go test -v` or `go test -json`. */
export async function readGo(text: string, root: string): Promise<TestResult[]> {
  const output = fromJson(text);
  const packages = [...output.matchAll(PACKAGE_END)];
  // Without `-v` only failures are named, and half a list would pass for the whole.
  if (!/^=== RUN /m.test(output) && !packages.every(([, , , broken]) => broken)) return [];
  const modules = packages.length > 0 ? await findModules(root) : [];
  const results: TestResult[][] = [];
  let start = 0;
  for (const { 0: line, 1: ending, 2: name = "", 3: broken, index } of packages) {
    const block = output.slice(start, index);
    start = index + line.length;
    const [module, place] = modules.find(([path]) => `${name}/`.startsWith(`${path}/`)) ?? [];
    const folder = module === undefined ? name : posix.join(place ?? "", name.slice(module.length));
    const { files, fileOf } = await readPackage(root, folder);
    const tests = broken ? [] : testsIn(block, fileOf);
    if (ending === "FAIL" && !tests.some(({ status }) => status === "fail")) {
      tests.push(...files.map((file) => ({ name: WHOLE_FILE, file, status: "error" as const })));
    }
    results.push(tests);
  }
  return results.flat();
}

/** Without `-v`, go names no passing test, so packages are counted. Results by test, where there are any, say more. */
export function countGo(output: string, tests: readonly TestResult[]): TestCounts[] {
  if (tests.some(({ file }) => file.endsWith("_test.go"))) return [];
  const kind = (word = ""): TestCounts =>
    one(/FAIL/i.test(word) ? "failed" : /SKIP/i.test(word) ? "skipped" : "passed");
  const events = all(output, /^\{.{0,80}"Action":"(pass|fail|skip)","Package":"[^"]*","Test":/gm);
  if (events.length > 0) return events.map(([, action]) => kind(action));
  if (/^=== RUN /m.test(output)) return all(output, /^ *--- (PASS|FAIL|SKIP): /gm).map(([, word]) => kind(word));
  const packages = all(output, /^(ok {2}|FAIL)\t\S+(?:\t[\d(].*| \[(?:build|setup) failed\])$/gm);
  return packages.map(([line, word]) => kind(line.includes("[no tests to run]") ? "SKIP" : word));
}

function testsIn(block: string, fileOf: (name: string) => string): TestResult[] {
  const endings = new Map<string, keyof typeof STATUSES | null>();
  let lastFailed = "";
  for (const line of block.split("\n")) {
    const [, word, name] = TEST_END.exec(line) ?? [];
    if (name !== undefined && endings.get(name) !== "FAIL") endings.set(name, word as keyof typeof STATUSES);
    else if (line.startsWith("=== RUN ") && !endings.has(line.slice(8).trim())) endings.set(line.slice(8).trim(), null);
    if (name !== undefined && word === "FAIL") lastFailed = name;
  }
  const panicked = /^panic: /m.test(block) ? lastFailed : "";
  return [...endings].map(([name, word]) => {
    const test = { name: name.replaceAll("/", " > "), file: fileOf(name.split("/")[0] ?? "") };
    // A test that began and never ended was cut off by a panic, a timeout or an exit.
    if (word === null) return { ...test, status: "error" };
    const assertion = !`${panicked}/`.startsWith(`${name}/`);
    return word === "FAIL" ? { ...test, status: "fail", assertion } : { ...test, status: STATUSES[word] };
  });
}

/** `-json` wraps each line that `-v` prints, and mixes the packages. */
function fromJson(output: string): string {
  const events = output.match(/^\{.{0,80}"Action":"output".*\}$/gm);
  if (events === null) return output;
  const packages = new Map<string, string>();
  for (const event of events) {
    const [, name = "", text = '""'] =
      /"Package":"([^"]*)".*"Output":("(?:[^"\\]|\\["\\/bfnrt]|\\u\w{4})*")/.exec(event) ?? [];
    packages.set(name, (packages.get(name) ?? "") + JSON.parse(text));
  }
  return [...packages.values()].join("");
}

/** Each module's import path and folder, longest path first. The root may lie inside a module. */
async function findModules(root: string): Promise<[path: string, folder: string][]> {
  let top = root;
  while (!existsSync(join(top, "go.mod")) && dirname(top) !== top) top = dirname(top);
  const files = [
    posix.join(relative(root, top).replaceAll("\\", "/"), "go.mod"),
    ...(await findFiles(root, /^go\.mod$/)),
  ];
  const modules: [string, string][] = [];
  for (const file of files) {
    const path = /^module\s+"?([^\s"]+)/m.exec(await readText(root, file))?.[1];
    if (path !== undefined) modules.push([path, posix.dirname(file)]);
  }
  return modules.sort(([one], [other]) => other.length - one.length);
}

async function readPackage(root: string, folder: string): Promise<{ files: string[]; fileOf(name: string): string }> {
  const names = (await readdir(join(root, folder)).catch(() => [])).filter((name) => name.endsWith("_test.go"));
  const files = names.map((name) => posix.join(folder, name));
  const declared = new Map<string, string>();
  for (const file of files) {
    for (const [, name = ""] of (await readText(root, file)).matchAll(/^func (\w+)\(/gm)) declared.set(name, file);
  }
  return { files: files.length > 0 ? files : [folder], fileOf: (name) => declared.get(name) ?? folder };
}
