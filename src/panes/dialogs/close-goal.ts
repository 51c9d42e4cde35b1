import { auditLabel } from "../../goal/proof-words";
import type { GoalView } from "../../goal/view";
import { overridden } from "../../goal/view-words";
import type { Closing } from "../actions";
import type { LayerHost } from "../layer";
import { Choice, type ChoiceOptions } from "./choice";
import { Prompt } from "./prompt";

/** Completes the goal if its audit holds, else offers to override, block or cancel. */
export async function closeGoal(host: LayerHost, goal: GoalView): Promise<void> {
  if (goal.audit.length > 0 && goal.audit.every(({ ok }) => ok)) {
    await host.actions.close("complete", "");
    return;
  }
  const choice = new Choice(host, closingChoices(goal), async (how) => {
    if (how === "override" || how === "cancel") await host.actions.close(how, "");
  });
  host.open(choice);
  if ((await choice.result) !== "block") return;
  const submit = (blocker: string): Promise<unknown> => host.actions.close("block", blocker);
  host.open(new Prompt(host, { title: "Block the goal", question: "What is in the way?", verb: "block", submit }));
}

function closingChoices(goal: GoalView): ChoiceOptions<Closing | "keep"> {
  const lines = overridden(goal).map(auditLabel);
  return {
    title: "Close the goal",
    text: "It is not shown to be done:",
    details: goal.audit.filter(({ ok }) => !ok).map(({ line, detail }) => `${auditLabel(line)}: ${detail}`),
    choices: [
      { value: "keep", label: "Keep it open" },
      {
        value: "override",
        label: "Complete it anyway",
        description: `Recorded as approved by you${lines.length > 0 ? `, overriding ${lines.join(", ")}` : ""}.`,
      },
      { value: "block", label: "Mark it blocked", description: "It stops, and can be resumed." },
      { value: "cancel", label: "Cancel it", description: "It ends for good. The files stay as they are." },
    ],
  };
}
