import { withSecretNames } from "../../../agent/copilot/arguments";
import { createCopilot } from "../../../agent/copilot/copilot";
import type { Agent } from "../../../agent/port";
import { readRunFlags } from "../../../backlog/run-flags";

/** A command that comes after a run takes none of its permissions, but keeps the same variables from the checks. */
export function laterAgent({ dir }: { dir: string }, env: NodeJS.ProcessEnv): Agent {
  return createCopilot(withSecretNames(env, readRunFlags(dir)?.agent.flags ?? []));
}
