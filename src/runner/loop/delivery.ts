import type { Engine } from "../../engine/engine";
import { StopError } from "../../goal/causes";
import type { Countdown, Occasion, Prompt } from "../../policy/next-step";
import { ARRIVAL_MS, type Conversation } from "../session/conversation";
import { holdOf } from "./holds";

const MOST_TRIES = 3;
/** What the person just submitted, a prompt or `/clear`, shows in the transcript only a moment later. */
const SETTLE_MS = 2000;
/** This is longer than Copilot takes to start on a slow machine. */
const UNRECOGNISED_MS = 60_000;

/** Gets the next prompt to the agent exactly once: as the answer to its stop where that works, else through the link. */
export class Delivery {
  readonly #engine: Engine;
  readonly #talk: Conversation;
  readonly #signal: AbortSignal;
  readonly #personPrompts: number;

  /** `personPrompts` is how many of the person's prompts have had their turn judged. */
  constructor(engine: Engine, talk: Conversation, personPrompts: number, signal: AbortSignal) {
    this.#engine = engine;
    this.#talk = talk;
    this.#signal = signal;
    this.#personPrompts = personPrompts;
  }

  /** Resolves when a turn is under way: ours, or one that began first and must be judged before we speak. */
  async deliver({ occasion, countdown }: Prompt): Promise<void> {
    const talk = this.#talk;
    if (countdown !== null && countdown.ms > 0) await this.#countDown(countdown);
    // An abort that came while the stop was held does not cancel a refusal, so look for one first.
    await talk.watch.catchUp();
    this.#signal.throwIfAborted();
    if (talk.personPrompts > this.#personPrompts) return;
    const link = talk.link.read();
    if (talk.canRefuseStop && holdOf({ ...link, draft: link.draft && !link.draftIsLeft }) === undefined) {
      if (await this.#attempt(occasion, async (prompt) => talk.refuseStop(prompt))) return;
    }
    await talk.letStop();

    for (let tries = 0; tries < MOST_TRIES; tries += 1) {
      await this.#untilReady();
      if (this.#overtaken) return;
      if (await this.#attempt(occasion, (prompt, arrived) => talk.link.send(prompt, arrived, this.#signal))) return;
    }
    throw new StopError("prompt-undelivered", String(MOST_TRIES));
  }

  get #overtaken(): boolean {
    const talk = this.#talk;
    const running = talk.state.turnOpen && talk.link.read().state !== "exited";
    return running || talk.stopPending || talk.personPrompts > this.#personPrompts;
  }

  async #countDown({ ms, ...shown }: Countdown): Promise<void> {
    const { display } = this.#engine;
    await this.#talk.letStop();
    display.show({ waiting: { ...shown, until: this.#engine.clock.now() + ms, needsPerson: false } });
    await this.#talk.watch.until(() => this.#overtaken, { ms, signal: this.#signal });
    display.show({ waiting: null });
  }

  async #untilReady(): Promise<void> {
    const { display } = this.#engine;
    let heldAt = 0;
    let recognisedAt = this.#engine.clock.now();
    const ready = (): boolean => {
      if (this.#overtaken) return true;
      const link = this.#talk.readLink();
      const hold = holdOf(link);
      const now = this.#engine.clock.now();
      if (hold !== undefined) heldAt = now;
      if (link.state !== "unknown" || hold !== undefined) recognisedAt = now;
      if (now - recognisedAt > UNRECOGNISED_MS) {
        throw new StopError("screen-unrecognised");
      }
      // The wait for background work is over, so that work no longer holds up the prompt.
      if (hold === undefined && link.state === "busy" && this.#talk.inBackground) void this.#talk.interrupt();
      const text = hold ?? (link.state === "unknown" ? "Waiting for Copilot's prompt to show" : undefined);
      const until = link.draftUntil ?? null;
      display.show({ waiting: text === undefined ? null : { text, until, needsPerson: false } });
      return (link.state === "idle" || link.state === "exited") && hold === undefined && now - heldAt >= SETTLE_MS;
    };
    await this.#talk.watch.until(ready, { signal: this.#signal });
    display.show({ waiting: null });
  }

  /** Resolves with whether the prompt arrived, or met a failure that the loop must handle. */
  async #attempt(
    occasion: Occasion,
    send: (prompt: string, arrived: () => boolean) => Promise<void>,
  ): Promise<boolean> {
    const { goal, passes, session } = this.#engine;
    const talk = this.#talk;
    const elsewhere = talk.movedTo !== null && talk.movedTo !== goal.cwd;
    const sending = session.preparePrompt(occasion);
    const prompt = sending.text + (elsewhere ? `\nThe goal's folder is ${goal.cwd}` : "");
    let arrived = false;
    talk.expect(prompt, () => {
      arrived = true;
      sending.arrived();
    });
    try {
      passes.begin();
      talk.state.takeFailure();
      await send(prompt, () => arrived);
      await this.#untilSettled(() => arrived);
    } finally {
      sending.stopWaiting();
    }
    if (!arrived) talk.state.noteFailure(talk.link.shownFailure?.() ?? null);
    return arrived || talk.state.failure !== null;
  }

  async #untilSettled(arrived: () => boolean): Promise<void> {
    const talk = this.#talk;
    let busyAt = this.#engine.clock.now();
    const settled = (): boolean => {
      if (arrived() || talk.state.failure !== null) return true;
      // A prompt that the person queued runs first, and has a stop of its own; ours is still in the queue.
      talk.releaseStop();
      const { state } = talk.link.read();
      if (state === "busy" || talk.state.turnOpen) busyAt = this.#engine.clock.now();
      return state === "exited" || this.#engine.clock.now() - busyAt > ARRIVAL_MS;
    };
    await talk.watch.until(settled, { signal: this.#signal });
  }
}
