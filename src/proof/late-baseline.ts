import type { CheckRun } from "../goal/evidence";
import { oldFiles } from "./experiments/mixes";
import type { ProofContext } from "./integrity/context";
import { runOnMix } from "./run-on-mix";

/** The baseline of checks that did not run at the start: their result on the old files, in a scratch copy. */
export async function takeLateBaseline(context: ProofContext, commands: readonly string[]): Promise<CheckRun[]> {
  if (commands.length === 0) return [];
  const runs = await runOnMix(context, commands, await oldFiles(context), { name: "baseline" });
  return runs.map((run) => ({ ...run, snapshot: context.baseline }));
}
