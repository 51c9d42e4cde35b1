import type { GoalRecord } from "../engine/goal-record";
import { formatCredits } from "../goal/text";
import type { WorkerView } from "../goal/view";

/** Writes a worker's row whenever its state or its doing changes, for as long as the record lives. */
export function reportWorkers(record: GoalRecord, write: (line: string) => void): void {
  const told = new Map<string, string>();
  record.on("change", () => {
    for (const row of record.live.workers) {
      const news = `${row.state} ${row.detail}`;
      if (told.get(row.name) === news) continue;
      told.set(row.name, news);
      write(rowText(row));
    }
  });
}

function rowText({ name, state, passes, credits, detail }: WorkerView): string {
  return `${name}  ${state.padEnd(8)}  pass ${passes}  ${formatCredits(credits)} credits  ${detail}`.trimEnd();
}
