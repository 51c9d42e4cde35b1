import type { Integrity } from "../goal/evidence";
import { EXPERIMENT_TEXTS, type ExperimentName, type Experiments, type RunningExperiment } from "../goal/experiments";
import type { Store } from "../workspace/snapshots/store";
import { takeSnapshot } from "../workspace/snapshots/take-snapshot";
import { listChanges } from "../workspace/snapshots/trees";
import { runExperiments, withoutExperiments } from "./experiments/run-experiments";
import { checkIntegrity } from "./integrity/check-integrity";
import { type IntegrityQuestion, type ProofContext, readContext } from "./integrity/context";

export interface ClaimQuestion extends IntegrityQuestion {
  /** Given only for a claim with no other gap, since experiments take several runs of the checks. */
  experiments?: {
    /** The checks that were red at the baseline. */
    wereRed: readonly string[];
    /** What the experiments showed at an earlier claim on the same files. */
    known?: Experiments;
  };
  onProgress?(experiment: RunningExperiment): void;
}

/** Checks the integrity of green checks and, where that holds, runs the experiments. */
export async function examineClaim(store: Store, question: ClaimQuestion): Promise<Integrity> {
  const context = await readContext(store, question);
  const steps = expectedSteps(context, question);
  let step = 0;
  context.onExperiment = (name: ExperimentName): void => {
    step += 1;
    question.onProgress?.({ name, text: EXPERIMENT_TEXTS[name], step, steps: Math.max(step, steps) });
  };
  const integrity = await checkIntegrity(context);
  const wanted = integrity.verdict === "intact" ? question.experiments : undefined;
  if (wanted === undefined) return { ...integrity, experiments: await withoutExperiments(context) };
  const wereRed = wanted.wereRed.filter((command) => !integrity.helped.includes(command));
  const experiments = wanted.known ?? (await runExperiments(context, wereRed));
  // A scratch copy is made from the working files, so its results are about the claim only if they have not changed.
  const moved = step > 0 && (await listChanges(store, question.current, await takeSnapshot(store))).length > 0;
  return { ...integrity, experiments: moved ? await withoutExperiments(context) : experiments };
}

function expectedSteps({ edits }: ProofContext, { experiments }: ClaimQuestion): number {
  const replays = edits.some(({ role, change }) => role !== null && !(role === "test" && change === "added")) ? 1 : 0;
  if (experiments === undefined) return replays;
  const testsChanged = edits.some(({ role }) => role === "test");
  return replays + (experiments.wereRed.length === 0 ? 3 : experiments.wereRed.length + (testsChanged ? 2 : 0));
}
