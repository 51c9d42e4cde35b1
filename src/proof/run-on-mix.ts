import { createHash } from "node:crypto";
import type { Run } from "../checks/run-check";
import type { ExperimentName } from "../goal/experiments";
import type { Mix } from "../workspace/copies/mix";
import { type ConfinedContext, runConfined } from "./confined-runs";
import { type MixOptions, runInCopy } from "./run-in-copy";

export type { MixOptions };

export interface MixContext extends ConfinedContext {
  /** The runs made so far for this proof, so that none is made twice. */
  made: Map<string, Run>;
  onExperiment?(name: ExperimentName): void;
}

/**
 * Runs `commands` in order on a mix, in a fresh scratch copy, and returns the last run of each.
 * A run on the empty mix is called the control: it shows whether the checks work in a copy at all.
 * Throws a `GoalError` for a run that cannot be confined as it must be.
 */
export function runOnMix(
  context: MixContext,
  commands: readonly string[],
  mix: Mix,
  options: MixOptions = {},
): Promise<Run[]> {
  const name = options.name ?? (mix.length > 0 ? "replay" : "control");
  return runConfined(context, {
    name,
    commands,
    run: (network) => runOnce(context, commands, mix, { ...options, name, network }),
    control: (network) => runOnce(context, commands, [], { name: "control", network }),
  });
}

async function runOnce(
  context: MixContext,
  commands: readonly string[],
  mix: Mix,
  options: MixOptions & { name: ExperimentName },
): Promise<Run[]> {
  const hash = createHash("sha256").update(`${options.testsOnly ? "tests" : "all"} ${options.network}`);
  for (const { path, mode, content } of mix.toSorted((one, other) => one.path.localeCompare(other.path))) {
    hash.update(`\0${path}\0${mode}\0${content?.length}\0`).update(content ?? "");
  }
  const files = hash.digest("hex");
  const known = commands.flatMap((command) => context.made.get(files + command) ?? []);
  if (known.length === commands.length) return known;
  context.onExperiment?.(options.name);
  const runs = await runInCopy(context, commands, mix, options);
  for (const run of runs) context.made.set(files + run.command, run);
  return runs;
}
