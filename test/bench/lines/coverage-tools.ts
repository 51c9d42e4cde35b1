import { readFileSync } from "node:fs";
import { join } from "node:path";

/** Whether each line that a tool knows of ran, by `FILE:LINE`. */
export type Coverage = Map<string, boolean>;

/** Reads what c8 and coverage.py write. */
export function readLcov(report: string): Coverage {
  const coverage: Coverage = new Map();
  for (const record of report.split("end_of_record")) {
    const file = /^SF:(.*)$/m.exec(record)?.[1];
    for (const [, line, count] of record.matchAll(/^DA:(\d+),(\d+)/gm)) coverage.set(`${file}:${line}`, count !== "0");
  }
  return coverage;
}

/** Go counts blocks, and a line that ends one and starts another has run if either has. */
export function readGoProfile(report: string, folder: string): Coverage {
  const module = /^module (\S+)/m.exec(readFileSync(join(folder, "go.mod"), "utf8"))?.[1];
  const coverage: Coverage = new Map();
  for (const [, file, from, to, count] of report.matchAll(/^(.+):(\d+)\.\d+,(\d+)\.\d+ \d+ (\d+)$/gm)) {
    for (let line = Number(from); line <= Number(to); line++) {
      const place = `${file.replace(`${module}/`, "")}:${line}`;
      coverage.set(place, coverage.get(place) || count !== "0");
    }
  }
  return coverage;
}
