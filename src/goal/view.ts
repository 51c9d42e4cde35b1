import type { Todo } from "./activity";
import type { Cause } from "./causes";
import type { CheckRun, FileChange, Inspection, SnapshotId, TestCounts } from "./evidence";
import type { Experiments, HiddenResult, RunningExperiment, TestChanges } from "./experiments";
import type { Lines } from "./lines";
import type { AuditLine, Basis, Notes, Outcome, QueueItem, Requirement, Resolution, Status } from "./records";
import type { Settings } from "./settings";
import type { SteeringEntry } from "./steering-entry";
import type { Story } from "./story";
import type { TestResult } from "./test-result";

export type CheckState = "unrun" | "running" | "pass" | "fail" | "flaky" | "timeout" | "stale";
export type BaselineResult = "pass" | "fail" | "flaky" | "unknown";

export interface CheckView {
  id: string;
  command: string;
  role: "check" | "guard";
  baseline: BaselineResult;
  baselineCounts: TestCounts | null;
  baselineFailing: TestResult[];
  state: CheckState;
  counts: TestCounts | null;
  /** Only the measure has this: the number of its latest run, or null if that gave none. */
  measured?: number | null;
  failing: TestResult[];
  /** How many of them `--allow-failing` excuses, in a check that passes for that reason. */
  excused: number;
  /** Whether its runner gives results by test; null until it has run. */
  byTest: boolean | null;
  /** Green runs in a row on the current snapshot. */
  streak: number;
  excerpt: string;
  log: string | null;
}

/** A number is null while it is unknown. `target` is worked out from the baseline if it was given in percent. */
export interface MeasureView {
  baseline: number | null;
  best: number | null;
  latest: number | null;
  target: number | null;
  comparison: "<=" | "<" | ">=" | ">";
  byPass: { pass: number; value: number | null }[];
}

/** A check or guard that the person took out of the goal. `result` is that of its last run. */
export interface DroppedCheck {
  command: string;
  result: CheckRun["result"] | null;
  counts: TestCounts | null;
}

export interface HiddenCheckView {
  id: string;
  state: HiddenResult["checks"][number]["state"] | "unrun";
}

/** A pass or a checkpoint. Its diff runs from `from` to `to`. */
export interface HistoryEntry {
  kind: "pass" | "checkpoint" | "incident";
  at: string;
  /** The pass that it is, or that it fell in. */
  pass: number;
  note: string;
  credits: number;
  tokens: number;
  from: SnapshotId | null;
  to: SnapshotId | null;
  /** The pass ended with a claim that was refused. */
  sentBack?: true;
}

/** One try at a goal, in a session of its own. `model` is null for Copilot's own choice. */
export interface AttemptView {
  attempt: number;
  model: string | null;
  passes: number;
  credits: number;
  tokens: number;
}

export interface WorkerView {
  name: string;
  state: "starting" | "working" | "won" | "lost" | "stopped" | "failed";
  passes: number;
  credits: number;
  detail: string;
  /** It has made no move for so long that, on its own, it would have called the person. */
  stuck?: true;
}

/** After this long without a move, an active goal says what it waits for. */
export const LONG_WAIT_MS = 60_000;

/** What only a running engine knows. */
export interface Live {
  /** What the loop is held up by; `until` (epoch ms) makes it a countdown. */
  waiting: { text: string; until: number | null; needsPerson: boolean; outage?: true } | null;
  /** What the goal waits for, once it has made no move for a minute. `call` is what the person was called with. */
  longWait: { text: string; needsPerson: boolean; call: string | null } | null;
  running: string | null;
  /** The run in a scratch copy, or of the hidden checks, that is going on now. */
  experiment: RunningExperiment | null;
  inspecting: string | null;
  warnings: string[];
  todos: Todo[];
  workers: WorkerView[];
}

/** A goal as the panes, `--json` and the receipt show it. Times are ISO strings; durations are milliseconds. */
export interface GoalView extends Notes, Live {
  id: string;
  objective: string;
  openedObjective: string;
  cwd: string;
  sessionId: string | null;
  /** The id of the complete goal that this one is a follow-up of. */
  follows: string | null;
  status: Status;
  /** How the goal last stopped; null while it is a draft or active. */
  outcome: Outcome | null;
  cause: Cause | null;
  reason: string;
  basis: Basis | null;
  createdAt: string;
  updatedAt: string;
  closedAt: string | null;
  /** `hiddenCheck` holds the ids of the hidden checks, never their commands. */
  settings: Settings;

  passes: number;
  activeMs: number;
  credits: number;
  tokens: number;
  /** False once model calls were seen and none carried credits: the cap cannot work. */
  creditsReported: boolean;
  /** Tool calls since the last checkpoint. */
  drift: number;
  checkpointAt: string | null;
  idlePasses: number;
  walls: number;

  requirements: string[];
  remaining: string[];
  discoveredIssues: string[];
  blockers: string[];
  issueResolutions: (Resolution & { covers: string[] })[];
  criteria: Requirement[];
  queue: QueueItem[];

  summary: string | null;
  checks: CheckView[];
  measure: MeasureView | null;
  hiddenChecks: HiddenCheckView[];
  droppedChecks: DroppedCheck[];
  changedFiles: { count: number; first: FileChange[] };
  story: Story;
  /** Null where no runner gave results by test. */
  tests: TestChanges | null;
  /** Which changed lines of logic ran. Null until a claim has measured that, and where it could not. */
  lines: Lines | null;
  /** What the experiments showed about today's files; null until they have run. */
  experiments: Pick<Experiments, "causes" | "newTests" | "writtenToTest" | "whyUnmeasured"> | null;
  audit: AuditLine[];
  inspection: Inspection | null;
  overrides: string[];
  personEdits: string[];
  baseline: SnapshotId | null;
  snapshot: SnapshotId | null;
  reviewedSnapshot: SnapshotId | null;
  history: HistoryEntry[];
  attempts: AttemptView[];
  /** An earlier pass whose files were better than those that the goal stopped on. 0 is the baseline. */
  betterPass: number | null;
  /** All that the person has said and done since opening the goal, oldest first. */
  steering: SteeringEntry[];
  /** The status, in the five words that copilot-goal-system has. */
  completionStatus: "draft" | "active" | "blocked" | "complete" | "cancelled";
}

export const NOT_LIVE: Readonly<Live> = {
  waiting: null,
  longWait: null,
  running: null,
  experiment: null,
  inspecting: null,
  warnings: [],
  todos: [],
  workers: [],
};

/** The one wait to show. A countdown says more than a long wait does, unless that needs the person. */
export function shownWait({ waiting, longWait }: Live): Live["waiting"] {
  if (longWait === null || (waiting?.until != null && !longWait.needsPerson)) return waiting;
  return { text: longWait.text, until: null, needsPerson: longWait.needsPerson };
}
