import type { GoalRecord } from "../engine/goal-record";
import { creditsText } from "../goal/text";
import type { WorkerView } from "../goal/view";

export function reportWorkers(record: GoalRecord, write: (line: string) => void): void {
  const written = new Map<string, string>();
  record.on("change", () => {
    for (const row of record.live.workers) {
      const status = `${row.state} ${row.detail}`;
      if (written.get(row.name) === status) continue;
      written.set(row.name, status);
      write(rowText(row));
    }
  });
}

function rowText({ name, state, passes, credits, detail }: WorkerView): string {
  return `${name}  ${state.padEnd(8)}  pass ${passes}  ${creditsText(credits)}  ${detail}`.trimEnd();
}
