import { EventWriter } from "../../src/engine/event-writer";
import { systemClock } from "../../src/process/clock";

/** Lets a test put a stored goal into any state. */
export const writerOf = (journal) => new EventWriter(journal, systemClock);
