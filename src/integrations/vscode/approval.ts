import { AUDIT_LABELS } from "../../goal/proof-words";
import { oneLine } from "../../goal/text";
import type { GoalView } from "../../goal/view";
import { overridden } from "../../goal/view-words";

export interface ApprovalQuestion {
  detail: string;
  button: string;
}

const FILES_CHANGED =
  "Files have changed since the work was checked. Nothing has checked them as they are now, and approving overrides that too.";

/** Before approving, the person must see every audit line that the approval would override. */
export function approvalQuestion(goal: GoalView, filesChanged: boolean): ApprovalQuestion {
  const names = overridden(goal);
  const gaps = goal.audit.flatMap(({ line, detail }) =>
    names.includes(line) ? `• ${AUDIT_LABELS[line]}: ${oneLine(detail, 200)}` : [],
  );
  const warnings = [
    ...(gaps.length > 0 ? [["Approving overrides these, and the receipt will list them:", ...gaps].join("\n")] : []),
    ...(filesChanged ? [FILES_CHANGED] : []),
  ];
  const paragraphs = warnings.length > 0 ? warnings : ["Approving overrides nothing."];
  return {
    detail: [oneLine(goal.objective, 300), ...paragraphs].join("\n\n"),
    button: warnings.length > 0 ? "Override and Approve" : "Approve",
  };
}
