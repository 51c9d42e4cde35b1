import type { ChoiceOptions } from "../../panes/dialogs/choice";
import type { Panes } from "../../panes/panes";
import type { Key } from "../../terminal/keys";
import type { AgentScreen } from "../agent";

export interface Offer<Value> extends ChoiceOptions<Value> {
  /** Once this is false the offer is withdrawn. */
  applies(): boolean;
  /** Says how to do the same later. It is shown while the person is busy, and when they dismiss the offer. */
  reminder: string;
}

/** A pause this long, at an empty prompt, means that the person is not in the middle of typing. */
const QUIET_MS = 800;
const RECHECK_MS = 200;
/** After this long only the reminder is shown, because the question would come as a surprise. */
const LONGEST_WAIT_MS = 60_000;

interface Parts {
  panes: Pick<Panes, "choose" | "notice" | "press" | "hasKeyboard">;
  screen: AgentScreen;
  prefix: string;
  closing: AbortSignal;
}

/** Shows questions that the person did not ask for. Each waits for a quiet moment, and closes when they type. */
export class Offers {
  #keyAt = 0;
  #latest = 0;
  #shown: Pick<Offer<unknown>, "applies"> | null = null;

  constructor(private readonly parts: Parts) {}

  /** Resolves with the choice, or with null if it was dismissed, withdrawn or replaced by a later offer. */
  async make<Value>(offer: Offer<Value>): Promise<Value | null> {
    const { panes, screen } = this.parts;
    this.#withdraw();
    const number = ++this.#latest;
    const applies = (): boolean => number === this.#latest && !this.parts.closing.aborted && offer.applies();
    const deadline = Date.now() + LONGEST_WAIT_MS;
    if (!this.#isQuiet && screen.started) panes.notice(offer.reminder);
    while (applies() && !this.#isQuiet && Date.now() < deadline) {
      await screen.until(() => this.#isQuiet, RECHECK_MS, this.parts.closing);
    }
    if (!applies()) return null;
    const choice = this.#isQuiet ? await this.#show(offer) : null;
    if (choice === null && applies()) panes.notice(offer.reminder);
    return applies() ? choice : null;
  }

  /** Call it before a key is routed. Text and the prefix key close the offer, since they were not meant for it. */
  noteKey({ name, text }: Key): void {
    this.#keyAt = Date.now();
    if ((text !== "" && !/^[1-9]$/.test(name)) || name === this.parts.prefix) this.#withdraw();
  }

  /** Call it when the goal or the session has changed. */
  review(): void {
    if (this.#shown?.applies() === false) this.#withdraw();
  }

  get #isQuiet(): boolean {
    const { panes, screen } = this.parts;
    return screen.showsEmptyPrompt && !panes.hasKeyboard && Date.now() - this.#keyAt >= QUIET_MS;
  }

  async #show<Value>(offer: Offer<Value>): Promise<Value | null> {
    this.#shown = offer;
    const choice = await this.parts.panes.choose(offer);
    if (this.#shown === offer) this.#shown = null;
    return choice;
  }

  #withdraw(): void {
    if (this.#shown === null) return;
    this.#shown = null;
    this.parts.panes.press({ name: "ctrl+c", text: "" });
  }
}
