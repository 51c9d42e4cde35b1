import type { Action } from "../../config/keys";
import type { Engine } from "../../engine/engine";
import { openFollowUp } from "../../engine/follow-up";
import { GoalError } from "../../goal/errors";
import { isFinal } from "../../goal/records";
import type { Closing } from "../../panes/actions";
import type { Host } from "../../runner/host/host";
import { stateHome } from "../../store/home";

export type Chord = (action: Action) => string;

export class CurrentGoal {
  constructor(
    private readonly host: Pick<Host, "engine" | "take">,
    private readonly agentFolder: () => string,
    private readonly chord: Chord,
  ) {}

  /** The folder that the agent works in now, which is where a new goal is opened. */
  get root(): string {
    return this.agentFolder();
  }

  get shown(): Engine | null {
    return this.host.engine;
  }

  /** The goal's engine, unless the goal has ended. */
  get open(): Engine | null {
    const { engine } = this.host;
    return engine === null || isFinal(engine.goal.status) ? null : engine;
  }

  requireOpen(): Engine {
    if (this.open === null) throw new GoalError(`No goal is open. ${this.chord("goal")} opens one.`);
    return this.open;
  }

  /** A complete goal cannot change, so a follow-up of it takes its place in the panes. */
  async followUpIfComplete(note: string): Promise<void> {
    const { shown } = this;
    if (shown?.goal.status !== "complete") return;
    if (shown.goal.inCopy) throw new GoalError("This item is complete. Send it back from the board.");
    await this.host.take(await openFollowUp(stateHome(shown.env), shown.goal.id, note));
  }

  /** While checks or a countdown run there is no turn to abort, so the transcript would not show the interrupt. */
  pauseOnInterrupt(): void {
    const { engine } = this.host;
    if (engine?.goal.status === "active" && !engine.goal.delegated) engine.person.pause("turn-interrupted");
  }

  async close(how: Closing, note: string): Promise<void> {
    const engine = this.requireOpen();
    if (how === "override") return engine.person.approve();
    if (how === "complete") {
      if (await engine.person.close()) return;
      throw new GoalError(
        `The files as they are now do not show the goal to be done. ${this.chord("audit")} shows why.`,
      );
    }
    const input = how === "block" ? { blockers: [note] } : {};
    const reply = await engine.handle({ verb: how, actor: "person", via: "command", input }, false);
    if (!reply.ok) throw new GoalError(reply.error);
  }
}
