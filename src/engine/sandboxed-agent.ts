import { stopFor } from "../goal/causes";
import { findConfiner } from "../process/confinement/find-confiner";
import type { EventWriter } from "./event-writer";

/** Whether the agent works in a sandbox of its own and, if that cannot work on this machine, why not. */
export type AgentSandbox = () => Promise<{ fault: string | undefined } | null>;

const CANNOT_CONFINE =
  "This machine cannot confine the checks, which run the agent's code. See `goalctl doctor`, or pass --no-confine-checks to run them as they are.";

/** A check runs the agent's code, so it is confined if the agent is. What cannot work stops the goal. */
export async function matchSandbox(writer: EventWriter, ask: AgentSandbox, env: NodeJS.ProcessEnv): Promise<void> {
  const sandbox = await ask();
  if (sandbox?.fault !== undefined) return writer.stop(stopFor("sandbox-unusable", sandbox.fault));
  const { confineChecks = null } = writer.goal.settings;
  if (!(confineChecks ?? sandbox)) return;
  if ((await findConfiner(env)) === undefined) return writer.stop(stopFor("sandbox-unusable", CANNOT_CONFINE));
  if (confineChecks === null) writer.append({ type: "amended", settings: { confineChecks: true } });
}
