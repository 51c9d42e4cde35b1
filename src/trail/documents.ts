// A trail's files use the formats of the goal skill, so that either tool can continue the other's trail.

import { MANY_ITERATIONS } from "../engine/inspection";
import { describeCounts } from "../goal/evidence";
import type { Goal } from "../goal/goal";
import { redact, redactCommand } from "../goal/redact";
import { oneLine, plainText, plural } from "../goal/text";
import type { CheckView } from "../goal/view";
import type { Iteration } from "./iterations";
import type { TrailState } from "./state";

export type Phase = "building" | "inspecting" | "blocked" | "completed" | "cancelled";

const PHASE_AFTER = { PASS: "completed", FAIL: "building", BLOCKED: "blocked" } as const;

/** Returns the trail's files after these iterations. `phase` overrides the phase that the last one implies. */
export function trailFiles(
  goal: Goal,
  state: TrailState,
  judged: readonly Iteration[],
  phase?: Phase,
): Record<string, string> {
  const last = judged.at(-1);
  const status = phase ?? (last === undefined ? "building" : PHASE_AFTER[last.verdict]);
  const numberOf = (at: number): number => state.earlier + at + 1;
  const history = [
    ...(Array.isArray(state.status.history) ? state.status.history : []),
    ...judged.map((iteration, at) => ({
      iteration: numberOf(at),
      verdict: iteration.verdict,
      summary: shortReasonOf(iteration),
    })),
  ];
  const iteration = numberOf(judged.length) - (status === "completed" || status === "blocked" ? 1 : 0);
  return {
    "goal.md": state.goalText,
    "status.json": `${JSON.stringify({ ...state.status, status, iteration, history }, null, 2)}\n`,
    ...Object.fromEntries(
      judged.map((one, at) => [`inspector-feedback-${numberOf(at)}.md`, feedback(one, numberOf(at))]),
    ),
    ...(status === "completed" &&
      last !== undefined && { "summary.md": summary(goal, state, last, history, iteration) }),
  };
}

function feedback({ verdict, reason, audit, checks, inspection }: Iteration, number: number): string {
  const gaps = audit.filter(({ ok }) => !ok).map(({ line, detail }) => `- ${line}: ${oneLine(detail)}`);
  const unjudged = "The Inspector was not called. This verdict is that of goal-shell's audit.";
  return page(`Inspector Feedback — Iteration ${number}`, [
    [`Verdict: ${verdict}`, [oneLine(reason)]],
    ["Acceptance Criteria Check", [inspection === null ? unjudged : quoted(inspection.findings)]],
    ["Quality Gate", checks.length === 0 ? ["No check was set."] : checks.flatMap(gateLines)],
    ["Issues Found", gaps.length === 0 ? ["None."] : gaps],
    [
      "What Must Be Fixed",
      verdict === "FAIL" ? [inspection?.verdict === "fail" ? "What the Inspector names above." : oneLine(reason)] : [],
    ],
  ]);
}

function summary(
  goal: Goal,
  state: TrailState,
  last: Iteration,
  history: Record<string, unknown>[],
  count: number,
): string {
  const criteria = goal.requirements.map(({ id, text, evidence }) =>
    oneLine(`- ${id}: ${text}${evidence === null ? "" : ` (the Builder's evidence: ${evidence})`}`),
  );
  const rounds = history.map((entry) => oneLine(`- ${entry?.iteration}. ${entry?.verdict}: ${entry?.summary}`, 400));
  const advice = [
    goal.completion?.basis !== "proved" &&
      "No check went from failing to passing. Add a test that would catch a relapse.",
    history.length > MANY_ITERATIONS &&
      "It took many iterations. Sharper acceptance criteria may shorten the next goal.",
    state.leftOut.length > 0 &&
      `These changes are in no commit; commit them yourself: ${oneLine(state.leftOut.join(", "))}`,
  ];
  return page(`Summary: ${oneLine(goal.objective, 72)}`, [
    [
      "What Was Achieved",
      [
        oneLine(last.reason),
        ...(last.summary === null ? [] : ["", "The Builder's account:", "", quoted(last.summary)]),
      ],
    ],
    ["Acceptance Criteria", criteria],
    ["Iteration History", [`${plural(count, "iteration")}.`, "", ...rounds]],
    ["Recommendations", advice.filter((line) => line !== false).map((line) => `- ${line}`)],
    ["Squash", ["`goalctl trail` prints the command that makes one commit of this work."]],
  ]);
}

/** Gives the reason for a verdict in one line, in the Inspector's words if it failed the work. */
function shortReasonOf({ reason, inspection }: Iteration): string {
  if (inspection?.verdict !== "fail") return oneLine(redact(reason), 240);
  const lines = inspection.findings.split("\n").filter((line) => !/^\W*VERDICT:/i.test(line));
  const unmet = lines.filter((line) => /not met/i.test(line));
  return oneLine((unmet.length > 0 ? unmet : lines).join(" "), 240) || oneLine(reason, 240);
}

/** A check's output is left out, because it is long and holds local paths. */
function gateLines({ command, state, baseline, counts }: CheckView): string[] {
  return [
    `- Command: ${oneLine(redactCommand(command))}`,
    `  - Result: ${state === "pass" ? "PASS" : "FAIL"}`,
    `  - Details: ${state}${counts === null ? "" : ` (${describeCounts(counts)})`}; before the work: ${baseline}`,
  ];
}

function quoted(text: string): string {
  return plainText(text).trim().replace(/^/gm, "> ").replace(/ +$/gm, "");
}

function page(title: string, sections: [string, string[]][]): string {
  const parts = sections
    .filter(([, lines]) => lines.length > 0)
    .map(([name, lines]) => `## ${name}\n\n${lines.join("\n")}`);
  return redact(`# ${title}\n\n${parts.join("\n\n")}\n`);
}
