import { randomUUID } from "node:crypto";
import { Mutex } from "async-mutex";
import type { Agent, Answer, Question } from "../agent/port";
import type { ModelCall } from "../engine/spending";
import type { Failure } from "../goal/activity";
import { formatDuration } from "../goal/duration";
import { GoalError } from "../goal/errors";
import { redact } from "../goal/redact";
import { oneLine } from "../goal/text";
import { watchRepeats } from "../policy/drift";
import { backoff } from "../policy/limits";
import { type Clock, sleep, systemClock } from "../process/clock";

export type PaidCall = Omit<ModelCall, "source">;

export interface Terms extends Pick<Question, "root" | "model" | "about" | "tools"> {
  mostCalls: number;
  longestMs: number;
  patienceMs: number;
  /** The limit that keeps it from making another model call, as a sentence. */
  limit(): string | undefined;
  onCall(call: PaidCall): void;
  clock?: Clock;
}

export interface Watch {
  signal: AbortSignal;
  onTool(text: string): void;
  /** Hears when it will try again after an outage, and null once it does. */
  onOutage?(until: number | null): void;
}

/** It ended with no closing message. `failure` is null where a limit ended it. */
export class NoReply extends GoalError {
  constructor(
    message: string,
    readonly failure: Failure | null = null,
  ) {
    super(message);
  }
}

/** A conversation with a separate run of the agent, which cannot change the project: the interviewer, the Inspector or the planner. */
export class SideConversation {
  /** Whether its closing message has come, which a limit then no longer cuts off. */
  hasReplied = false;
  #sessionId = randomUUID();
  #hasBegun = false;
  readonly #oneAtATime = new Mutex();

  constructor(
    private readonly agent: Agent,
    private readonly terms: Terms,
  ) {}

  /** Resolves with its closing message, even one that came as the signal aborted. Otherwise it rejects with a `GoalError`. */
  ask(prompt: Question["prompt"], watch: Watch): Promise<string> {
    return this.#oneAtATime.runExclusive(async () => {
      const { reply, gaveUp, failure } = await this.#throughOutages(prompt, watch);
      if (reply !== undefined) return reply;
      if (gaveUp !== undefined) throw new NoReply(redact(gaveUp));
      if (failure !== null) throw new NoReply(oneLine(redact(failure.message), 400), failure);
      return "";
    });
  }

  async #throughOutages(prompt: Question["prompt"], watch: Watch): Promise<Answer> {
    const { patienceMs, clock = systemClock } = this.terms;
    const { signal } = watch;
    for (let outages = 1, waited = 0; ; outages += 1) {
      const answer = await this.#once(prompt, watch);
      this.#hasBegun ||= answer.reply !== undefined;
      if (answer.failure?.cause !== "outage" || answer.gaveUp !== undefined || signal.aborted) return answer;
      const ms = Math.max(backoff(outages), answer.failure.resetsInMs ?? 0);
      waited += ms;
      if (waited > patienceMs) return answer;
      watch.onOutage?.(clock.now() + ms);
      await sleep(clock, ms, signal);
      watch.onOutage?.(null);
      if (signal.aborted) return answer;
      // A session that has said nothing yet holds only the failed try, which would be paid for again.
      if (!this.#hasBegun) this.#sessionId = randomUUID();
    }
  }

  async #once(prompt: Question["prompt"], { signal, onTool }: Watch): Promise<Answer> {
    const { root, model, about, tools, mostCalls, longestMs: ms, limit, onCall } = this.terms;
    const reached = limit();
    if (reached !== undefined) return { reply: undefined, gaveUp: reached, failure: null };
    let calls = 0;
    const repeats = watchRepeats();
    this.hasReplied = false;
    const onActivity: Question["onActivity"] = (activity, fromRoot) => {
      const repeating = repeats(activity);
      if (activity.kind === "message") this.hasReplied = activity.final;
      if (activity.kind === "usage") {
        onCall({ key: activity.id, credits: activity.credits, tokens: activity.tokens });
        calls += 1;
      }
      // Only a tool call leads to another model call, so a limit never cuts off the closing reply.
      if (activity.kind !== "tool-start" || signal.aborted) return undefined;
      const { name, command, path } = activity.call;
      onTool(oneLine(redact(fromRoot(`${name} ${command ?? path ?? ""}`)), 200));
      return (
        limit() ??
        repeating ??
        (calls >= mostCalls ? `Copilot was still reading after ${mostCalls} model calls.` : undefined)
      );
    };
    const timeout = { ms, reason: `Copilot's run did not end within ${formatDuration(ms)}.` };
    return this.agent.ask({
      prompt,
      root,
      model,
      about,
      tools,
      sessionId: this.#sessionId,
      timeout,
      signal,
      onActivity,
    });
  }
}

/** An `onOutage` for whoever reports in lines of text. */
export function tellOfOutage(write: (text: string) => void): (until: number | null) => void {
  return (until) => {
    if (until === null) return;
    const wait = Math.ceil((until - Date.now()) / 1000) * 1000;
    write(`The model is unavailable; trying again in ${formatDuration(Math.max(1000, wait))}.`);
  };
}

/** Sends `prompt`, and for each reply that is of no use what `again` makes of its fault, up to `tries` replies in all. */
export async function askUntilUsable<Usable extends object>(
  ask: (prompt: string) => Promise<Usable | { fault: string }>,
  { prompt, again, tries }: { prompt: string; again(fault: string): string; tries: number },
): Promise<Usable | { fault: string }> {
  let reply = await ask(prompt);
  for (let tried = 1; tried < tries && "fault" in reply; tried++) reply = await ask(again(reply.fault));
  return reply;
}
