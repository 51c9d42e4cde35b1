import { mkdir, mkdtemp, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import type { AdjustedRun, PlannedRun } from "../../ecosystems/ecosystem";
import { valuesOf } from "../../ecosystems/registry";
import type { TestResult } from "../../goal/test-result";
import { withheldFrom, withoutVariables } from "../../process/credentials";
import type { Project } from "../../workspace/snapshots/store";
import { type CommandOptions, runCommand } from "../run-command";
import { type App, runWithApp, type ServedResult } from "../serve/with-app";
import { withReporters } from "./environment";
import { readResults } from "./read-results";
import { installReporters } from "./reporters";

/** Some runners give their results only in their output, which has to be read whole. */
const END_BYTES_WITH_RESULTS = 8 * 1024 * 1024;

export interface ResultOptions extends Pick<CommandOptions, "folder" | "timeoutMs" | "signal" | "confine" | "cover"> {
  keepGoing?: boolean;
  app?: App;
}

/** Runs a command in the project's root, and reads how each test ended. `tests` is empty where nothing says. */
export async function runWithResults(
  { root, dir, env: whole }: Project,
  command: string,
  { keepGoing, confine, app, ...given }: ResultOptions,
): Promise<ServedResult & { tests: TestResult[] }> {
  const env = withoutVariables(whole, withheldFrom([command, app?.command ?? ""], whole));
  await mkdir(given.folder, { recursive: true, mode: 0o700 });
  const results = await mkdtemp(join(given.folder, `${Date.now()}-results-`));
  const options = { ...given, confine: confine && { ...confine, writable: [...confine.writable, results] } };
  const start = app === undefined ? runCommand : runWithApp.bind(null, app);
  try {
    // The file system's clock, which stamps the reports, runs a little behind ours.
    const started = (await stat(results)).mtimeMs;
    const reporters = await installReporters(dir);
    const { line, adjustments } = await adjust({ root, command, env, keepGoing: keepGoing === true });
    const reporting = await withReporters(
      { ...env, ...(keepGoing && { GOAL_SHELL_KEEP_GOING: "1" }) },
      { root, command, reporters, results },
    );
    Object.assign(reporting, ...adjustments.map(({ variables }) => variables));
    const endBytes = adjustments.length > 0 ? END_BYTES_WITH_RESULTS : undefined;
    const run = await start(line, { ...options, cwd: root, env: reporting, endBytes });
    // The check matters more than its results.
    if (run.result !== "pass" && valuesOf("reporter").some(({ wasRefused }) => wasRefused?.(run.output, reporters))) {
      return { ...(await start(line, { ...options, cwd: root, env })), tests: [] };
    }

    const output = adjustments.reduce((text, { shown }) => shown?.(text) ?? text, run.output);
    return { ...run, output, tests: await readResults({ root, command, results, started }, run.output) };
  } finally {
    await rm(results, { recursive: true, force: true });
  }
}

async function adjust(run: PlannedRun): Promise<{ line: string; adjustments: AdjustedRun[] }> {
  const adjustments: AdjustedRun[] = [];
  let line = run.command;
  for (const adjustRun of valuesOf("adjustRun")) {
    const adjusted = await adjustRun({ ...run, command: line });
    if (adjusted !== null) adjustments.push(adjusted);
    line = adjusted?.command ?? line;
  }
  return { line, adjustments };
}
