import { type Authorship, noAuthorship } from "./authorship";
import type { Cause } from "./causes";
import type { EventOf } from "./events";
import type { SnapshotId } from "./evidence";
import type { Frozen } from "./frozen";
import {
  type Calls,
  type GatheredEvidence,
  noEvidence,
  noProgress,
  type Progress,
  type Prompting,
  type Spend,
  type Times,
} from "./goal-parts";
import { type GoingBack, nothingToGoBackTo } from "./going-back";
import {
  type Actor,
  type AuditLine,
  type Basis,
  NOTE_LISTS,
  type Notes,
  type Outcome,
  type QueueItem,
  type Requirement,
  type Status,
} from "./records";
import type { Settings } from "./settings";
import type { SteeringEntry } from "./steering-entry";
import { noStory, type Story } from "./story";
import type { HistoryEntry } from "./view";

export interface Claim {
  summary: string;
  snapshot: SnapshotId | null;
  changedTests: string[];
}

export interface GoalState {
  id: string;
  objective: string;
  openedObjective: string;
  cwd: string;
  sessionId: string | null;
  /** The goal that this one works for, if it belongs to a swarm's worker. */
  parent: string | null;
  /** Oldest first, the complete goals that this one is a follow-up of, with the files that each ended on. */
  follows: { id: string; snapshot: SnapshotId | null }[];
  inCopy: boolean;
  /** Whether workers do the work, each in a copy of the folder. */
  delegated: boolean;
  openedBy: Actor;
  settings: Settings;

  status: Status;
  outcome: Outcome | null;
  /** Why it last stopped, as a code and as a sentence. Decisions use the code. */
  cause: Cause | null;
  reason: string;
  /** The check that it last stopped over, if that could not be set up. */
  faultyCheck: string | null;
  completion: { basis: Basis; snapshot: SnapshotId | null; audit: AuditLine[] } | null;

  requirements: Requirement[];
  items: Map<string, QueueItem>;
  notes: Notes;
  /** Those of the notes that the person gave. */
  briefing: Notes;
  history: HistoryEntry[];
  /** All that the person has said and done since opening the goal, oldest first. */
  steering: SteeringEntry[];
  claim: Claim | null;
  story: Story;

  times: Times;
  evidence: GatheredEvidence;
  progress: Progress;
  calls: Calls;
  spend: Spend;
  prompting: Prompting;
  goingBack: GoingBack;
  authorship: Authorship;
}

type Groups = "evidence" | "progress" | "calls" | "spend" | "prompting" | "goingBack";

/** A goal as all but the fold have it: for reading. */
export type Goal = Frozen<Omit<GoalState, Groups>> & { readonly [Group in Groups]: Frozen<GoalState[Group]> };

export function newGoal(opened: EventOf<"opened">): GoalState {
  const { id, objective, cwd, sessionId, parent, by, settings, status, at } = opened;
  return {
    id,
    objective,
    openedObjective: objective,
    cwd,
    sessionId,
    parent,
    follows: [],
    inCopy: opened.inCopy ?? false,
    delegated: false,
    openedBy: by,
    settings,
    status,
    outcome: null,
    cause: null,
    reason: "",
    faultyCheck: null,
    completion: null,
    requirements: [],
    items: new Map(),
    notes: noNotes(),
    briefing: noNotes(),
    history: [],
    steering: [],
    claim: null,
    story: noStory(),
    times: {
      createdAt: at,
      updatedAt: at,
      startedAt: at,
      stoppedAt: 0,
      closedAt: null,
      checkpointAt: null,
      checkedAt: 0,
    },
    evidence: noEvidence(),
    goingBack: nothingToGoBackTo(),
    authorship: noAuthorship(),
    progress: noProgress(),
    calls: { drift: 0, repeats: new Map(), failedCalls: 0, idleCalls: 0, snapshots: new Set() },
    spend: { activeMs: 0, credits: 0, tokens: 0, creditsSeen: false, spentKeys: new Set() },
    prompting: {
      told: new Set(),
      blockQuestioned: false,
      feedback: null,
      unblocked: false,
      needsRestating: true,
      heard: 0,
      unreadSince: null,
      personSpoke: false,
    },
  };
}

export function openItems(goal: Goal, kind?: QueueItem["kind"]): QueueItem[] {
  return [...goal.items.values()].filter((item) => item.state === "open" && (kind === undefined || item.kind === kind));
}

export function currentSnapshot(goal: Goal): SnapshotId | null {
  return goal.evidence.files?.snapshot ?? null;
}

export function tallyKey(command: string, snapshot: SnapshotId): string {
  return `${snapshot} ${command}`;
}

function noNotes(): Notes {
  return Object.fromEntries(NOTE_LISTS.map((list) => [list, [] as string[]])) as Notes;
}
