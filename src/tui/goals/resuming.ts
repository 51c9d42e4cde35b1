import type { Panes } from "../../panes/panes";
import { spentLimit } from "../../policy/limits";
import { limitFlags, raisedLimits } from "../../policy/raised-limits";
import type { Chord, CurrentGoal } from "./current-goal";
import type { Offers } from "./offers";

interface Parts {
  current: CurrentGoal;
  panes: Pick<Panes, "confirm" | "run">;
  offers: Pick<Offers, "make">;
  chord: Chord;
}

/** Gets a stopped goal going again, and asks the person about whatever stands in the way. */
export class Resuming {
  #offeredForStopAt = 0;

  constructor(private readonly parts: Parts) {}

  /** Resumes the open goal, once the person has raised any limit that it reached. `feedback` goes to the agent. */
  async resume(feedback: string | null = null, keepTests: boolean = false): Promise<void> {
    const { current, panes, chord } = this.parts;
    const { goal, record, person } = current.requireOpen();
    const spent = goal.status === "active" ? undefined : spentLimit(goal);
    if (spent !== undefined) {
      const raise = raisedLimits(record.view());
      const raised = limitFlags(raise).map(([flag, value]) => `${flag.slice(2)} to ${value}`);
      const raises = await panes.confirm({
        title: "Raise the limit?",
        text: `${spent.reason} ${chord("budget")} sets any other value.`,
        yes: `Raise ${raised.join(" and ")}, and go on`,
        no: "Leave it stopped",
      });
      if (!raises) return;
      person.amend({ options: raise });
    }
    await person.resume(feedback, keepTests);
  }

  /** If the goal has just stopped because its checks could not run before the work, asks what to do. */
  async offerWayPastSetup(): Promise<void> {
    const { current, panes, offers, chord } = this.parts;
    const engine = current.open;
    if (engine?.goal.cause !== "check-setup" || engine.goal.times.stoppedAt === this.#offeredForStopAt) return;
    this.#offeredForStopAt = engine.goal.times.stoppedAt;
    const choice = await offers.make({
      title: "A check is not working",
      text: `${engine.goal.reason} Nothing has been spent.`,
      choices: [
        { value: "edit", label: "Edit the goal" },
        { value: "retry", label: "Try again" },
        { value: "force", label: "Go on anyway", description: "For a check that the work itself will make runnable." },
        { value: "leave", label: "Leave it paused" },
      ],
      applies: () => current.open === engine && engine.goal.cause === "check-setup",
      reminder: `A check is not working. ${chord("goal")} edits the goal.`,
    });
    if (choice === "force") engine.evidence.waiveSetupFaults();
    if (choice === "edit") panes.run("goal");
    else if (choice === "retry" || choice === "force") await this.resume();
  }
}
