import { type Activity, type Failure, failureOf, type ToolCall } from "../../goal/activity";

export interface PendingCall {
  call: ToolCall;
  subagent: boolean;
}

/** The part of a session's state that plain Copilot's hooks keep from one to the next. */
export interface SavedTurn {
  lastMessage: string;
  taskSummary: string | null;
  lastHookStamp: number;
  pending: [string, PendingCall][];
  background: string[];
}

/** Where a session stands, going by its transcript and by the few things that the transcript does not show. */
export class SessionState {
  readonly pending: Map<string, PendingCall>;
  readonly dialogs = new Map<string, string>();
  readonly background: Set<string>;
  readonly detached = new Map<string, number>();
  #turnOpen = false;
  /** The last turn was aborted. Copilot may still log the reply that was on its way, which opens no turn. */
  #aborted = false;
  #lastMessage: string;
  #taskSummary: string | null;
  #failure: Failure | null = null;
  #lastHookStamp: number;
  #lastRefusal = "";

  constructor(saved?: SavedTurn) {
    this.pending = new Map(saved?.pending);
    this.background = new Set(saved?.background);
    this.#lastMessage = saved?.lastMessage ?? "";
    this.#taskSummary = saved?.taskSummary ?? null;
    this.#lastHookStamp = saved?.lastHookStamp ?? 0;
  }

  /** It is true from a prompt until the main agent's closing message, an abort or an error. */
  get turnOpen(): boolean {
    return this.#turnOpen;
  }

  get lastMessage(): string {
    return this.#lastMessage;
  }

  /** The summary with which autopilot's own tool ended this turn. */
  get taskSummary(): string | null {
    return this.#taskSummary;
  }

  /** What ended this turn, if it did not end by itself. */
  get failure(): Failure | null {
    return this.#failure;
  }

  get lastHookStamp(): number {
    return this.#lastHookStamp;
  }

  get lastRefusal(): string {
    return this.#lastRefusal;
  }

  /** The keys of all background work, detached or not. */
  get jobs(): string[] {
    return [...this.background, ...this.detached.keys()];
  }

  follow(activity: Activity): void {
    switch (activity.kind) {
      case "tool-start":
        this.pending.set(activity.callId, { call: activity.call, subagent: activity.subagent });
        break;
      case "tool-end":
        this.pending.delete(activity.callId);
        break;
      case "dialog":
        if (activity.open) this.dialogs.set(activity.key, activity.text);
        else this.dialogs.delete(activity.key);
        break;
      case "background":
        this.#followBackground(activity);
        break;
      case "hook":
        this.#lastHookStamp = Math.max(this.#lastHookStamp, activity.stamp);
        break;
      default:
        if (!activity.subagent) this.#followTurn(activity);
    }
  }

  /** For a failure that only the screen or the exit of the process shows. The transcript's own comes first. */
  noteFailure(failure: Failure | null): void {
    this.#failure ??= failure;
  }

  /** Hands the failure over, so that it is acted on once. */
  takeFailure(): Failure | null {
    const failure = this.#failure;
    this.#failure = null;
    return failure;
  }

  /** For the end of a turn that only a hook or the screen shows. */
  closeTurn(): void {
    this.#turnOpen = false;
  }

  /** Only a detached command survives an abort or the end of its process. */
  endEverything(): void {
    this.#turnOpen = false;
    this.pending.clear();
    this.dialogs.clear();
    this.background.clear();
  }

  #followBackground({ key, running, at, detached }: Extract<Activity, { kind: "background" }>): void {
    if (running && detached) this.detached.set(key, this.detached.get(key) ?? at);
    else this.detached.delete(key);
    if (running && !detached) this.background.add(key);
    else this.background.delete(key);
  }

  #followTurn(activity: Activity): void {
    switch (activity.kind) {
      case "prompt":
        this.#turnOpen = true;
        this.#aborted = false;
        this.#lastMessage = "";
        this.#taskSummary = null;
        this.#failure = null;
        break;
      case "message":
        this.#turnOpen = !activity.final && !this.#aborted;
        this.#lastMessage = activity.text;
        // After a rate limit, Copilot may switch to another model and carry the turn on.
        this.#failure = null;
        break;
      case "stop-refused":
        this.#lastRefusal = activity.reason.trim();
        break;
      case "task-complete":
        this.#turnOpen = false;
        this.#taskSummary = activity.summary;
        break;
      case "failure":
        this.#turnOpen = false;
        this.#failure = failureOf(activity);
        break;
      case "abort":
        this.#aborted = true;
        this.endEverything();
        break;
      case "rewound":
      case "shutdown":
        this.endEverything();
        break;
      default:
    }
  }
}
