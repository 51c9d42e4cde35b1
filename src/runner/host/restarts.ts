import type { Launch } from "../../agent/port";
import type { Engine } from "../../engine/engine";
import type { Failure } from "../../goal/activity";
import { stopFor } from "../../goal/causes";
import type { HostedGoal } from "../loop/hosted-goal";
import type { Conversation } from "../session/conversation";

/** What Copilot was doing when its process ended. */
interface Ended {
  talk: Conversation | null;
  engine: Engine | null;
  hosted: HostedGoal | null;
}

/** Copilot is restarted this often with no finished pass in between. */
const MOST_RESTARTS = 3;

/** Clears up after a Copilot that has ended, and decides whether its goal gets another. */
export class Restarts {
  #crashes = 0;

  constructor(private readonly launch: Launch) {}

  follow({ record }: Engine): void {
    record.on("event", ({ type }) => {
      if (type === "pass-ended" || type === "resumed") this.#crashes = 0;
    });
  }

  /** Returns whether the goal needs Copilot started again. */
  afterEnd(failure: Failure | null, { talk, engine, hosted }: Ended): boolean {
    const isCrash = failure?.cause === "crash";
    if (isCrash) this.launch.endLeftovers();
    // Copilot also exits with an error after a failure that its transcript has explained.
    if (isCrash && hosted?.active && talk?.state.failure === null)
      engine?.session.noteIncident(`Copilot crashed, and its commands were ended. ${failure.message}`);
    talk?.state.endEverything();
    talk?.releaseStop();
    talk?.state.noteFailure(failure);
    if (isCrash && talk?.state.failure === failure && ++this.#crashes > MOST_RESTARTS)
      engine?.stop(stopFor("copilot-crashed", `${this.#crashes} times in a row. ${failure.message}`));
    return engine?.goal.status === "active";
  }
}
