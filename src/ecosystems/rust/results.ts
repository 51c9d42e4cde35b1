import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import type { TestCounts } from "../../goal/evidence";
import { type TestResult, WHOLE_FILE } from "../../goal/test-result";
import { all, tally } from "../shared/counts";
import { findFiles, readText } from "../shared/project-tree";
import { parseToml } from "../shared/toml";

const TARGET = /^ +(?:Running (?:unittests )?(\S+\.rs) \(.*[\\/]([\w-]+)-[0-9a-f]+(?:\.exe)?\)|Doc-tests (\S+))$/gm;
// Under `--nocapture` a test's own output comes between its name and its result.
const TEST =
  /^test (.+?)(?: - (?:should panic|compile(?: fail)?))? \.\.\. (?:(?!^test )[\s\S])*?\b(ok|FAILED|ignored)(?:,.*)?$/gm;
const NEXTEST_LINE =
  /^ *(?:TRY \d+ )?(PASS|LEAK|FLAKY [\d/]+|SKIP|FAIL|FL\+LK|LEAK-FAIL|TIMEOUT|TMT|ABORT|SIG\w+) \[[ \d.s]*\] (?:\([^)]*\) )? *([\w-]+)(?:::(\S+))? +(\S+)$/gm;
const DOCTEST = /^(\S+) - (?:(.*) )?\(line \d+\)$/;
const STATUSES = { ok: "pass", FAILED: "fail", ignored: "skip" } as const;

/** Reads the output of `cargo test`. Under `--quiet` it names no passing test, so there are no results. */
export async function readCargo(output: string, root: string): Promise<TestResult[]> {
  const targets = [...output.matchAll(TARGET)];
  if (targets.length === 0) return compileErrors(output);
  const crates = await findCrates(root);
  const results: TestResult[][] = [];
  let crate = crates[0]?.folder ?? ".";
  for (const [at, { 1: entry, 2: binary, 3: documented, index }] of targets.entries()) {
    const block = output.slice(index, targets[at + 1]?.index);
    // Cargo gives a path from the crate, and names the crate only in its first binary.
    const source = entry?.replaceAll("\\", "/");
    const named = crates.find(({ name }) => name === (binary ?? documented))?.folder;
    const candidates = [named, crate, ...crates.map(({ folder }) => folder)];
    crate = candidates.find((folder) => folder && existsSync(join(root, folder, source ?? ""))) ?? crate;
    const file = posix.join(crate, source ?? "src/lib.rs");

    const listing = block.split(/^(?:failures|successes):$/m)[0] ?? "";
    const tests = [...listing.matchAll(TEST)].map(([, title = "", word]): TestResult => {
      const status = STATUSES[word as keyof typeof STATUSES];
      const place = documented ? placeOfDoctest(root, crate, title) : placeOf(root, file, title);
      return { ...place, ...(status === "fail" ? failureOf(reportOf(block, title)) : { status }) };
    });
    // An abort or a stack overflow ends the binary before its summary.
    const crashed = /^running \d/m.test(block) && !/^test result: /m.test(block);
    results.push(crashed ? [...tests, { name: WHOLE_FILE, file, status: "error" }] : tests);
  }
  return results.flat();
}

/** Reads the output of `cargo nextest run`. A test that is tried again, or listed again at the end, counts once. */
export async function readNextest(output: string, root: string): Promise<TestResult[]> {
  if (!/^ +Starting \d+ tests? across /m.test(output)) return [];
  const crates = await findCrates(root);
  const lines = [...output.matchAll(NEXTEST_LINE)];
  const results = new Map<string, TestResult>();
  for (const [at, { 1: word = "", 2: crate = "", 3: target = "", 4: title = "", index }] of lines.entries()) {
    const folder = crates.find(({ name }) => name === crate.replaceAll("-", "_"))?.folder ?? ".";
    const entries = entriesOf(target).map((entry) => posix.join(folder, entry));
    const place = placeOf(root, entries.find((entry) => existsSync(join(root, entry))) ?? folder, title);
    const status = word === "SKIP" ? "skip" : /^(PASS|LEAK$|FLAKY)/.test(word) ? "pass" : "fail";
    const key = [crate, target, title].join(" ");
    if (results.get(key)?.status === status) continue;
    const report = output.slice(index, lines[at + 1]?.index);
    results.set(key, { ...place, ...(status === "fail" ? failureOf(report) : { status }) });
  }
  return [...results.values()];
}

/** Where Cargo looks for a target that nextest calls `api`, `bin/tool` or, for the library, nothing. */
function entriesOf(target: string): string[] {
  if (target === "") return ["src/lib.rs"];
  const [kind, name] = target.includes("/") ? target.split("/") : ["test", target];
  const folder = { bin: "src/bin", bench: "benches" }[kind ?? ""] ?? `${kind}s`;
  return [`${folder}/${name}.rs`, `${folder}/${name}/main.rs`, "src/main.rs"];
}

export function countCargo(output: string): TestCounts[] {
  const lines = all(output, /^(?:test result: \w+\. \d+ passed;| {0,8}Summary \[.{1,20}\] [\d/]+ tests? run:).*/gm);
  return lines.map(([line]) => tally(line, "passed", "failed", "ignored|skipped"));
}

function reportOf(block: string, title: string): string | undefined {
  return block.split(`---- ${title} stdout ----\n`)[1]?.split(/^---- .* stdout ----$/m)[0];
}

/** Follows the modules in a test's name for as long as they have files of their own. */
function placeOf(root: string, entry: string, title: string): Pick<TestResult, "name" | "file"> {
  const steps = title.split("::");
  let [file, folder] = [entry, posix.dirname(entry)];
  for (const module of steps.slice(0, -1)) {
    folder = posix.join(folder, module);
    file = [`${folder}.rs`, `${folder}/mod.rs`].find((path) => existsSync(join(root, path))) ?? file;
  }
  return { name: steps.join(" > "), file };
}

/** The line number is left out of the name, since any edit above the example moves it. */
function placeOfDoctest(root: string, crate: string, title: string): Pick<TestResult, "name" | "file"> {
  const [, path = "", item = "(top)"] = DOCTEST.exec(title) ?? [];
  const inCrate = posix.join(crate, path);
  return { name: `doc > ${item}`, file: existsSync(join(root, inCrate)) ? inCrate : posix.normalize(path) };
}

function failureOf(report: string = ""): Pick<TestResult, "status" | "assertion"> {
  if (report.includes("Couldn't compile the test")) return { status: "error" };
  // `assert!` with a message of its own reads like any other panic.
  if (/\bassertion\b|did not panic/.test(report)) return { status: "fail", assertion: true };
  const crash = /called `\w+::unwrap|index out of bounds|attempt to |not (yet )?implemented|unreachable code/;
  return crash.test(report) ? { status: "fail", assertion: false } : { status: "fail" };
}

function compileErrors(output: string): TestResult[] {
  if (!/^error: could not compile /m.test(output)) return [];
  const files = [...output.matchAll(/^error.*\n +--> (.+?):\d+:\d+$/gm)].map(([, file = ""]) => file);
  return [...new Set(files)].map((file) => ({ name: WHOLE_FILE, file, status: "error" }));
}

async function findCrates(root: string): Promise<{ name: string; folder: string }[]> {
  const crates = (await findFiles(root, /^Cargo\.toml$/)).map(async (file) => ({
    name: nameIn(parseToml(await readText(root, file)) ?? {}),
    folder: posix.dirname(file),
  }));
  return Promise.all(crates);
}

function nameIn(manifest: { package?: { name?: unknown } }): string {
  return String(manifest.package?.name ?? "").replaceAll("-", "_");
}
