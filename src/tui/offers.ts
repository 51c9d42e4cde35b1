import type { ChoiceOptions } from "../panes/dialogs/choice";
import type { Key } from "../terminal/keys";
import type { Shell } from "./shell";

export interface Offer<Value> extends ChoiceOptions<Value> {
  /** Once this is false the offer is withdrawn. */
  stands(): boolean;
  /** Shown instead while the person is busy, and when they pass it over: how to get the same later. */
  reminder: string;
}

/** A pause this long, at an empty prompt, means that the person is not in the middle of typing. */
const QUIET_MS = 800;
const RECHECK_MS = 200;
/** After this the reminder has to do: a question out of the blue would be an interruption. */
const PATIENCE_MS = 60_000;

/** Questions that the person did not ask for. They wait for a quiet moment, and give way to typing. */
export class Offers {
  readonly #shell: Shell;
  #keyAt = 0;
  #latest = 0;
  #shown: Pick<Offer<unknown>, "stands"> | null = null;

  constructor(shell: Shell) {
    this.#shell = shell;
  }

  /** Resolves with the choice, or with null if it was passed over, withdrawn or overtaken by a later offer. */
  async make<Value>(offer: Offer<Value>): Promise<Value | null> {
    const { panes, screen } = this.#shell;
    this.#withdraw();
    const number = ++this.#latest;
    const stands = (): boolean => number === this.#latest && !this.#shell.closing.aborted && offer.stands();
    const deadline = Date.now() + PATIENCE_MS;
    if (!this.#isQuiet && screen.started) panes.notice(offer.reminder);
    while (stands() && !this.#isQuiet && Date.now() < deadline) {
      await screen.until(() => this.#isQuiet, RECHECK_MS, this.#shell.closing);
    }
    if (!stands()) return null;
    const choice = this.#isQuiet ? await this.#show(offer) : null;
    if (choice === null && stands()) panes.notice(offer.reminder);
    return stands() ? choice : null;
  }

  /** Call it before a key is routed. Text, and our prefix, were not meant for a dialog that came unasked. */
  noteKey({ name, text }: Key): void {
    this.#keyAt = Date.now();
    if ((text !== "" && !/^[1-9]$/.test(name)) || name === this.#shell.setup.bindings.prefix) this.#withdraw();
  }

  /** The goal or the session has changed. */
  review(): void {
    if (this.#shown?.stands() === false) this.#withdraw();
  }

  get #isQuiet(): boolean {
    const { panes, screen } = this.#shell;
    const isFree = screen.showsPrompt && screen.now.draft === "" && !panes.hasKeyboard;
    return isFree && Date.now() - this.#keyAt >= QUIET_MS;
  }

  async #show<Value>(offer: Offer<Value>): Promise<Value | null> {
    this.#shown = offer;
    const choice = await this.#shell.panes.choose(offer);
    if (this.#shown === offer) this.#shown = null;
    return choice;
  }

  #withdraw(): void {
    if (this.#shown === null) return;
    this.#shown = null;
    this.#shell.panes.press({ name: "ctrl+c", text: "" });
  }
}
