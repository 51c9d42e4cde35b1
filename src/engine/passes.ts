import { audit, conclusion } from "../goal/audit";
import { checkpointOf } from "../goal/checkpoint";
import type { Finding } from "../goal/finding";
import { currentSnapshot } from "../goal/goal";
import { SENT_BACK } from "../goal/proof-words";
import { redact } from "../goal/redact";
import { changesTheAim, isBehindTerms, newsOf } from "../goal/steering";
import { oneLine, shorten } from "../goal/text";
import { CONTEXT_FULL } from "../policy/after-failure";
import { coverageIn, readMarker } from "../policy/marker";
import { nextStep, type Prompt, type TurnEnd } from "../policy/next-step";
import { FRUITLESS_PASSES, passEnd } from "../policy/progress";
import { gapsOf } from "../prompts/goal-text";
import type { EventWriter } from "./event-writer";
import type { Evidence } from "./evidence";
import type { ToolCalls } from "./tool-calls";

/** `taskSummary` is the summary that the agent gave to autopilot's own closing tool. */
type ClosedTurn = TurnEnd & { taskSummary: string | null };

const LONGEST_MARKER_SUMMARY = 2000;
const FRUITLESS = `${FRUITLESS_PASSES} passes of edits have brought the goal no closer to done. A hint from you may help.`;

export class Passes {
  #canStartSession = false;
  readonly #writer: EventWriter;
  readonly #evidence: Evidence;
  readonly #calls: ToolCalls;

  constructor(writer: EventWriter, evidence: Evidence, calls: ToolCalls) {
    this.#writer = writer;
    this.#evidence = evidence;
    this.#calls = calls;
  }

  /** Whoever runs the goal can start a new session, so a stall may lead to a new attempt. */
  allowNewSessions(): void {
    this.#canStartSession = true;
  }

  /** A pass that an outage or a crash cut off is carried on, not counted again. */
  begin(): void {
    if (this.#writer.goal.progress.passState !== "open") this.#writer.append({ type: "pass-started" });
  }

  /**
   * Audits a claim. Resolves with the gaps for which it was refused; with none, it stands until it is sealed.
   * It is void if the person changed the goal meanwhile.
   */
  async claim(summary: string, changedTests: string[]): Promise<Finding[] | "void"> {
    const { goal } = this.#writer;
    if (goal.progress.passState === "refused") this.begin();
    const known = goal.steering.length;
    await this.#evidence.gatherForClaim(summary, changedTests);
    if (goal.steering.slice(known).some(changesTheAim)) {
      this.#writer.append({ type: "claim-voided" });
      return "void";
    }
    const gaps = gapsOf(goal);
    if (gaps.length === 0) return gaps;
    const inPass = goal.progress.passState === "open";
    this.#writer.append({ type: "claim-refused", told: gaps.flatMap((gap) => gap.doubt ?? []) });
    if (inPass) {
      this.#end(`${SENT_BACK}: ${gaps.map(({ detail }) => detail.replace(/\.$/, "")).join("; ")}`);
      this.#takeNextStep({ lastMessage: "" });
    }
    await this.#evidence.idle();
    return gaps;
  }

  /** Whether refused claims have stalled this attempt in the middle of a turn, so that the next one is due. */
  get attemptIsOver(): boolean {
    const { goal } = this.#writer;
    if (goal.status !== "active" || goal.progress.passState !== "refused") return false;
    const step = nextStep(goal, { lastMessage: "", canStartSession: this.#canStartSession });
    return step.type === "prompt" && step.newAttempt === true;
  }

  /** Completes the goal or sends it to review, if a claim stands on today's files. Resolves with whether it has stopped. */
  async seal(): Promise<boolean> {
    const { signal, goal } = this.#writer.record;
    await this.#evidence.readFiles();
    signal.throwIfAborted();
    this.#writer.decide(() => (goal.status === "active" ? [conclusion(goal) ?? []].flat() : []));
    return goal.status !== "active";
  }

  /** Judges the end of a turn. Resolves with the next prompt, or with undefined if the goal has stopped. */
  async endTurn(turn: ClosedTurn): Promise<Prompt | undefined> {
    const { goal } = this.#writer;
    if (!turn.failure) await this.#evidence.idle();
    if (await this.seal()) return undefined;
    // This counts as a pass, so that a context which fills again and again meets the limits on passes.
    if (turn.failure?.cause === "context" && goal.progress.passState === "open") this.#end(CONTEXT_FULL);
    if (turn.failure) return this.#takeNextStep(turn);

    const { personSpoke } = goal.prompting;
    if (personSpoke) this.#writer.append({ type: "chat-ended" });
    const marker = readMarker(turn.lastMessage);
    // A claim on these very files that was not sealed was overtaken by a change of terms, so it is audited again.
    const standing = goal.claim?.snapshot === currentSnapshot(goal) ? goal.claim : null;
    const markerSummary = marker?.status === "achieved" ? marker.reason || turn.lastMessage : undefined;
    const summary = markerSummary ?? turn.taskSummary ?? standing?.summary;
    if (markerSummary !== undefined) this.#saveCoverage(coverageIn(redact(turn.lastMessage)));
    if (summary !== undefined && !isBehindTerms(goal)) {
      const gaps = await this.claim(shorten(redact(summary), LONGEST_MARKER_SUMMARY), standing?.changedTests ?? []);
      if (gaps !== "void" && gaps.length > 0) return this.#takeNextStep({ ...turn, refusedFor: gaps });
      if (await this.seal()) return undefined;
    }

    if (marker?.status === "blocked") {
      this.#calls.noteWall(redact(`the agent reported "${oneLine(marker.reason || "no reason", 300)}".`));
    }
    // A number can depend on what no snapshot holds, such as a database.
    await (goal.settings.measure ? this.#evidence.runChecks() : this.#evidence.runChecksIfStale({ justRead: true }));
    const steered = !turn.cutShort && (personSpoke || newsOf(goal).some(changesTheAim));
    if (goal.progress.passState === "open" && !steered) this.#end(turn.cutShort ?? this.#earlyStopNote());
    return this.#takeNextStep({ ...turn, steered });
  }

  #saveCoverage(requirementCoverage: string[]): void {
    if (requirementCoverage.length === 0) return;
    this.#writer.decide((goal) => [checkpointOf(goal, { requirementCoverage }, "agent", null).event]);
  }

  #takeNextStep(turn: TurnEnd): Prompt | undefined {
    const { goal } = this.#writer;
    if (goal.status !== "active") return undefined;
    const step = nextStep(goal, { ...turn, canStartSession: this.#canStartSession });
    if (step.type === "prompt") return step;
    this.#writer.stop(step);
    return undefined;
  }

  #earlyStopNote(): string {
    const checks = audit(this.#writer.goal).findings.find(({ line }) => line === "checks");
    return checks?.ok === false ? `stopped early: ${checks.detail}` : "stopped without finishing";
  }

  #end(note: string): void {
    const { goal, record } = this.#writer;
    this.#writer.append(passEnd(goal, this.#calls.takeWall(), oneLine(note, 400)));
    record.warn(FRUITLESS, goal.progress.fruitlessPasses >= FRUITLESS_PASSES);
  }
}
