import { randomUUID } from "node:crypto";
import { explainExit, READ_ONLY_ARGS, startTurn } from "../agent/copilot/headless";
import { locateCopilot } from "../agent/copilot/locate";
import { Transcript, transcriptPath } from "../agent/copilot/transcript";
import type { Activity } from "../goal/activity";
import { formatDuration } from "../goal/duration";
import { GoalError } from "../goal/errors";
import type { EventOf } from "../goal/events";
import { redact } from "../goal/redact";
import { formatCredits, oneLine } from "../goal/text";
import type { Surroundings } from "./surroundings";

export type Spend = Omit<EventOf<"spent">, "at">;

export interface Brief {
  root: string;
  model: string | null;
  /** The cap of the goal to come, which the interview counts against. */
  maxCredits: number | null;
}

export interface Watch {
  signal: AbortSignal;
  /** Told what the interviewer is looking at. */
  update(text: string): void;
}

export const MOST_CALLS_A_REPLY = 25;
export const MOST_CALLS = 60;
const LONGEST_REPLY_MS = 5 * 60_000;

/** A headless Copilot that can only read, in one session for the whole interview. */
export class Interviewer {
  /** Every model call so far, for the ledger of the goal that results. */
  readonly spent: Spend[] = [];
  readonly #brief: Brief;
  readonly #surroundings: Surroundings;
  readonly #sessionId = randomUUID();
  readonly #transcript: Transcript;
  #running: Promise<unknown> = Promise.resolve();

  constructor(brief: Brief, surroundings: Surroundings) {
    this.#brief = brief;
    this.#surroundings = surroundings;
    this.#transcript = new Transcript(transcriptPath(surroundings.env, this.#sessionId), { from: "start" });
  }

  /** The bound that keeps it from being asked anything more. */
  get bound(): string | undefined {
    const { maxCredits } = this.#brief;
    const credits = creditsOf(this.spent);
    if (maxCredits !== null && credits >= maxCredits) {
      return `The interview has spent ${formatCredits(credits)} credits, and the cap is ${formatCredits(maxCredits)}.`;
    }
    return this.spent.length >= MOST_CALLS ? `The interview has had its ${MOST_CALLS} model calls.` : undefined;
  }

  /** Resolves with its last message. Rejects with a `GoalError`, or with the signal's reason, once Copilot has gone. */
  ask(prompt: string, watch: Watch): Promise<string> {
    const reply = this.#running.then(() => this.#turn(prompt, watch));
    this.#running = reply.catch(() => {});
    return reply;
  }

  async #turn(prompt: string, { signal, update }: Watch): Promise<string> {
    signal.throwIfAborted();
    if (this.bound !== undefined) throw new GoalError(this.bound);
    const { root, model } = this.#brief;
    const { env, children } = this.#surroundings;
    const turn = startTurn({
      copilot: locateCopilot(env, root),
      cwd: root,
      // The mark makes globally installed goal hooks stand aside.
      env: { ...env, GOAL_SHELL_SOCKET: "none" },
      args: [...READ_ONLY_ARGS, ...(model === null ? [] : [`--model=${model}`])],
      sessionId: this.#sessionId,
      prompt,
    });
    children.add(turn);

    let reply: string | undefined;
    let fault: string | undefined;
    const lastCall = this.spent.length + MOST_CALLS_A_REPLY;
    const stop = (why?: string): void => {
      fault ??= why;
      void turn.stop();
    };
    const observe = (activity: Activity): void => {
      if (activity.kind === "message") reply = activity.final ? activity.text : undefined;
      if (activity.kind === "failure") fault = `Copilot failed: ${oneLine(redact(activity.message), 300)}`;
      if (activity.kind === "usage") {
        const { id: key, credits, tokens } = activity;
        this.spent.push({ type: "spent", key, credits, tokens, source: "interview" });
      }
      // Only a tool call leads to another model call, so a last reply is never cut off by a bound.
      if (activity.kind !== "tool-start") return;
      update(`Reading the project: ${oneLine(`${activity.call.name} ${activity.call.path ?? ""}`.replace(root, "."))}`);
      if (this.bound !== undefined) stop(this.bound);
      if (this.spent.length >= lastCall) stop(`Copilot was still reading after ${MOST_CALLS_A_REPLY} model calls.`);
    };
    const cancel = (): void => stop();
    const timer = setTimeout(stop, LONGEST_REPLY_MS, `Copilot gave no reply in ${formatDuration(LONGEST_REPLY_MS)}.`);
    const unwatch = this.#transcript.watch(() => void this.#transcript.each(observe).catch(cancel));
    signal.addEventListener("abort", cancel);
    const result = await turn.done;
    signal.removeEventListener("abort", cancel);
    clearTimeout(timer);
    unwatch();
    await this.#transcript.each(observe);

    signal.throwIfAborted();
    if (reply !== undefined) return reply;
    if (fault === undefined && result.exitCode === 0) return "";
    throw new GoalError(fault ?? redact(explainExit(result).message));
  }
}

export function creditsOf(spent: readonly Spend[]): number {
  return spent.reduce((sum, { credits }) => sum + (credits ?? 0), 0);
}
