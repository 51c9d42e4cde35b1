// All that is known of the older formats of a backlog's journal. Old lines stay as they are, and are migrated when read.
import type { Migration } from "../store/journal-format";

type Stored = Record<string, unknown>;

export function createBacklogMigration(): Migration {
  // Format 1 had no header, and one event a line.
  return (line) => (Array.isArray(line) ? line : [line]).map(migrate);
}

function migrate(event: Stored): Stored {
  // Format 1 told only by its sentence that a run had ended because it had no more to do.
  if (event.type === "run-ended" && String(event.reason).match(/^(?:Needs you|Complete): /))
    return { ...event, ranOut: true };
  return event;
}
