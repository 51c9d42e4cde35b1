import type { CheckRun, Files, Inspection, Integrity, Obstacle, PersonEdit, SnapshotId } from "./evidence";
import type { HiddenResult } from "./experiments";
import type { HistoryEntry } from "./view";

/** All are epoch milliseconds. */
export interface Times {
  createdAt: number;
  updatedAt: number;
  startedAt: number;
  stoppedAt: number;
  closedAt: number | null;
  checkpointAt: number | null;
  /** When the checks began to run for the latest claim. A file written since is their output. */
  checkedAt: number;
}

/** One round of the measure after the baseline: a number for each run, or null where it gave none. */
export interface Reading {
  at: number;
  pass: number;
  snapshot: SnapshotId;
  values: (number | null)[];
  /** The checks lack integrity on these files, so the number cannot be the best. */
  doubted?: true;
}

export interface GatheredEvidence {
  /** `steady` is false if the files changed while the baseline was being taken. `late` names the checks added since. */
  baseline: { snapshot: SnapshotId; steady: boolean; runs: CheckRun[]; late: string[] } | null;
  files: Files | null;
  snapshotError: string | null;
  /** Each command's latest run, and how many green runs in a row lead up to it on that snapshot. */
  lastRuns: Map<string, { run: CheckRun; streak: number }>;
  /** For each command and snapshot: the latest red run, and whether any run was green. */
  tallies: Map<string, { red: CheckRun | null; green: boolean }>;
  readings: Reading[];
  integrity: Integrity | null;
  obstacle: Obstacle | null;
  hidden: HiddenResult | null;
  /** The claims at which a hidden check failed, since the person last resumed the goal from review. */
  hiddenFailures: number;
  inspections: Map<SnapshotId, Inspection>;
  /** The latest verdict that found fault. It outlasts a change of terms, for the next Inspector to read. */
  lastFault: Inspection | null;
  /** Each moves the baseline for its files. `accepted` marks changed tests that the person kept in a review. */
  personEdits: (PersonEdit & { accepted?: true })[];
  /**
   * The files and the transcript's length when the agent went idle on a stopped goal. Later edits are the person's.
   * With no length, they are so whatever the transcript holds.
   */
  idleSince: { snapshot: SnapshotId; offset: number | null } | null;
}

/** The passes so far, and whether they are getting anywhere. */
export interface Progress {
  passes: number;
  /** It is `refused` when a refused claim ended the last pass, so that the agent's next step begins another. */
  passState: "none" | "open" | "refused";
  pass: HistoryEntry | null;
  /** A stop cut that pass off, and the files that it left have not been read yet. */
  passCutOff: boolean;
  seenSnapshots: Set<SnapshotId>;
  filesRead: Set<string>;
  readThisPass: boolean;
  sleptThisPassMs: number;
  /** Whether the agent was seen to look at the project. */
  looked: boolean;
  /** Whether there is a transcript in which that could have been seen. */
  watched: boolean;
  idlePasses: number;
  /** Passes in a row that edited files and closed no gap. */
  fruitlessPasses: number;
  fewestGaps: number;
  walls: number;
  lastWall: string | null;
}

export interface Calls {
  /** Calls since the last checkpoint. */
  drift: number;
  /** How often each call has given the same result since the files last changed. */
  repeats: Map<string, number>;
  failedCalls: number;
  /** Calls in a row that brought neither new files nor the first reading of a file. */
  idleCalls: number;
  snapshots: Set<SnapshotId>;
}

export interface Spend {
  activeMs: number;
  credits: number;
  tokens: number;
  /** Whether any model call reported credits. Some providers report none. */
  creditsSeen: boolean;
  spentKeys: Set<string>;
}

/** What the agent has been told, and what its next prompt must say. */
export interface Prompting {
  told: Set<string>;
  blockQuestioned: boolean;
  /** The person's note, until it has gone to the agent. */
  feedback: string | null;
  /** The goal was resumed after a block, and the agent has not been told yet. */
  unblocked: boolean;
  /** The agent may have lost the goal's text, through compaction or a new session. */
  needsRestating: boolean;
  /** How many of the steering entries it has been told of. */
  heard: number;
  /** When a new aim was added to a tool's result, until the model has answered that result. */
  unreadSince: number | null;
  /** The person has typed to the agent in this turn. */
  personSpoke: boolean;
}

export function noEvidence(): GatheredEvidence {
  return {
    baseline: null,
    files: null,
    snapshotError: null,
    lastRuns: new Map(),
    tallies: new Map(),
    readings: [],
    integrity: null,
    obstacle: null,
    hidden: null,
    hiddenFailures: 0,
    inspections: new Map(),
    lastFault: null,
    personEdits: [],
    idleSince: null,
  };
}

export function noProgress(): Progress {
  return {
    passes: 0,
    passState: "none",
    pass: null,
    passCutOff: false,
    seenSnapshots: new Set(),
    filesRead: new Set(),
    readThisPass: false,
    sleptThisPassMs: 0,
    looked: false,
    watched: false,
    idlePasses: 0,
    fruitlessPasses: 0,
    fewestGaps: Number.POSITIVE_INFINITY,
    walls: 0,
    lastWall: null,
  };
}
