import { copilotHome } from "../agent/copilot/environment";
import { readRecord } from "../integrations/install/record";
import { GOAL_JOURNAL } from "../store/journal";
import { note } from "./output";

/** Installed hooks run a copy of the build that installed them, which passes over a newer journal in silence. */
export function warnOfOutdatedInstall(env: NodeJS.ProcessEnv): void {
  const record = readRecord(copilotHome(env));
  if (record === undefined || record.journalFormat >= GOAL_JOURNAL.format) return;
  note(
    "Warning: the goal hooks and tools in your Copilot are from an older goal-shell. " +
      "They cannot read a goal that this one has changed, so plain Copilot would not be held to it. " +
      `Run \`goalctl install --target ${record.targets[0]}\` to update them.`,
  );
}
