import type { Agent } from "../agent/port";
import type { Waiting } from "./hold-branch";
import type { BacklogJournal } from "./journal";

/** The person, as a command or a screen that acts on a backlog. The backlog may be running meanwhile. */
export interface Caller extends Waiting {
  journal: BacklogJournal;
  agent: Agent;
}

export interface Told {
  text: string;
}

export function goOnText({ isRunning }: BacklogJournal): string {
  return isRunning ? "The running backlog takes it up." : "`goalctl backlog run` takes it up.";
}
