import { hiddenCheckId } from "../goal/check-id";
import type { CheckRun } from "../goal/evidence";
import { type HiddenResult, provesGoal } from "../goal/experiments";
import type { Settings } from "../goal/settings";
import { readCodeChange } from "./code/code-change";
import { findCauses } from "./experiments/run-experiments";
import { checkIntegrity } from "./integrity/check-integrity";
import { type ProofContext, readContext } from "./integrity/context";
import { takeLateBaseline } from "./late-baseline";

type State = HiddenResult["checks"][number]["state"];

const STATES: Readonly<Record<CheckRun["result"], State>> = {
  pass: "pass",
  fail: "fail",
  timeout: "fail",
  unstartable: "unusable",
  unsettled: "unusable",
};

/**
 * Has `run` run the hidden checks, if there are any. Once all are green and `examine` is set, they are held to the same
 * integrity and cause as any other check.
 */
export async function runHiddenChecks(
  question: ProofContext,
  run: (settings: Settings) => Promise<readonly CheckRun[]>,
  examine: boolean,
): Promise<HiddenResult | null> {
  const commands = question.settings.hiddenCheck;
  if (commands.length === 0) return null;
  const settings = { ...question.settings, check: commands, guard: [], measure: null, allowFailing: [] };
  const runs = await run(settings);
  const lastRuns = commands.flatMap((command) => runs.findLast((one) => one.command === command) ?? []);
  const resultOf = (stateOf: (run: CheckRun) => State, provers: readonly string[] = []): HiddenResult => ({
    snapshot: question.current,
    checks: lastRuns.map((last, at) => ({
      id: hiddenCheckId(at),
      state: stateOf(last),
      proves: provers.includes(last.command),
      log: last.log,
    })),
  });
  if (runs.some(({ snapshot }) => snapshot !== question.current)) return resultOf(() => "unusable");
  if (!examine || lastRuns.some(({ result }) => result !== "pass")) return resultOf(({ result }) => STATES[result]);

  const context = await readContext(question.store, {
    ...question,
    settings,
    runs: lastRuns,
    baselineRuns: [],
    lateBaselines: commands,
  });
  context.onExperiment = undefined;
  context.baselineRuns = await takeLateBaseline(context, commands).catch(() => []);
  question.signal?.throwIfAborted();
  const { verdict, helped } = await checkIntegrity(context);
  if (verdict !== "intact") return resultOf(() => "weakened");
  const wereRed = context.baselineRuns.filter(({ result, command }) => result === "fail" && !helped.includes(command));
  const causes = await findCauses(
    context,
    await readCodeChange(context.edits),
    wereRed.map(({ command }) => command),
  );
  return resultOf(
    () => "pass",
    causes.filter(provesGoal).map(({ command }) => command),
  );
}
