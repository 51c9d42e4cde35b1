import { join } from "node:path";
import { formatDuration } from "../goal/duration";
import type { CheckRun } from "../goal/evidence";
import type { Project } from "../workspace/snapshots/store";
import { excerptOf } from "./excerpt";
import { type LogKind, writeLog } from "./logs";
import { runCommand } from "./run-command";
import { readCounts } from "./test-counts";

/** A run that is not yet tied to a snapshot. */
export type Run = Omit<CheckRun, "snapshot">;

export interface RunOptions {
  kind: LogKind;
  timeoutMs: number;
  signal?: AbortSignal;
}

/** Runs one command once in the project's root, and keeps its log. */
export async function runCheck({ root, dir, env }: Project, command: string, options: RunOptions): Promise<Run> {
  const { kind, timeoutMs, signal } = options;
  const folder = join(dir, "logs");
  const { output, ...ending } = await runCommand(command, { cwd: root, env, folder, timeoutMs, signal });
  const note = ending.result === "timeout" ? `\nStopped after ${formatDuration(timeoutMs)}, the check timeout.\n` : "";
  const log = await writeLog(folder, kind, command, output + note);
  const excerpt = excerptOf(log.text, ending.result === "pass");
  return { command, ...ending, counts: readCounts(output), excerpt, log: log.path };
}
