import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import type { TestResult } from "../../goal/test-result";
import type { Project } from "../../workspace/snapshots/store";
import { type CommandOptions, type CommandResult, runCommand } from "../run-command";
import { quietCargoOutput, withoutQuietCargo } from "./cargo-verbosity";
import { withReporters } from "./environment";
import { verboseGoFlags, withoutVerbosity } from "./go-verbosity";
import { readResults } from "./read-results";
import { installReporters } from "./reporters";

/** Go and cargo give their results only in their output, which has to be read whole. */
const END_BYTES_WITH_RESULTS = 8 * 1024 * 1024;

export interface ResultOptions extends Pick<CommandOptions, "folder" | "timeoutMs" | "signal" | "confine"> {
  keepGoing?: boolean;
}

/** Runs a command in the project's root, and reads how each test ended. `tests` is empty where nothing says. */
export async function runWithResults(
  { root, dir, env }: Project,
  command: string,
  { keepGoing, confine, ...given }: ResultOptions,
): Promise<CommandResult & { tests: TestResult[] }> {
  await mkdir(given.folder, { recursive: true, mode: 0o700 });
  const results = await mkdtemp(join(given.folder, `${Date.now()}-results-`));
  const options = { ...given, confine: confine && { ...confine, writable: [...confine.writable, results] } };
  try {
    // The file system's clock, which stamps the reports, runs a little behind ours.
    const started = (await stat(results)).mtimeMs;
    const [reporters, goFlags] = await Promise.all([installReporters(dir), verboseGoFlags(root, command, env)]);
    const reporting = await withReporters(
      { ...env, ...(keepGoing && { GOAL_SHELL_KEEP_GOING: "1" }) },
      { root, command, reporters, results },
    );
    if (goFlags !== null) reporting.GOFLAGS = goFlags;
    const loud = withoutQuietCargo(command);
    const line = keepGoing ? loud.replace(/\bcargo test\b(?!.*--no-fail-fast)/g, "$& --no-fail-fast") : loud;
    const printsResults = goFlags !== null || /\bcargo\b/.test(command) || existsSync(join(root, "Cargo.toml"));
    const endBytes = printsResults ? END_BYTES_WITH_RESULTS : undefined;
    const run = await runCommand(line, { ...options, cwd: root, env: reporting, endBytes });
    // A Node that may read only some folders cannot load the reporters. The check matters more than its results.
    if (run.result !== "pass" && run.output.includes("ERR_ACCESS_DENIED") && run.output.includes(reporters)) {
      return { ...(await runCommand(line, { ...options, cwd: root, env })), tests: [] };
    }

    const shown = loud === command ? run.output : quietCargoOutput(run.output);
    const output = goFlags === null || / -(v|json)\b/.test(command) ? shown : withoutVerbosity(shown);
    return { ...run, output, tests: await readResults({ root, command, results, started }, run.output) };
  } finally {
    await rm(results, { recursive: true, force: true });
  }
}
