import { Parser, type Result } from "tap-parser";
import type { TestResult } from "../../goal/test-result";
import { isSource } from "../../workspace/file-kinds";

type TapEvent = [type: string, data: unknown];

/** Reads TAP from a runner that has no reporter of ours, such as node-tap, bats or a shell script. */
export function readTap(output: string): TestResult[] {
  if (!/^(1\.\.\d+|TAP version \d+)/m.test(output)) return [];
  // A parser ignores whatever follows the end of the first stream.
  return output.split(/^(?=TAP version \d)/m).flatMap((stream) => testsIn(Parser.parse(stream) as TapEvent[], []));
}

function testsIn(events: readonly TapEvent[], parents: readonly string[]): TestResult[] {
  const results: TestResult[][] = [];
  let subtests: TapEvent[] = [];
  for (const [type, data] of events) {
    if (type === "child") subtests = data as TapEvent[];
    if (type !== "assert") continue;
    const { ok, skip, todo, name, id } = data as Result;
    const titles = [...parents, name.trim() || `test ${id}`];
    const inner = testsIn(subtests, titles);
    subtests = [];
    const status = skip || todo ? "skip" : ok ? "pass" : "fail";
    const explained = inner.length > 0 && (ok || inner.some((test) => test.status === "fail"));
    results.push(explained ? inner : [...inner, { name: titles.join(" > "), file: "", status }]);
  }
  return results.flat().map(withFile);
}

/** node-tap makes each file a test, with the file's tests inside it. */
function withFile(test: TestResult): TestResult {
  const [, file, name] = /^(\S+) > (.*)$/.exec(test.name) ?? [];
  return file === undefined || !isSource(file) || name === undefined ? test : { ...test, name, file };
}
