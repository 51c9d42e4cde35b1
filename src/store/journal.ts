import { existsSync } from "node:fs";
import { GoalError } from "../goal/errors";
import { type GoalEvent, goalEventSchema } from "../goal/events";
import { createGoalMigration } from "./goal-migration";
import { goalDir } from "./home";
import { JournalFile } from "./journal-file";
import type { JournalKind } from "./journal-format";

export const GOAL_JOURNAL: JournalKind<GoalEvent> = {
  noun: "goal",
  headerKey: "goalShellJournal",
  format: 3,
  schema: goalEventSchema,
  opensWith: ["opened"],
  createMigration: createGoalMigration,
};

export class Journal extends JournalFile<GoalEvent> {
  constructor(
    home: string,
    readonly id: string,
  ) {
    super(GOAL_JOURNAL, goalDir(home, id));
  }

  static create(home: string, events: GoalEvent[]): Journal {
    const [first] = events;
    if (first?.type !== "opened") throw new TypeError("A journal starts with an opened event.");
    const journal = new Journal(home, first.id);
    if (!journal.begin(events)) throw new GoalError(`There is already a goal with the id ${first.id}.`);
    return journal;
  }

  static open(home: string, id: string): Journal {
    const journal = new Journal(home, id);
    if (!existsSync(journal.dir)) throw new GoalError(`There is no goal ${id}. \`goalctl list\` shows the goals.`);
    return journal;
  }
}
