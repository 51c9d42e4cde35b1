import type { Goal } from "./goal";
import { commandsOf } from "./settings";
import { droppedBy } from "./steering";
import type { DroppedCheck } from "./view";

/** The checks and guards that the person took out of the goal, each with the last thing that it showed. */
export function droppedChecks({ steering, settings, evidence }: Goal): DroppedCheck[] {
  const dropped = steering.flatMap((entry) =>
    entry.kind === "changed" && (entry.term === "check" || entry.term === "guard") ? droppedBy(entry) : [],
  );
  return [...new Set(dropped)]
    .filter((command) => !commandsOf(settings).includes(command))
    .map((command) => {
      const run = evidence.lastRuns.get(command)?.run ?? evidence.baseline?.runs.find((one) => one.command === command);
      return { command, result: run?.result ?? null, counts: run?.counts ?? null };
    });
}
