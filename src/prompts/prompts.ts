import continuation from "../../config/prompts/continuation.md?raw";
import inspector from "../../config/prompts/inspector.md?raw";
import opening from "../../config/prompts/opening.md?raw";
import refusal from "../../config/prompts/refusal.md?raw";
import restatement from "../../config/prompts/restatement.md?raw";
import { checkViews } from "../goal/check-state";
import type { Finding } from "../goal/finding";
import type { Goal } from "../goal/goal";
import { MASK } from "../goal/known-secrets";
import { redactCommand } from "../goal/redact";
import { oneLine } from "../goal/text";
import { asTyped } from "../goal/typed-words";
import { IDLE_CALL_WARNING, REPEAT_WARNING } from "../policy/drift";
import type { Occasion } from "../policy/next-step";
import { needsNewApproach } from "../policy/progress";
import {
  changedFilesText,
  earlierFindingsText,
  gapsOf,
  gapsText,
  lines,
  measureText,
  notesText,
  openRequirementsText,
  RED_STATES,
  termsText,
} from "./goal-text";
import { newsText } from "./steering-text";
import { fenced, fill, remark } from "./template";
import { evidenceText, linesText, testTerms } from "./test-text";

const MOST_ATTEMPT_NOTES = 3;
/** These lines cannot hold until the agent claims, so they are not worth a mention before that. */
const UNTIL_CLAIMED: readonly Finding["line"][] = ["claim", "inspection", "coverage"];

/** The prompt for the next pass: the whole goal where the agent may not have it, else only what is still open. */
export function passPrompt(goal: Goal, occasion: Occasion): string {
  const gaps = occasion.kind === "refused" ? occasion.gaps : standingGaps(goal);
  if (goal.prompting.needsRestating) return fill(opening, wholeGoal(goal, gaps));
  const cutShort = occasion.kind === "stopped" && occasion.cutShort !== null;
  return fill(continuation, {
    headline: headline(occasion, gaps),
    goal: lines(
      fenced("objective", oneLine(asTyped(goal.objective), 200)),
      openRequirementsText(goal),
      measureText(goal),
    ),
    gaps: occasion.kind === "interrupted" ? "" : gapsText(goal, gaps),
    notes: notesText(goal),
    advice: lines(cutShort && remark("cutShort", { reason: occasion.cutShort ?? "" }), advice(goal)),
  });
}

export function refusalText(goal: Goal, gaps: readonly Finding[]): string {
  // Copilot shows the person only the start of the first line.
  const first = oneLine(gaps[0]?.detail.replace(/(?<!^`)[.,;] .*/s, "") ?? "", 60);
  return fill(refusal, { first, gaps: lines(gapsText(goal, gaps), measureText(goal)), advice: advice(goal) });
}

/** The goal from the journal, for an agent whose context was compacted. */
export function restatementText(goal: Goal): string {
  return fill(restatement, wholeGoal(goal, standingGaps(goal)));
}

/** The Inspector gets the person's goal, the diff and the checks' output, and nothing that the Builder said. */
export function inspectorPrompt(goal: Goal, diff: string, project: string = goal.cwd): string {
  const asked = {
    ...goal,
    requirements: goal.requirements.filter(({ by }) => by === "person"),
    notes: goal.briefing,
    prompting: { ...goal.prompting, heard: goal.steering.length },
  };
  const outputs = checkViews(goal).map(({ command, baseline, excerpt }) =>
    fenced("check", `${redactCommand(command)}\nbefore the work: ${baseline}; now: pass\n${excerpt}`),
  );
  return fill(inspector, {
    project: oneLine(project),
    freedom: remark(goal.settings.inspectorTool.length > 0 ? "inspectorCopy" : "inspectorReads"),
    goal: termsText(asked),
    earlier: earlierFindingsText(goal),
    checks: lines(...linesText(goal), ...outputs, ...evidenceText(goal)),
    diff: diffForInspector(diff),
  });
}

export function diffForInspector(masked: string): string {
  return lines(fenced("diff", masked || "(no change)"), masked.includes(MASK) && remark("maskedDiff"));
}

export function reminders(goal: Goal, signature: string, work: boolean): string[] {
  const { driftReminder, driftWarning } = goal.settings;
  const times = goal.calls.repeats.get(signature) ?? 0;
  const calls = goal.calls.drift;
  if (times === REPEAT_WARNING) return [remark("repeatedCall", { times })];
  if (goal.calls.idleCalls === IDLE_CALL_WARNING) return [remark("idleCalls", { calls: IDLE_CALL_WARNING })];
  if (work && calls === driftWarning) return [remark("driftWarning", { calls })];
  return work && calls === driftReminder ? [remark("driftReminder", { calls })] : [];
}

function wholeGoal(goal: Goal, gaps: readonly Finding[]): Record<string, string> {
  return {
    goal: lines(termsText(goal), ...testTerms(goal)),
    feedback: lines(goal.prompting.unblocked && remark("unblocked"), newsText(goal), goingBackText(goal)),
    gaps: lines(gaps.length > 0 && "Open now:", gapsText(goal, gaps), advice(goal)),
    notes: lines(changedFilesText(goal), notesText(goal)),
    coverage: goal.requirements.length > 0 ? ' and one requirementCoverage entry each ("R1: what shows it")' : "",
  };
}

function goingBackText({ goingBack: { attempts, restoreUntold } }: Goal): string {
  const notes = attempts.slice(-MOST_ATTEMPT_NOTES).map(({ note }) => note);
  return lines(
    restoreUntold && remark("restored"),
    notes.length > 0 && `${remark("earlierAttempts")}\n${fenced("earlier-attempts", notes.join("\n"))}`,
  );
}

/** A check whose result is merely out of date is no news to the agent. */
function standingGaps(goal: Goal): Finding[] {
  const known = checkViews(goal).some(({ state }) => RED_STATES.includes(state));
  return gapsOf(goal, known ? UNTIL_CLAIMED : [...UNTIL_CLAIMED, "checks"]);
}

function headline(occasion: Occasion, gaps: readonly Finding[]): string {
  if (occasion.kind === "interrupted") return remark("interrupted", { cause: occasion.cause });
  if (occasion.kind === "steered") return remark("steered");
  if (occasion.kind === "refused") return "your claim was refused.";
  return gaps.length === 0 ? remark("unclaimed") : "you stopped early.";
}

function advice(goal: Goal): string {
  if (goal.progress.lastWall !== null) return remark("wall", { wall: fenced("wall", goal.progress.lastWall) });
  return needsNewApproach(goal) ? remark("newApproach") : "";
}
