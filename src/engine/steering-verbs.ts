import { unlabelled } from "../goal/causes";
import { GoalError } from "../goal/errors";
import { SIZE_LIMITS } from "../goal/limits";
import { storableNote } from "../goal/note";
import { isFinal } from "../goal/records";
import { redact } from "../goal/redact";
import { shorten } from "../goal/text";
import { redactTyped } from "../goal/typed-words";
import type { EventWriter } from "./event-writer";
import type { PersonVerbs } from "./person-verbs";

/** The stops at which the agent waits for something from the person, so that their next words are the answer. */
const ASKING_CAUSES: readonly (string | null)[] = ["agent-blocked", "wall"];

/** Keeps what the person says with the goal. Their words never change a check or a limit. */
export class SteeringVerbs {
  readonly #writer: EventWriter;
  readonly #person: PersonVerbs;

  constructor(writer: EventWriter, person: PersonVerbs) {
    this.#writer = writer;
    this.#person = person;
  }

  /** Words for the agent, which has yet to hear them. Resolves with what came of it, for the person. */
  async tell(words: string): Promise<string> {
    const { goal, record } = this.#writer;
    record.requireOpen();
    const text = storableNote(words);
    if (text === "") throw new GoalError('Say what to tell the agent, as in `goalctl tell "Keep the old API"`.');
    const answers = goal.status === "blocked" ? this.#question : null;
    this.#writer.append({ type: "said", how: "told", text, answers });
    if (answers !== null) await this.#person.resumeIfPossible();
    if (goal.status === "active") {
      return answers === null ? "Told. It is part of the goal from now on." : "Answered, and the goal is resumed.";
    }
    return `It is part of the goal from now on, and the agent hears it when the goal goes on. ${goal.reason}`.trimEnd();
  }

  /** Words that the person typed to the agent itself. `question` is what the agent asked them in a dialog. */
  async noteTyped(words: string, question: string | null = null): Promise<void> {
    const { goal } = this.#writer;
    const text = shorten(redactTyped(words), SIZE_LIMITS.entry);
    if (text === "" || isFinal(goal.status)) return;
    const unblocks = goal.status === "blocked" && ASKING_CAUSES.includes(goal.cause);
    const answers = unblocks ? this.#question : question && redact(question);
    if (unblocks) await this.#person.resumeIfPossible();
    this.#writer.append({ type: "said", how: "typed", text, answers });
  }

  get #question(): string {
    return unlabelled(this.#writer.goal);
  }
}
