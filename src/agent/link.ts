import type { AgentMode, Failure } from "../goal/activity";

export interface LinkState {
  /** It is `exited` when no agent is running, as between headless turns. */
  state: "idle" | "busy" | "dialog" | "shell" | "unknown" | "exited";
  /** The person has typed something that they have not sent, and that cannot be set aside yet. */
  draft: boolean;
  /** When the draft can be set aside, in epoch ms, unless they type on. */
  draftUntil?: number;
  /** The draft cannot be set aside, but the person has stopped typing, so a prompt that needs no input box may go. */
  draftIsLeft?: true;
  dialog?: string;
  /** A prompt or a command waits for the turn to end. */
  queued?: boolean;
  mode: AgentMode | null;
}

/** How the loop prompts and interrupts one running agent, with or without a screen. */
export interface AgentLink {
  /** Whether somebody is at the agent's keyboard, so that an abort which we did not cause is theirs. */
  readonly hasPerson: boolean;
  read(): LinkState;
  /**
   * Tries once to submit a prompt to an idle agent; the transcript says whether it arrived, through `arrived`.
   * Once `signal` aborts nothing more is sent, and nothing of ours is left in the input box.
   */
  send(prompt: string, arrived: () => boolean, signal: AbortSignal): Promise<void>;
  /** The error that the screen shows for the last prompt. Some never reach the transcript. */
  shownFailure?(): Failure | undefined;
  /** Interrupts the running turn. It is asked again while the turn goes on, and must be safe to ask twice. */
  interrupt(): void;
}
