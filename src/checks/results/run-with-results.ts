import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rm, stat } from "node:fs/promises";
import { join, relative, resolve } from "node:path";
import { redact } from "../../goal/redact";
import { type TestResult, testKey, WHOLE_FILE } from "../../goal/test-result";
import { oneLine } from "../../goal/text";
import type { Project } from "../../workspace/snapshots/store";
import { bytesLeftOut } from "../output-file";
import { type CommandOptions, type CommandResult, runCommand } from "../run-command";
import { readCargo } from "./cargo";
import { withReporters } from "./environment";
import { readGo } from "./go";
import { verboseGoFlags, withoutVerbosity } from "./go-verbosity";
import { readJUnitReports } from "./junit";
import { installReporters, readRecorded } from "./reporters";
import { readTap } from "./tap";

const LONGEST_NAME = 300;
/** Go and cargo give their results only in their output, which has to be read whole. */
const END_BYTES_WITH_RESULTS = 8 * 1024 * 1024;
const WRITES_JUNIT = /junit|\.xml\b|\b(mvnw?|gradlew?|dotnet|rspec|phpunit|playwright|bun|deno)\b/;

export interface ResultOptions extends Pick<CommandOptions, "folder" | "timeoutMs" | "signal"> {
  keepGoing?: boolean;
}

/** Runs a command in the project's root, and reads how each test ended. `tests` is empty where nothing says. */
export async function runWithResults(
  { root, dir, env }: Project,
  command: string,
  { keepGoing, ...options }: ResultOptions,
): Promise<CommandResult & { tests: TestResult[] }> {
  await mkdir(options.folder, { recursive: true, mode: 0o700 });
  const results = await mkdtemp(join(options.folder, `${Date.now()}-results-`));
  try {
    // The file system's clock, which stamps the reports, runs a little behind ours.
    const started = (await stat(results)).mtimeMs;
    const [reporters, goFlags] = await Promise.all([installReporters(dir), verboseGoFlags(root, command, env)]);
    const reporting = await withReporters(
      { ...env, ...(keepGoing && { GOAL_SHELL_KEEP_GOING: "1" }) },
      { root, command, reporters, results },
    );
    if (goFlags !== null) reporting.GOFLAGS = goFlags;
    const line = keepGoing ? command.replace(/\bcargo test\b(?!.*--no-fail-fast)/g, "$& --no-fail-fast") : command;
    const printsResults = goFlags !== null || /\bcargo\b/.test(command) || existsSync(join(root, "Cargo.toml"));
    const endBytes = printsResults ? END_BYTES_WITH_RESULTS : undefined;
    const run = await runCommand(line, { ...options, cwd: root, env: reporting, endBytes });
    // A Node that may read only some folders cannot load the reporters. The check matters more than its results.
    if (run.result !== "pass" && run.output.includes("ERR_ACCESS_DENIED") && run.output.includes(reporters)) {
      return { ...(await runCommand(line, { ...options, cwd: root, env })), tests: [] };
    }

    const printed = bytesLeftOut(run.output) > 0 ? "" : run.output;
    const tests = [await readRecorded(results), await readGo(printed, root), await readCargo(printed, root)].flat();
    // A runner that we listened to may also have printed TAP or written a report, and no test counts twice.
    const others = tests.length === 0 ? readTap(printed) : [];
    if (tests.length + others.length === 0 || WRITES_JUNIT.test(command)) {
      const reused = /^> Task \S*:\w*test UP-TO-DATE$/im.test(printed);
      const isCurrent = (path: string, changedAt: number): boolean =>
        changedAt >= started || (reused && path.includes("build/test-results/"));
      const reported = [await readJUnitReports(root, isCurrent), await readJUnitReports(results, () => true)].flat();
      const known = new Set([...tests, ...others].map(lastTitle));
      others.push(...reported.filter((test) => !known.has(lastTitle(test))));
    }
    const output = goFlags === null || / -(v|json)\b/.test(command) ? run.output : withoutVerbosity(run.output);
    return { ...run, output, tests: withStableNames([...tests, ...others], root) };
  } finally {
    await rm(results, { recursive: true, force: true });
  }
}

function lastTitle({ name }: TestResult): string {
  return name.split(/ [>›] /).at(-1) ?? "";
}

/** Takes out what differs between the project and a scratch copy, and numbers tests that share a name. */
function withStableNames(tests: readonly TestResult[], root: string): TestResult[] {
  const seen = new Map<string, number>();
  return tests.flatMap((test) => {
    const file = test.file && relative(root, resolve(root, test.file)).replaceAll("\\", "/");
    const name = oneLine(redact(test.name.replaceAll(root, ".")), LONGEST_NAME);
    const count = (seen.get(testKey({ name, file })) ?? 0) + 1;
    seen.set(testKey({ name, file }), count);
    if (count > 1 && name === WHOLE_FILE && test.status === "error") return [];
    return [{ ...test, file, name: count > 1 ? `${name} (${count})` : name }];
  });
}
