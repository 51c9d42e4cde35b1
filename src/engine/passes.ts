import { audit, conclusion } from "../goal/audit";
import type { Finding } from "../goal/finding";
import { currentSnapshot, type Goal } from "../goal/goal";
import { redact } from "../goal/redact";
import { oneLine, shorten } from "../goal/text";
import { readMarker } from "../policy/marker";
import { FRUITLESS_PASSES, haltBeforePass, passEnd } from "../policy/next-step";
import { gapsOf } from "../prompts/goal-text";
import type { Occasion } from "../prompts/prompts";
import type { Evidence } from "./evidence";
import type { GoalRecord } from "./goal-record";
import type { ToolCalls } from "./tool-calls";

/** How the agent's turn ended. */
export interface Stop {
  lastMessage: string;
  /** The summary given to autopilot's own closing tool. */
  taskSummary: string | null;
  /** Why we ended the turn, if we did. */
  cutShort: string | null;
}

const LONGEST_MARKER_SUMMARY = 2000;
const FRUITLESS = `${FRUITLESS_PASSES} passes of edits have closed no gap.`;

/** Rules on claims and stops, and so begins and ends passes. */
export class Passes {
  readonly #record: GoalRecord;
  readonly #evidence: Evidence;
  readonly #calls: ToolCalls;

  constructor(record: GoalRecord, evidence: Evidence, calls: ToolCalls) {
    this.#record = record;
    this.#evidence = evidence;
    this.#calls = calls;
  }

  /** A pass that an outage or a crash cut off is carried on, not counted again. */
  beginPass(): void {
    if (this.#goal.progress.passState !== "open") this.#record.append({ type: "pass-started" });
  }

  /** Audits a claim. Resolves with the gaps for which it was refused; with none, it stands until it is sealed. */
  async claim(summary: string, changedTests: string[]): Promise<Finding[]> {
    if (this.#goal.progress.passState === "refused") this.beginPass();
    await this.#evidence.examineClaim(summary, changedTests);
    const gaps = gapsOf(this.#goal);
    if (gaps.length === 0) return gaps;
    const inPass = this.#goal.progress.passState === "open";
    this.#record.append({ type: "claim-refused", told: gaps.flatMap((gap) => gap.doubt ?? []) });
    if (inPass) this.#endPass(`claim refused: ${gaps.map(({ detail }) => detail.replace(/\.$/, "")).join("; ")}`, "");
    await this.#evidence.idle();
    return gaps;
  }

  /** Completes the goal or calls the person, if a claim stands on the files as they are. */
  async seal(): Promise<boolean> {
    const { signal } = this.#record;
    await this.#evidence.readFiles();
    signal.throwIfAborted();
    this.#record.decide((goal) => {
      const ending = goal.status === "active" ? conclusion(goal) : undefined;
      return ending === undefined ? [] : [ending];
    });
    return this.#goal.status !== "active";
  }

  /** Judges the end of a turn. Resolves with the occasion for the next prompt, or undefined if the goal has stopped. */
  async judgeStop({ lastMessage, taskSummary, cutShort }: Stop): Promise<Occasion | undefined> {
    const goal = this.#goal;
    await this.#evidence.idle();
    if (await this.seal()) return undefined;

    const marker = readMarker(lastMessage);
    // A claim on these very files that did not seal was overtaken by a change of terms, and is heard again.
    const standing = goal.claim?.snapshot === currentSnapshot(goal) ? goal.claim : null;
    const summary = marker?.status === "achieved" ? marker.reason || lastMessage : (taskSummary ?? standing?.summary);
    if (summary !== undefined) {
      const gaps = await this.claim(shorten(redact(summary), LONGEST_MARKER_SUMMARY), standing?.changedTests ?? []);
      if (gaps.length > 0) return goal.status === "active" ? { kind: "refused", gaps } : undefined;
      if (await this.seal()) return undefined;
    }

    if (marker?.status === "blocked") {
      this.#calls.wall = redact(`the agent reported "${oneLine(marker.reason || "no reason", 300)}".`);
    }
    await this.#evidence.runChecksIfStale();
    if (goal.progress.passState === "open") this.#endPass(cutShort ?? this.#stopNote(), lastMessage);
    else this.#haltIfDue(lastMessage);
    return goal.status === "active" ? { kind: "stopped", cutShort } : undefined;
  }

  get #goal(): Goal {
    return this.#record.goal;
  }

  #stopNote(): string {
    const checks = audit(this.#goal).findings.find(({ line }) => line === "checks");
    return checks?.ok === false ? `stopped early: ${checks.detail}` : "stopped without finishing";
  }

  #endPass(note: string, lastWords: string): void {
    this.#record.append(passEnd(this.#goal, this.#calls.wall, oneLine(note, 400)));
    this.#calls.wall = null;
    this.#record.warn(FRUITLESS, this.#goal.progress.fruitlessPasses >= FRUITLESS_PASSES);
    this.#haltIfDue(lastWords);
  }

  #haltIfDue(lastWords: string): void {
    const halt = haltBeforePass(this.#goal, lastWords);
    if (halt !== undefined) this.#record.halt(halt);
  }
}
