import { randomUUID } from "node:crypto";
import { readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { redact, redactCommand } from "../goal/redact";
import { bytesLeftOut, joinEnds } from "./output-file";

const HEAD_CHARACTERS = 64 * 1024;
const TAIL_CHARACTERS = 192 * 1024;
const KEPT_LOGS = 60;
const DAY_MS = 86_400_000;

export type LogKind = "baseline" | "check" | "replay" | "control";

/** Writes a bounded, redacted log. All of the baseline's logs are kept, and the newest of the others. */
export async function writeLog(
  folder: string,
  kind: LogKind,
  command: string,
  output: string,
): Promise<{ path: string; text: string }> {
  const excess = output.length - HEAD_CHARACTERS - TAIL_CHARACTERS;
  const text = redact(excess > 0 ? shortened(output, excess) : output);
  const path = join(folder, `${Date.now()}-${randomUUID().slice(0, 8)}-${kind}.log`);
  await writeFile(path, `$ ${redactCommand(command)}\n${text}`, { mode: 0o600 });
  const names = await readdir(folder);
  // A run's working files stay behind only when goal-shell was killed. Their names start with their time.
  const abandoned = names.filter(
    (name) => /\.raw$|-results-/.test(name) && Number.parseInt(name, 10) < Date.now() - DAY_MS,
  );
  const logs = names.filter((name) => name.endsWith(".log") && !name.endsWith("-baseline.log"));
  const old = [
    ...abandoned,
    ...logs
      .sort()
      .slice(0, -KEPT_LOGS)
      .flatMap((name) => [name, testsFileOf(name)]),
  ];
  await Promise.all(old.map((name) => rm(join(folder, name), { recursive: true, force: true })));
  return { path, text };
}

export function testsFileOf(log: string): string {
  return log.replace(/\.log$/, ".tests.json");
}

function shortened(output: string, excess: number): string {
  return joinEnds(output.slice(0, HEAD_CHARACTERS), output.slice(-TAIL_CHARACTERS), excess + bytesLeftOut(output));
}
