import type { Action, Bindings } from "../../config/keys";
import type { GoalView } from "../../goal/view";
import { BLANK, clickable, type Line } from "../draw/lines";
import { auditSummary } from "./audit-lines";
import { creditsSection } from "./credits-section";
import { linesMeter } from "./diff-view";
import { goalSection } from "./goal-section";
import { measureSection } from "./measure-section";
import { nextSteps } from "./next-step";
import { queueSection } from "./queue-section";
import { filesSection, requirementsSection, testsSection } from "./work-sections";

interface Setting {
  bindings: Bindings;
  now: number;
  /** Without this, nothing can be clicked. */
  run?(action: Action): void;
}

/** The lengths that the lists are tried at, until the whole fits. */
const LIST_LENGTHS = [20, 10, 6, 4, 3, 2, 1, 0];
const QUEUE_LINES_KEPT = 7;

/** All that the pane says of a goal. Its lists are shortened to fit in `height` lines. */
export function goalBody(goal: GoalView, { bindings, now, run }: Setting, width: number, height: number): Line[] {
  const opens = (action: Action, lines: Line[]): Line[] =>
    run ? lines.map((line) => clickable(line, () => run(action))) : lines;
  const top = goalSection(goal, width, now, nextSteps(goal, bindings, width, run));
  const audit = goal.status === "review" ? opens("audit", auditSummary(goal, width)) : [];
  const credits = opens("budget", creditsSection(goal, width));
  const layOut = (most: number, queue: Line[]): Line[] =>
    [
      top,
      opens("audit", linesMeter(goal.lines, width)),
      measureSection(goal, width),
      audit,
      requirementsSection(goal, width, most),
      opens("audit", testsSection(goal, width, most)),
      opens("audit", filesSection(goal, width, most)),
      opens("queue", queue),
      credits,
    ]
      .filter((section) => section.length > 0)
      .flatMap((section, index) => (index > 0 ? [BLANK, ...section] : section));
  const shortQueue = queueSection(goal, width, QUEUE_LINES_KEPT);
  const most = LIST_LENGTHS.find((length) => layOut(length, shortQueue).length <= height) ?? 0;
  return layOut(most, queueSection(goal, width, height - layOut(most, []).length - 1));
}
