import { join } from "node:path";
import { formatDuration } from "../goal/duration";
import type { CheckRun } from "../goal/evidence";
import { learnSecrets } from "../goal/known-secrets";
import { secretsInCommand } from "../goal/redact";
import type { Confinement, Cover } from "../process/confinement/confiner";
import { keeping } from "../process/confinement/cover";
import { withheldFrom } from "../process/credentials";
import type { Project } from "../workspace/snapshots/store";
import { excerptOf } from "./excerpt";
import { measuredBy } from "./last-number";
import { type LogKind, writeLog } from "./logs";
import { runWithResults } from "./results/run-with-results";
import { storeTests } from "./results/stored";
import type { App } from "./serve/with-app";
import { countTests } from "./test-counts";

/** A run that is not yet tied to a snapshot. */
export type Run = Omit<CheckRun, "snapshot">;

export interface RunOptions {
  kind: LogKind;
  timeoutMs: number;
  signal?: AbortSignal;
  /** Asks pytest and cargo to go on past a file that fails. This is for experiments, never for the check itself. */
  keepGoing?: boolean;
  measure?: string | null;
  confine?: Confinement;
  cover?: Cover;
  app?: App;
}

const APP_HEADING = "\n\nThe app printed:\n";

/** Runs one command once in the project's root, and keeps its log and the result of each test. */
export async function runCheck(project: Project, command: string, options: RunOptions): Promise<Run> {
  const { kind, measure, ...how } = options;
  const folder = join(project.dir, "logs");
  const commands = [command, how.app?.command ?? ""];
  learnSecrets(commands.flatMap(secretsInCommand));
  const cover = how.cover && keeping(how.cover, { writable: [project.dir] });
  const { output, appOutput, tests, ...ending } = await runWithResults(project, command, { ...how, cover, folder });
  const note =
    ending.result === "timeout" ? `\nStopped after ${formatDuration(how.timeoutMs)}, the check timeout.\n` : "";
  const fromApp = appOutput?.trim() ? APP_HEADING + appOutput : "";
  const log = await writeLog(folder, kind, command, output + note + fromApp);
  const [own = "", apps] = log.text.split(APP_HEADING);
  const passed = ending.result === "pass";
  // The cause of a red check is often in the output of the app.
  const excerpt = excerptOf(own, passed) + (apps && !passed ? APP_HEADING + excerptOf(apps, false) : "");
  const number = command === measure && { measured: measuredBy(output, ending.exitCode) };
  const missed = passed ? [] : withheldFrom(commands, project.env).filter((name) => log.text.includes(name));
  const lacks = missed.length > 0 && { missedCredentials: missed };
  const run = { command, ...ending, ...number, ...lacks, counts: countTests(output, tests), excerpt, log: log.path };
  return tests.length === 0 ? run : { ...run, tests: await storeTests(log.path, tests) };
}
