import type { Agent } from "../agent/port";
import type { ModelCall } from "../engine/spending";
import { GoalError } from "../goal/errors";
import { creditsText, formatCredits, oneLine } from "../goal/text";
import { remark } from "../prompts/template";
import { NoReply, SideConversation } from "./side-conversation";

export interface Brief {
  root: string;
  model: string | null;
  /** The cap of the goal to come, which the interview counts against. */
  maxCredits: number | null;
}

export interface Watch {
  signal: AbortSignal;
  update(text: string): void;
}

export const MOST_CALLS_A_REPLY = 25;
export const MOST_CALLS = 60;
const LONGEST_REPLY_MS = 5 * 60_000;

/** A read-only run of the agent, in one session for the whole interview. */
export class Interviewer {
  /** Every model call so far. They count towards the goal that results. */
  readonly spent: ModelCall[] = [];
  readonly #brief: Brief;
  readonly #conversation: SideConversation;

  constructor(brief: Brief, agent: Agent) {
    this.#brief = brief;
    this.#conversation = new SideConversation(agent, {
      ...{ root: brief.root, model: brief.model, mostCalls: MOST_CALLS_A_REPLY, longestMs: LONGEST_REPLY_MS },
      // The person is watching, and decides what to do about an outage.
      patienceMs: 0,
      limit: () => this.bound,
      onCall: (call) => this.spent.push({ ...call, source: "interview" }),
    });
  }

  /** The limit that keeps it from being asked anything more, as a sentence. */
  get bound(): string | undefined {
    const { maxCredits } = this.#brief;
    const credits = creditsOf(this.spent);
    if (maxCredits !== null && credits >= maxCredits) {
      return `The interview has spent ${creditsText(credits)}, and the cap is ${formatCredits(maxCredits)}.`;
    }
    return this.spent.length >= MOST_CALLS ? `The interview has had its ${MOST_CALLS} model calls.` : undefined;
  }

  /** Resolves with its last message. Rejects with a `GoalError`, or with the signal's reason, once the agent has gone. */
  async ask(prompt: string, { signal, update }: Watch): Promise<string> {
    const placed = (project: string): string =>
      this.spent.length === 0 ? `${prompt}\n${remark("projectElsewhere", { project: oneLine(project) })}` : prompt;
    try {
      return await this.#conversation.ask(placed, { signal, onTool: (text) => update(`Reading the project: ${text}`) });
    } catch (error) {
      const hasFailed = error instanceof NoReply && error.failure !== null;
      throw hasFailed ? new GoalError(`The interview stopped. ${error.message}`) : error;
    } finally {
      signal.throwIfAborted();
    }
  }
}

export function creditsOf(spent: readonly ModelCall[]): number {
  return spent.reduce((sum, { credits }) => sum + (credits ?? 0), 0);
}
