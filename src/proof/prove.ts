import { runChecks } from "../checks/run-checks";
import type { CheckRun, PersonEdit, SnapshotId } from "../goal/evidence";
import type { Experiments, RunningExperiment } from "../goal/experiments";
import { wereRed } from "../goal/grounds";
import { commandsOf, type Settings } from "../goal/settings";
import type { Store } from "../workspace/snapshots/store";
import { takeSnapshot } from "../workspace/snapshots/take-snapshot";
import { runExperiments, surveyChange, withoutExperiments } from "./experiments/run-experiments";
import { runHiddenChecks } from "./hidden-checks";
import { checkIntegrity } from "./integrity/check-integrity";
import { type ProofContext, readContext } from "./integrity/context";
import { takeLateBaseline } from "./late-baseline";
import { findObstacle } from "./obstacles";
import { reportProgress } from "./progress";
import { runOnMix } from "./run-on-mix";
import { checkResults, type Proof, proofOf, unproved } from "./verdict";

export type { Proof };

/** As `to`, the project's folder as it is now. The checks then run there, and not in a copy. */
export const WORKING_FILES = "working files";

export interface ProveOptions {
  /** Ends the proof early: after the checks and hidden checks, or after the integrity of the checks. */
  until?: "checks" | "integrity";
  /** Runs that the caller has on `from`. A check that has none is run on a copy of it. */
  baselineRuns?: readonly CheckRun[];
  /** Those of them that were made in a copy. */
  lateBaselines?: readonly string[];
  /** The checks that were red on `from`, for a caller that knows better than their last runs. */
  wereRed?: readonly string[];
  /** Runs of all the checks on `to`, made in the project's folder. */
  runs?: readonly CheckRun[];
  /** What the experiments showed earlier about the same two snapshots. */
  experiments?: Experiments;
  /** Edits that are no part of the change. They are applied to `from`. */
  personEdits?: readonly PersonEdit[];
  signal?: AbortSignal;
  onProgress?(step: RunningExperiment): void;
  /** Called as each run of a check starts in the project's folder. */
  onCheck?(command: string): void;
}

/**
 * Judges the change from one snapshot to another by the commands in `checks`: whether they pass, still mean what they
 * meant, and show that the change works. Each step is taken only if those before it hold.
 */
export async function prove(
  store: Store,
  from: SnapshotId,
  to: SnapshotId,
  checks: Settings,
  options: ProveOptions = {},
): Promise<Proof> {
  const { until, baselineRuns = [], lateBaselines, personEdits = [], signal } = options;
  const runInFolder = (settings: Settings, onStart?: (command: string) => void): ReturnType<typeof runChecks> =>
    runChecks(store, settings, { signal, baselineRuns, onStart });
  const inFolder = to === WORKING_FILES ? await runInFolder(checks, options.onCheck) : undefined;
  const given = inFolder?.runs ?? options.runs;
  const question = { baseline: from, current: inFolder?.snapshot ?? to, baselineRuns, lateBaselines, personEdits };
  const context = await readContext(store, { ...question, settings: checks, runs: given ?? [], signal });
  context.onExperiment = reportProgress(context, options);
  if (options.runs === undefined && until !== "checks") await completeBaseline(context);
  context.runs = given ?? (await runInCopy(context, commandsOf(checks)));

  const results = checkResults(context);
  if (results.some(({ state }) => state !== "pass")) return proofOf(context, null, null);
  const runHidden = async (settings: Settings): Promise<readonly CheckRun[]> => {
    context.onExperiment?.("hidden");
    const folderIsCurrent = given !== undefined && (await takeSnapshot(store)) === context.current;
    return folderIsCurrent
      ? (await runInFolder(settings)).runs
      : runInCopy({ ...context, settings, baselineRuns: [], onExperiment: undefined }, settings.check);
  };
  const hidden = until === "integrity" ? null : await runHiddenChecks(context, runHidden, until !== "checks");
  if (until === "checks") return proofOf(context, hidden, null);

  // A claim has been searched for obstacles before it comes here.
  const obstacle = options.runs === undefined && until === undefined ? await findObstacle(store, context) : null;
  if (obstacle !== null) return { ...proofOf(context, hidden, null), ...unproved(obstacle.cause, obstacle.detail) };

  const goesOn = until === undefined && !hidden?.checks.some(({ state }) => state === "fail");
  const earlier = options.experiments;
  // The control comes first, since a replay may need it too, and whoever reviews a changed test wants the lines.
  const survey = goesOn && earlier === undefined ? await surveyChange(context) : undefined;
  const integrity = await checkIntegrity(context);
  const finish = (experiments: Experiments): Proof => proofOf(context, hidden, { ...integrity, experiments });
  if (!goesOn || integrity.verdict !== "intact")
    return finish(await withoutExperiments(context, survey?.measured ?? earlier));
  if (earlier?.ran) return finish(earlier);
  const red = options.wereRed ?? wereRed(results).map(({ command }) => command);
  const provers = red.filter((command) => !integrity.helped.includes(command));
  return finish(await runExperiments(context, provers, survey ?? (await surveyChange(context))));
}

async function completeBaseline(context: ProofContext): Promise<void> {
  const { settings, baselineRuns, lateBaselines = [] } = context;
  const missing = commandsOf(settings).filter((command) => !baselineRuns.some((run) => run.command === command));
  context.baselineRuns = [...baselineRuns, ...(await takeLateBaseline(context, missing))];
  context.lateBaselines = [...lateBaselines, ...missing];
}

async function runInCopy(context: ProofContext, commands: readonly string[]): Promise<CheckRun[]> {
  const runs = await runOnMix(context, commands, [], { name: "checks" });
  return runs.map((run) => ({ ...run, snapshot: context.current }));
}
