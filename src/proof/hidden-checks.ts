import { runChecks } from "../checks/run-checks";
import { hiddenCheckId } from "../goal/check-id";
import type { CheckRun } from "../goal/evidence";
import { type HiddenResult, provesGoal } from "../goal/experiments";
import type { Store } from "../workspace/snapshots/store";
import { readCodeChange } from "./code/code-change";
import { findCauses } from "./experiments/run-experiments";
import { checkIntegrity } from "./integrity/check-integrity";
import { type IntegrityQuestion, readContext } from "./integrity/context";
import { takeLateBaseline } from "./late-baseline";

type State = HiddenResult["checks"][number]["state"];

const STATES: Readonly<Record<CheckRun["result"], State>> = {
  pass: "pass",
  fail: "fail",
  timeout: "fail",
  unstartable: "unusable",
  unsettled: "unusable",
};

/** Runs the hidden checks. Once all are green, they are held to the same integrity and cause as any other check. */
export async function runHiddenChecks(store: Store, question: IntegrityQuestion): Promise<HiddenResult> {
  const commands = question.settings.hiddenCheck;
  const settings = { ...question.settings, check: commands, guard: [], measure: null, allowFailing: [] };
  const { snapshot, runs } = await runChecks(store, settings, { signal: question.signal });
  const lastRuns = commands.flatMap((command) => runs.findLast((run) => run.command === command) ?? []);
  const resultOf = (stateOf: (run: CheckRun) => State, provers: readonly string[] = []): HiddenResult => ({
    snapshot: question.current,
    checks: lastRuns.map((run, at) => ({
      id: hiddenCheckId(at),
      state: stateOf(run),
      proves: provers.includes(run.command),
      log: run.log,
    })),
  });
  if (snapshot !== question.current) return resultOf(() => "unusable");
  if (lastRuns.some(({ result }) => result !== "pass")) return resultOf(({ result }) => STATES[result]);

  const context = await readContext(store, {
    ...question,
    settings,
    runs: lastRuns,
    baselineRuns: [],
    lateBaselines: commands,
  });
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
