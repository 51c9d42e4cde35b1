import { isWithin, type Look, type Span, type TimedStep, type Work } from "../goal/authorship";
import type { SnapshotId } from "../goal/evidence";
import type { Goal } from "../goal/goal";
import { START_TIME_SLACK_MS } from "../process/processes";
import type { Wrote } from "../proof/call-writes";
import type { ProjectFiles } from "../proof/project-files";

/** When the agent could write in this session. Null if its transcript cannot be read. */
export type ReadWorkSpans = (sessionId: string) => Promise<Work[] | null>;

/** Tells the person's changes from the goal's. Where nothing shows that a change is the person's, it is the goal's. */
export class Authors {
  readonly #goal: Goal;
  readonly #project: ProjectFiles;
  readonly #agentWork: ReadWorkSpans;

  constructor(goal: Goal, project: ProjectFiles, agentWork: ReadWorkSpans) {
    this.#goal = goal;
    this.#project = project;
    this.#agentWork = agentWork;
  }

  /**
   * The person's changes, oldest first, and those that count as the goal's only because one of its programs could have
   * made them. `now` is a snapshot of this moment, to include the changes since the goal stopped.
   */
  async changes(now?: SnapshotId): Promise<{ personSteps: TimedStep[]; unsure: { at: number; path: string }[] }> {
    const { rest, rests } = this.#goal.authorship;
    const latest = rest && now ? [{ from: rest.snapshot, to: now, since: rest.since, at: Date.now() }] : [];
    const resting = [...rests, ...latest];
    const atRest = resting.map(({ since, at }): Span => [since, at]);
    const { looks, ownWork } = this.#project.changeLog();
    const { watched, working } = await this.#readWork();
    const steps: TimedStep[] = resting.filter(({ from, to }) => from !== to);
    const unsure: { at: number; path: string }[] = [];
    for (const look of looks.filter(({ at }) => !isWithin(atRest, at))) {
      const { at, from, to } = look;
      const written = await this.#judge(look, watched, working, ownWork);
      const filesWith = (answer: Wrote): string[] => [...written.keys()].filter((path) => written.get(path) === answer);
      const files = filesWith("no");
      if (files.length > 0)
        steps.push({ at, from, to: await this.#project.withFilesOf(from, { snapshot: to, files }) });
      for (const path of filesWith("maybe")) unsure.push({ at, path });
    }
    return { personSteps: steps.sort((a, b) => a.at - b.at), unsure };
  }

  /** The files whose whole change between two snapshots is the person's, and so goes into no commit. */
  async personsOwnFiles(from: SnapshotId, to: SnapshotId): Promise<string[]> {
    if (this.#goal.inCopy) return [];
    const { personSteps } = await this.changes(to);
    const carried = await this.#project.carryEdits({ from: to, to: from }, personSteps);
    const shared = [...carried.whole, ...(await this.#project.changes(carried.to, to)).map(({ path }) => path)];
    return carried.kept.filter((path) => !shared.includes(path));
  }

  /** Whether the goal's work wrote each file that changed. */
  async #judge(look: Look, watched: Span[], agents: Work[], own: Work[]): Promise<Map<string, Wrote>> {
    const wrote = this.#project.writesUpTo(look.to);
    const written = new Map<string, Wrote>();
    for (const [path, time] of look.times.filter((each) => isWithin(watched, each[1]))) {
      const running = [...agents, ...own].filter(({ span }) => isWithin([span], time));
      // Nobody else works in a copy, and a restore or a landing writes only what it means to.
      if (running.some((work) => this.#goal.inCopy || (own.includes(work) && work.command === null))) continue;
      // With no look between two calls, the second can move the time of what the first did.
      const earlier = agents.filter(({ span: [start, end] }) => start >= look.since && end < time);
      const answers: Wrote[] = [];
      for (const work of running.length > 0 ? [...running, ...earlier] : []) answers.push(await wrote(work, path));
      written.set(path, (["yes", "maybe"] as const).find((answer) => answers.includes(answer)) ?? "no");
    }
    return written;
  }

  /** The branches then and now, if somebody other than the agent has checked out another since. */
  async branchSwitchSince(time: number): Promise<{ was: string; now: string } | undefined> {
    const looks = this.#project.changeLog().looks.filter(({ branch }) => branch !== null);
    let was = (looks.findLast(({ at }) => at <= time) ?? looks[0])?.branch;
    const now = looks.at(-1)?.branch;
    if (!was || !now || was === now) return undefined;
    const { working } = await this.#readWork();
    const switching = working.filter(({ command, writes }) => command !== null || !writes).map(({ span }) => span);
    for (const { at, branch, switchedAt } of looks)
      if (at > time && branch && isWithin(switching, switchedAt)) was = branch;
    return was === now ? undefined : { was, now };
  }

  /** The returned test says whether a process that started at some time can be the agent's doing, for this goal. */
  startTimeTest(): (time: number) => Promise<boolean> {
    let read: Promise<{ watched: Span[]; working: Work[] }> | undefined;
    return async (time) => {
      if (time < this.#goal.times.createdAt) return false;
      read ??= this.#readWork();
      const { watched, working } = await read;
      const widened = working.map(
        ({ span: [start, end] }): Span => [start - START_TIME_SLACK_MS, end + START_TIME_SLACK_MS],
      );
      return !isWithin(watched, time) || isWithin(widened, time);
    };
  }

  /** `watched` is when it is known what the agent did, and `working` is when it could write. */
  async #readWork(): Promise<{ watched: Span[]; working: Work[] }> {
    const { periods } = this.#goal.authorship;
    const sessions = new Map<string | null, Work[] | null>();
    for (const { sessionId } of periods)
      if (sessionId !== null && !sessions.has(sessionId)) sessions.set(sessionId, await this.#agentWork(sessionId));
    const watched = periods.flatMap(({ since, sessionId, byWorkers }, at): Span[] =>
      byWorkers || sessions.get(sessionId) ? [[since, periods[at + 1]?.since ?? Infinity]] : [],
    );
    const working = [...sessions].flatMap(([id, spans]) => {
      // What a session was running when the goal left it is not seen to end.
      const left = periods[periods.findLastIndex(({ sessionId }) => sessionId === id) + 1]?.since ?? Infinity;
      return (spans ?? []).map((work): Work => ({ ...work, span: [work.span[0], Math.min(work.span[1], left)] }));
    });
    return { watched, working };
  }
}
