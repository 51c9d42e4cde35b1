import { randomUUID } from "node:crypto";
import { Mutex } from "async-mutex";
import type { Agent, Question } from "../agent/port";
import type { ModelCall } from "../engine/spending";
import { formatDuration } from "../goal/duration";
import { GoalError } from "../goal/errors";
import { redact } from "../goal/redact";
import { formatCredits, oneLine } from "../goal/text";
import { remark } from "../prompts/template";

export interface Brief {
  root: string;
  model: string | null;
  /** The cap of the goal to come, which the interview counts against. */
  maxCredits: number | null;
}

export interface Watch {
  signal: AbortSignal;
  /** Hears what the interviewer is looking at. */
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
  readonly #agent: Agent;
  readonly #sessionId = randomUUID();
  readonly #oneAtATime = new Mutex();

  constructor(brief: Brief, agent: Agent) {
    this.#brief = brief;
    this.#agent = agent;
  }

  /** The limit that keeps it from being asked anything more, as a sentence. */
  get bound(): string | undefined {
    const { maxCredits } = this.#brief;
    const credits = creditsOf(this.spent);
    if (maxCredits !== null && credits >= maxCredits) {
      return `The interview has spent ${formatCredits(credits)} credits, and the cap is ${formatCredits(maxCredits)}.`;
    }
    return this.spent.length >= MOST_CALLS ? `The interview has had its ${MOST_CALLS} model calls.` : undefined;
  }

  /** Resolves with its last message. Rejects with a `GoalError`, or with the signal's reason, once the agent has gone. */
  ask(prompt: string, watch: Watch): Promise<string> {
    return this.#oneAtATime.runExclusive(() => this.#ask(prompt, watch));
  }

  async #ask(prompt: string, { signal, update }: Watch): Promise<string> {
    if (this.bound !== undefined) throw new GoalError(this.bound);
    const lastCall = this.spent.length + MOST_CALLS_A_REPLY;
    const isFirst = this.spent.length === 0;
    const onActivity: Question["onActivity"] = (activity, fromRoot) => {
      if (activity.kind === "usage") this.spent.push({ ...activity, key: activity.id, source: "interview" });
      // Only a tool call leads to another model call, so a limit never cuts off the closing reply.
      if (activity.kind !== "tool-start") return undefined;
      update(`Reading the project: ${oneLine(fromRoot(`${activity.call.name} ${activity.call.path ?? ""}`))}`);
      const tooMany = `Copilot was still reading after ${MOST_CALLS_A_REPLY} model calls.`;
      return this.bound ?? (this.spent.length >= lastCall ? tooMany : undefined);
    };
    const { reply, gaveUp, failure } = await this.#agent.ask({
      ...this.#brief,
      prompt: (project) =>
        isFirst ? `${prompt}\n${remark("projectElsewhere", { project: oneLine(project) })}` : prompt,
      sessionId: this.#sessionId,
      timeout: { ms: LONGEST_REPLY_MS, reason: `Copilot gave no reply in ${formatDuration(LONGEST_REPLY_MS)}.` },
      signal,
      onActivity,
    });
    signal.throwIfAborted();
    if (reply !== undefined) return reply;
    if (gaveUp !== undefined) throw new GoalError(gaveUp);
    if (failure === null) return "";
    const said = oneLine(redact(failure.message), 400);
    throw new GoalError(said.startsWith("Copilot") ? said : `Copilot failed: ${said}`);
  }
}

export function creditsOf(spent: readonly ModelCall[]): number {
  return spent.reduce((sum, { credits }) => sum + (credits ?? 0), 0);
}
