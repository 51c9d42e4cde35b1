import { formatSetting } from "../config/goal-options";
import type { Goal } from "../goal/goal";
import { spentLimit } from "../policy/limits";
import type { Shell } from "./shell";

type Raise = Partial<Record<"maxCredits" | "maxPasses" | "maxTime", number>>;

/** Resumes the open goal. A spent one first needs the person to raise its limit. `feedback` goes to the agent. */
export async function resumeGoal(shell: Shell, feedback: string | null = null): Promise<void> {
  const { goal, person } = shell.requireOpen();
  const spent = goal.status === "active" ? undefined : spentLimit(goal);
  if (spent !== undefined) {
    const raise = raiseFor(goal);
    const raised = Object.entries(raise).map(([key, value]) => `${flagOf(key)} to ${formatSetting(key, value)}`);
    const raises = await shell.panes.confirm({
      title: "Raise the limit?",
      text: `${spent.reason} ${shell.chord("budget")} sets any other value.`,
      yes: `Raise ${raised.join(" and ")}, and go on`,
      no: "Leave it stopped",
    });
    if (!raises) return;
    person.amend({ options: raise });
  }
  await person.resume(feedback);
}

/** The baseline could not be taken, and nothing has been spent. */
export async function offerWayPastSetup(shell: Shell, fault: string): Promise<void> {
  const engine = shell.requireOpen();
  const choice = await shell.offers.make({
    title: "A check is not working",
    text: `${fault} Nothing has been spent.`,
    choices: [
      { value: "edit", label: "Edit the goal" },
      { value: "retry", label: "Try again" },
      { value: "force", label: "Go on anyway", description: "For a check that the work itself will make runnable." },
      { value: "leave", label: "Leave it paused" },
    ],
    stands: () => shell.open === engine && engine.goal.reason === fault,
    reminder: `A check is not working. ${shell.chord("goal")} edits the goal.`,
  });
  if (choice === "force") engine.despiteSetup = true;
  if (choice === "edit") shell.panes.run("goal");
  else if (choice === "retry" || choice === "force") await resumeGoal(shell);
}

/** Each spent limit, doubled; from what was used, where the last turn ran over it. */
function raiseFor({ settings, spend: { credits, activeMs }, progress: { passes } }: Goal): Raise {
  const { maxCredits, maxPasses, maxTime } = settings;
  return {
    ...(maxCredits !== null && credits >= maxCredits && { maxCredits: Math.ceil(credits) + maxCredits }),
    ...(passes >= maxPasses && { maxPasses: passes + maxPasses }),
    ...(activeMs >= maxTime && { maxTime: (Math.floor(activeMs / maxTime) + 1) * maxTime }),
  };
}

function flagOf(key: string): string {
  return key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}
