import { isDeepStrictEqual } from "node:util";
import { currentSnapshot } from "../goal/goal";
import { redact } from "../goal/redact";
import type { GoalLaunch } from "../goal/story";
import { shorten } from "../goal/text";
import type { Occasion } from "../policy/prompt";
import { lines } from "../prompts/goal-text";
import { passPrompt, restatementText } from "../prompts/prompts";
import { remark } from "../prompts/template";
import type { EventWriter } from "./event-writer";
import type { Evidence } from "./evidence";

const LONGEST_AGENT_MESSAGE = 1000;

export interface OutgoingPrompt {
  text: string;
  /** The agent has it. */
  arrived(): void;
  stopWaiting(): void;
}

export class SessionVerbs {
  /** A prompt that restates the goal has been sent, and the transcript does not show it yet. */
  #promptOnItsWay = false;
  readonly #writer: EventWriter;
  readonly #evidence: Evidence;

  constructor(writer: EventWriter, evidence: Evidence) {
    this.#writer = writer;
    this.#evidence = evidence;
  }

  attach(sessionId: string): void {
    this.#writer.append({ type: "attached", sessionId });
  }

  /** Follows the project to its new folder. The goal leaves its session, which belongs to the old one. */
  moveTo(cwd: string): void {
    this.#writer.append({ type: "attached", sessionId: null, cwd });
  }

  /** Gives a goal that has no session to this one. Returns false if another session was first. */
  attachIfFree(sessionId: string): boolean {
    this.#writer.decide((goal) => (goal.sessionId === null ? [{ type: "attached", sessionId }] : []));
    return this.#writer.goal.sessionId === sessionId;
  }

  /** Adds to the history something that befell the run, such as a crash. */
  noteIncident(note: string): void {
    this.#writer.append({ type: "incident", note: redact(note) });
  }

  noteLaunch(launch: GoalLaunch): void {
    if (!isDeepStrictEqual(launch, this.#writer.goal.story.launch)) this.#writer.append({ type: "launched", launch });
  }

  noteAgentSaid(message: string): void {
    const { story, times } = this.#writer.goal;
    const text = shorten(redact(message.trim()), LONGEST_AGENT_MESSAGE);
    if (text !== "" && text !== story.lastWords && times.closedAt === null)
      this.#writer.append({ type: "agent-said", text });
  }

  /**
   * Runs the checks on the files that a stop left behind, so that the record does not show an older result. They cost
   * no credits. A person who stopped the goal themselves is not kept waiting for them.
   */
  async checkAfterStop(): Promise<void> {
    const { goal } = this.#writer;
    const { idleSince, baseline } = goal.evidence;
    const unasked = goal.outcome !== "interrupted" && goal.times.closedAt === null && goal.status !== "active";
    if (!unasked || baseline === null || goal.parent !== null) return;
    await this.#evidence.runChecksIfStale();
    // What a check writes must not be taken for an edit of the person's.
    const moved = idleSince !== null && idleSince.snapshot !== currentSnapshot(goal);
    if (moved && goal.evidence.idleSince === idleSince) await this.noteIdle(idleSince.offset ?? 0);
  }

  noteCompacted(): void {
    this.#writer.append({ type: "compacted" });
  }

  /** Words the next prompt. While it is on its way, no hook restates the goal a second time. */
  preparePrompt(occasion: Occasion): OutgoingPrompt {
    const { goal } = this.#writer;
    const [restates, heard] = [goal.prompting.needsRestating, goal.steering.length];
    const stopWaiting = (): void => {
      this.#promptOnItsWay = false;
    };
    const arrived = (): void => {
      stopWaiting();
      if (restates) this.noteRestated(heard);
    };
    const text = passPrompt(goal, occasion);
    this.#promptOnItsWay = true;
    return { text, arrived, stopWaiting };
  }

  /** The agent has been given the goal in full, as it stood when it had `heard` steering entries. */
  noteRestated(heard: number = this.#writer.goal.steering.length): void {
    this.#writer.append({ type: "restated", heard });
  }

  /** The model wrote a message at this time, so it has read every tool result from before then. */
  noteMessage(at: number): void {
    const { unreadSince } = this.#writer.goal.prompting;
    if (unreadSince !== null && at >= unreadSince) this.#writer.append({ type: "restatement-read" });
  }

  /** Returns the answer to a claim on older terms, which gives the new ones. */
  refuseOlderClaim(): string {
    const text = lines(remark("olderTerms"), restatementText(this.#writer.goal));
    this.noteRestated();
    return text;
  }

  /** Returns the goal in full, once, if the agent may have lost it or the person has changed it. */
  restate(unread: boolean = false): string[] {
    const { goal } = this.#writer;
    if (!goal.prompting.needsRestating || this.#promptOnItsWay) return [];
    const text = restatementText(goal);
    this.#writer.append({ type: "restated", heard: goal.steering.length, unread });
    return [text];
  }

  /** As `restate`, for a tool's result. The model may have asked for more calls already, a claim among them. */
  restateInResult(): string[] {
    return this.restate(this.#writer.goal.progress.watched);
  }

  /** Notes the files as the agent left them on a stopped goal, so that later edits are known to be the person's. */
  async noteIdle(transcriptOffset: number): Promise<void> {
    const { goal } = this.#writer;
    if (goal.times.closedAt !== null) return;
    await this.#evidence.readFiles();
    const snapshot = currentSnapshot(goal);
    if (snapshot === null || goal.status === "active") return;
    this.#writer.append({ type: "agent-idle", snapshot, offset: transcriptOffset });
  }

  /** The agent may be editing again, so later edits are no longer known to be the person's. */
  noteActive(): void {
    if (this.#writer.goal.evidence.idleSince !== null) this.#writer.append({ type: "agent-active" });
  }
}
