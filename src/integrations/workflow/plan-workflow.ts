import triageObjective from "../../../config/workflows/triage-goal.md?raw";
import { flagValues } from "../../config/option-values";
import { formatDuration } from "../../goal/duration";
import { UsageError } from "../../goal/errors";
import { DEFAULT_SETTINGS, type GoalOptions } from "../../goal/settings";
import { oneLine } from "../../goal/text";
import type { Workflow } from "./render-workflow";
import { parseSchedule } from "./schedule";

export interface WorkflowRequest extends Pick<Workflow, "source" | "folder" | "setUp"> {
  /** Each goal is an objective, or a goal file's path from the folder. A triage has none. */
  goals: ({ objective: string } | { file: string })[];
  options: GoalOptions;
  copilotArgs: readonly string[];
  triage?: boolean;
  name?: string;
  schedule?: string;
  auth?: string;
  runners?: string;
  label?: string;
}

/** Nobody watches a scheduled run, so it always has both caps. */
export const DEFAULT_CAPS = { maxCredits: 100, maxTime: 3_600_000 };
/** A runner is thrown away after its job, and its tests may need the job's service containers. */
export const RUNNER_CONFINEMENT = "off";
const TRIAGE_RUNS = 5;
/** This leaves time to install, and to save the receipt and the patch after the goal's own time limit. */
const SPARE_MINUTES = 20;
/** GitHub ends a job on its own runners after six hours, and allows 256 jobs in a matrix. */
const MOST_MINUTES = 360;
const MOST_JOBS = 256;
const REPORT = "flaky-report.md";

export function planWorkflow(request: WorkflowRequest): Workflow {
  const { source, folder, setUp, triage: isTriage } = request;
  const runners = parseRunners(request);
  const auth = request.auth ?? "secret";
  if (auth !== "secret" && auth !== "github-token") {
    throw new UsageError(`--auth is "${oneLine(auth, 60)}"; expected secret or github-token.`);
  }
  if (request.label !== undefined && !isTriage) throw new UsageError("--label is only for --triage.");
  const triage = isTriage ? planTriage(request) : null;
  const { maxCredits, maxTime = DEFAULT_CAPS.maxTime } = request.options;
  if (maxCredits === null) throw new UsageError("A workflow needs a credit cap. Give --max-credits a number.");

  const caps = { maxTime, maxCredits: (maxCredits ?? DEFAULT_CAPS.maxCredits) / runners };
  const { confine = RUNNER_CONFINEMENT } = request.options;
  const options = { ...(triage === null ? request.options : triageOptions(request.options)), ...caps, confine };
  const copilotArgs = [
    ...(triage === null ? [] : ["--allow-tool=write"]),
    ...request.copilotArgs,
    `--secret-env-vars=${auth === "secret" ? "COPILOT_GITHUB_TOKEN" : "GITHUB_TOKEN"}`,
  ];
  const goals = (triage === null ? request.goals : [{ objective: triageObjective.trim() }]).map((goal) => [
    // The space keeps an objective from being read as a flag, and is trimmed again.
    "file" in goal ? `--goal-file=${goal.file}` : goal.objective.replace(/^-/, " -"),
    ...flagsOf(options),
    "--",
    ...copilotArgs,
  ]);
  const schedule = request.schedule ?? (isTriage ? "nightly" : undefined);
  return {
    ...{ source, folder, setUp, auth, runners, goals, triage },
    name: parseName(request.name ?? (isTriage ? "flaky-triage" : "goal")),
    cron: schedule === undefined ? null : parseSchedule(schedule),
    minutes: jobMinutes(maxTime, triage),
  };
}

function planTriage({ goals, options, label = "flaky", runners }: WorkflowRequest): Workflow["triage"] {
  if (goals.length > 0 || runners !== undefined) {
    throw new UsageError(
      "--triage has a goal of its own, on one runner. Give it no objective, goal file or --runners.",
    );
  }
  const [command, ...others] = options.check ?? [];
  if (command === undefined || others.length > 0) {
    throw new UsageError('--triage needs one --check, the command that runs the tests, such as --check "npm test".');
  }
  if (!/^\w[\w .:/-]{0,49}$/.test(label)) {
    throw new UsageError(`--label is "${oneLine(label, 60)}"; expected up to 50 letters, digits, spaces or . : / -`);
  }
  const seconds = Math.ceil((options.checkTimeout ?? DEFAULT_SETTINGS.checkTimeout) / 1000);
  return { command, runs: options.repeat ?? TRIAGE_RUNS, seconds, label };
}

/** A triage only writes a report, so the tests need not pass, and only the Inspector can judge the report. */
function triageOptions({
  check,
  repeat,
  hiddenCheck,
  detectChecks,
  minBasis,
  measure,
  target,
  ...others
}: GoalOptions): GoalOptions {
  return { ...others, guard: [`test -s ${REPORT}`], paths: [REPORT], inspector: "always" };
}

function jobMinutes(maxTime: number, triage: Workflow["triage"]): number {
  const goalMinutes = Math.ceil(maxTime / 60_000) + SPARE_MINUTES;
  if (goalMinutes > MOST_MINUTES) {
    const most = formatDuration((MOST_MINUTES - SPARE_MINUTES) * 60_000);
    throw new UsageError(`--max-time is ${formatDuration(maxTime)}; a GitHub runner leaves a goal at most ${most}.`);
  }
  return Math.min(MOST_MINUTES, goalMinutes + (triage === null ? 0 : Math.ceil((triage.runs * triage.seconds) / 60)));
}

function parseRunners({ runners = "1", goals }: WorkflowRequest): number {
  const most = Math.floor(MOST_JOBS / Math.max(1, goals.length));
  if (/^[1-9]\d*$/.test(runners) && Number(runners) <= most) return Number(runners);
  throw new UsageError(`--runners is "${oneLine(runners, 60)}"; expected a whole number from 1 to ${most}.`);
}

export function parseName(name: string): string {
  if (/^[a-z\d][\w-]{0,59}$/i.test(name)) return name;
  throw new UsageError(`--name is "${oneLine(name, 60)}"; expected letters, digits and hyphens, as it names the file.`);
}

/** Each value is joined to its flag, so that none is taken for a flag. Empty lists and the secret URL are left out. */
export function flagsOf(options: GoalOptions): string[] {
  const given = flagValues({ ...options, notifyUrl: undefined }).filter(([{ key }]) => String(options[key]) !== "");
  return given.map(([{ flag }, text]) => `${flag}=${text}`);
}
