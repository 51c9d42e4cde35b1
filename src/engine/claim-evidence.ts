import { discoverChecks } from "../checks/discover";
import { audit } from "../goal/audit";
import { currentExperiments } from "../goal/audit-basis";
import { baselineRun, checkViews } from "../goal/check-state";
import { GoalError } from "../goal/errors";
import type { Obstacle, SnapshotId } from "../goal/evidence";
import { EXPERIMENT_TEXTS, type ExperimentName } from "../goal/experiments";
import { currentSnapshot, type Goal } from "../goal/goal";
import { wereRed } from "../goal/grounds";
import { commandsOf } from "../goal/settings";
import type { IntegrityQuestion, ProjectFiles } from "../proof/project-files";
import type { Authors } from "./authors";
import type { EventWriter } from "./event-writer";

export interface Gathering {
  writer: EventWriter;
  project: ProjectFiles;
  signal: AbortSignal;
}

const NONE_DETECTED = "--detect-checks found no test command, so nothing can prove this goal. Give one with --check.";

/** Once the checks are green, journals the hidden checks' results, the checks' integrity and the experiments. */
export async function examineGreenChecks({ writer, project, signal }: Gathering): Promise<void> {
  const { goal, record } = writer;
  const green = checkViews(goal).every(({ streak }) => streak >= goal.settings.repeat);
  const question = questionOf(goal, currentSnapshot(goal), signal);
  if (question === undefined || !green) return;
  const earlier = currentExperiments(goal);
  const settled = earlier?.ran
    ? ![...earlier.causes, earlier.newTests].some((one) => one?.finding === "unchecked")
    : (earlier?.lines ?? earlier?.whyUnmeasured) !== undefined;
  const { baseline, current, settings, ...known } = question;
  const { hidden, integrity } = await project
    .prove(baseline, current, settings, {
      ...known,
      until: hasNoOtherGap(goal) ? undefined : "integrity",
      wereRed: wereRed(checkViews(goal)).map(({ command }) => command),
      experiments: settled ? earlier : undefined,
      onProgress: (experiment) => record.show({ experiment }),
    })
    .finally(() => record.show({ experiment: null }));
  signal.throwIfAborted();
  if (hidden !== null && settings === goal.settings) writer.append({ type: "hidden-checked", result: hidden });
  if (integrity !== null) writer.append({ type: "integrity", report: integrity });
}

export async function lookForObstacle({ writer, project, signal }: Gathering, authors: Authors): Promise<void> {
  const { goal } = writer;
  const obstacle = await obstacleOf({ goal, project, authors }, goal.inCopy || goal.settings.commit, signal);
  signal.throwIfAborted();
  if (obstacle !== null || goal.evidence.obstacle !== null) writer.append({ type: "obstacle", obstacle });
}

export async function obstacleOf(
  { goal, project, authors }: { goal: Goal; project: ProjectFiles; authors: Authors },
  willLeave: boolean,
  signal?: AbortSignal,
  isCommitted?: (path: string) => boolean,
): Promise<Obstacle | null> {
  const question = questionOf(goal, currentSnapshot(goal), signal);
  if (question === undefined) return null;
  const personsOwnFiles = (): Promise<string[]> => authors.personsOwnFiles(question.baseline, question.current);
  const { inCopy, times } = goal;
  return project.findObstacle({ ...question, willLeave, isCommitted, personsOwnFiles, inCopy, times });
}

export async function takeLateBaselines({ writer, project, signal }: Gathering): Promise<void> {
  const { goal } = writer;
  const commands = commandsOf(goal.settings).filter((command) => baselineRun(goal, command) === undefined);
  if (commands.length === 0 || goal.evidence.baseline?.steady !== true) return;
  const question = questionOf(goal, await project.snapshot(), signal);
  if (question === undefined) return;
  const runs = await showing(writer, "baseline", project.lateBaseline(question, commands)).catch((error: unknown) => {
    if (!(error instanceof GoalError)) throw error;
    // The check still runs. With no baseline it cannot prove the goal.
    return [];
  });
  signal.throwIfAborted();
  if (runs.length > 0) writer.append({ type: "late-baseline", runs });
}

/** Turns `--detect-checks` into the commands that it stands for, so that the agent cannot change them later. */
export async function addDetectedChecks(writer: EventWriter): Promise<void> {
  if (!writer.goal.settings.detectChecks) return;
  const found = (await discoverChecks(writer.goal.cwd)).filter(({ unticked }) => !unticked);
  const { settings } = writer.goal;
  const fresh = found.filter(({ command }) => !commandsOf(settings).includes(command));
  const all = (wanted: "check" | "guard"): string[] => [
    ...settings[wanted],
    ...fresh.filter(({ role }) => role === wanted).map(({ command }) => command),
  ];
  writer.append({ type: "amended", settings: { detectChecks: false, check: all("check"), guard: all("guard") } });
  writer.record.warn(NONE_DETECTED, all("check").length === 0);
}

function questionOf(goal: Goal, current: SnapshotId | null, signal?: AbortSignal): IntegrityQuestion | undefined {
  const { baseline, personEdits, lastRuns } = goal.evidence;
  if (baseline === null || current === null) return undefined;
  return {
    baseline: baseline.snapshot,
    baselineRuns: baseline.runs,
    lateBaselines: baseline.late,
    current,
    runs: commandsOf(goal.settings).flatMap((command) => lastRuns.get(command)?.run ?? []),
    settings: goal.settings,
    personEdits,
    signal,
  };
}

/** Whether the agent has nothing left to do, as far as is known before the slow steps. */
function hasNoOtherGap(goal: Goal): boolean {
  const gaps = audit(goal).findings.filter(
    ({ settledBy, cause }) => settledBy === "agent" && cause !== "hidden-check-failed",
  );
  return gaps.every(({ line }) => line === "integrity" || line === "inspector" || line === "basis");
}

function showing<Result>({ record }: EventWriter, name: ExperimentName, work: Promise<Result>): Promise<Result> {
  record.show({ experiment: { name, text: EXPERIMENT_TEXTS[name], step: 1, steps: 1 } });
  return work.finally(() => record.show({ experiment: null }));
}
