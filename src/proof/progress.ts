import { EXPERIMENT_TEXTS, type ExperimentName, type RunningExperiment } from "../goal/experiments";
import type { ProofContext } from "./integrity/context";

interface Plan {
  until?: string;
  runs?: readonly unknown[];
  onProgress?(step: RunningExperiment): void;
}

/** Numbers the experiments of one proof as they start. The total is a guess, which grows when it is passed. */
export function reportProgress(context: ProofContext, plan: Plan): (name: ExperimentName) => void {
  const steps = expectedSteps(context, plan);
  let step = 0;
  return (name) => {
    step += 1;
    plan.onProgress?.({ name, text: EXPERIMENT_TEXTS[name], step, steps: Math.max(step, steps) });
  };
}

function expectedSteps({ edits, settings }: ProofContext, { until, runs }: Plan): number {
  const checks = runs === undefined ? 2 : 0;
  const replays = edits.some(({ role, change }) => role !== null && !(role === "test" && change === "added")) ? 1 : 0;
  if (until !== undefined) return checks + replays;
  const experiments = edits.some(({ role }) => role === "test") ? 3 : 2;
  return checks + Math.min(settings.hiddenCheck.length, 1) + replays + experiments;
}
