import { existsSync } from "node:fs";
import { join } from "node:path";
import { type TestResult, WHOLE_FILE } from "../../goal/test-result";
import type { AdjustedRun, PlannedRun } from "../ecosystem";

const RUN = /^bun test v[\s\S]*?^ +(\d+) pass$/gm;
/** A long run lists its skipped and failed tests again at the end. */
const RECAP = /^\d+ tests? (?:skipped|todo|failed):$/m;
const FILE = /^(?:::group::)?(\S.*\.[cm]?[jt]sx?):$/m;
const TEST = /^\((pass|fail|skip|todo)\) (.*?)(?: \[[\d.]+m?s\])?$/gm;

/** Bun names no passing test when it finds the variables of a coding agent, unless `AGENT` says otherwise. */
export async function adjustRun({ root, command }: PlannedRun): Promise<AdjustedRun | null> {
  const usesBun = /\bbun\b/.test(command) || ["bun.lock", "bun.lockb"].some((name) => existsSync(join(root, name)));
  return usesBun ? { variables: { AGENT: "0" } } : null;
}

/** Reads the output of `bun test`, which loads no reporter from the environment. */
export function readBun(output: string): TestResult[] {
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
