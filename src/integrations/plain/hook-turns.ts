import { setTimeout as sleep } from "node:timers/promises";
import { MAX_STOP_BLOCKS } from "../../agent/copilot/hook-payload";
import { stopFor } from "../../goal/causes";
import type { Prompt } from "../../policy/next-step";
import { remark } from "../../prompts/template";
import type { EndedTurn, Turns } from "../../runner/loop/loop";
import type { PlainSession } from "./session";

/** How often a wait between passes looks for a pause or an abort. */
const LOOK_UP_MS = 500;

/** The loop as one hook sees it: at most one turn's end, and the prompt that becomes the hook's answer. */
export class HookTurns implements Turns {
  /** What to say to the agent, if it is to go on. */
  answer: string | undefined;
  #turnHasEnded: boolean;

  constructor(
    private readonly session: PlainSession,
    private readonly hook: "stop" | "prompt",
  ) {
    this.#turnHasEnded = hook === "stop";
  }

  async untilEnd(): Promise<EndedTurn | undefined> {
    const { session } = this;
    const { cursor, state } = session;
    if (!this.#turnHasEnded) return undefined;
    this.#turnHasEnded = false;
    // A stop that is let go for background work may never be followed by another, as with a server.
    const hasNewJob = state.jobs.some((key) => !cursor.awaited.includes(key));
    if (!hasNewJob || !session.mayAwaitBackground(state) || isAtCap(session)) return { state };
    cursor.awaited = state.jobs;
    this.answer = remark("background");
    return undefined;
  }

  async start({ occasion, countdown }: Prompt): Promise<void> {
    const { session } = this;
    const { engine } = session;
    if (this.hook === "stop") {
      if (isAtCap(session)) engine.stop(stopFor("hook-limit", String(MAX_STOP_BLOCKS)));
      await this.#countDown(countdown?.ms ?? 0);
    }
    if (!session.active) return;
    const prompt = engine.session.preparePrompt(occasion);
    engine.passes.begin();
    prompt.arrived();
    this.answer = prompt.text;
  }

  /** Ctrl+C while the hook runs does not cancel a refusal, so this looks for an abort last of all. */
  async #countDown(ms: number): Promise<void> {
    const until = Date.now() + ms;
    await this.session.catchUp();
    while (this.session.active && Date.now() < until) {
      await sleep(Math.min(LOOK_UP_MS, until - Date.now()));
      await this.session.catchUp();
    }
  }
}

/** Whether Copilot would ignore one more refusal of a stop. */
export function isAtCap({ cursor }: PlainSession): boolean {
  return !cursor.local && cursor.refusedStops >= MAX_STOP_BLOCKS;
}
