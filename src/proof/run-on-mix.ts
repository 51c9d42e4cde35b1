import { createHash } from "node:crypto";
import type { Run } from "../checks/run-check";
import type { ExperimentName } from "../goal/experiments";
import type { Mix } from "../workspace/copies/mix";
import { type ConfinedContext, runConfined } from "./confined-runs";
import { type MixOptions as CopyOptions, runInCopy } from "./run-in-copy";
import { forgetKeptRuns, savedRuns, saveRuns } from "./saved-runs";

export interface MixOptions extends CopyOptions {
  /** Has the last word on whether a run is green. */
  judge?(run: Run): Promise<Run>;
  /** The mix does what the new files do. If it passes, the control need not run. */
  isControl?: boolean;
}

/** These ask how the files do on the machine as it is now, so an earlier claim's run is no answer. */
const ABOUT_TODAY: readonly ExperimentName[] = ["baseline", "checks", "old-files"];
/** Altered code can loop for ever, so its run gets this many times the control's duration, and a margin. */
const ALTERED_TIME = { factor: 3, marginMs: 15_000 };

export interface MixContext extends ConfinedContext {
  /** The runs made so far for this proof, so that none is made twice. */
  made: Map<string, Run>;
  /** A control has failed, so the next claim must not be told what this one saw. */
  copyIsFaulty?: boolean;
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

/** The time limit for a run of altered code with a `share` of the tests that `control` ran. */
export function timeFor({ settings }: MixContext, control: readonly Run[], share: number = 1): number {
  const longest = Math.max(0, ...control.map(({ durationMs }) => durationMs));
  return Math.min(
    settings.checkTimeout || Number.POSITIVE_INFINITY,
    longest * share * ALTERED_TIME.factor + ALTERED_TIME.marginMs,
  );
}

async function runOnce(
  context: MixContext,
  commands: readonly string[],
  mix: Mix,
  options: MixOptions & { name: ExperimentName },
): Promise<Run[]> {
  const { name, judge = async (run: Run): Promise<Run> => run, isControl, testsOnly, network } = options;
  const { made } = context;
  const files = keyOf(context, mix, options);
  const isPlainControl = name === "control" && mix.length === 0;
  const lasts = !isControl && !ABOUT_TODAY.includes(name);
  const earlier = lasts ? await savedRuns(context) : {};
  let runs = commands.flatMap((command) => made.get(files + command) ?? earlier[files + command] ?? []);
  if (runs.length < commands.length) {
    context.onExperiment?.(name);
    runs = await runInCopy(context, commands, mix, options);
    context.copyIsFaulty ||= isPlainControl && runs.some(({ result }) => result !== "pass");
    if (context.copyIsFaulty) await forgetKeptRuns(context);
    else if (lasts) await saveRuns(context, files, runs);
  }
  for (const run of runs) made.set(files + run.command, run);
  if (isControl && !testsOnly?.linters.length && runs.every(({ result }) => result === "pass")) {
    const control = keyOf(context, [], { network });
    for (const run of runs) made.set(control + run.command, run);
    await saveRuns(context, control, runs);
  }
  return Promise.all(runs.map(judge));
}

function keyOf({ settings }: MixContext, mix: Mix, { testsOnly, network }: MixOptions): string {
  const hash = createHash("sha256").update(JSON.stringify([settings, testsOnly !== undefined, network]));
  for (const { path, mode, content } of mix.toSorted((one, other) => one.path.localeCompare(other.path))) {
    hash.update(`\0${path}\0${mode}\0${content?.length}\0`).update(content ?? "");
  }
  return hash.digest("hex");
}
