// What the shell needs of an agent with a screen, beyond the `AgentLink` that the runner uses.
import type { Key } from "../terminal/keys";
import type { Token } from "../terminal/tokens";

export interface AgentScreen {
  readonly started: boolean;
  readonly showsEmptyPrompt: boolean;
  /** Resolves with whether `condition` came to hold before `ms` passed or `signal` aborted. */
  until(condition: () => boolean, ms: number, signal?: AbortSignal): Promise<boolean>;
}

export interface AgentInput {
  pass(token: Token): void;
  /** If the key completes `/goal` in the agent's input box, empties the box and returns the text that followed. */
  takeGoalCommand(key: Key): string | undefined;
  /** Tells whether the agent takes this key as an interrupt. Call it once for each key, before `pass`. */
  interrupts(key: Key): boolean;
}
