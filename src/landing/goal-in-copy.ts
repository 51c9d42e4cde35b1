import { mkdir } from "node:fs/promises";
import copyLacks from "../../config/prompts/copy-lacks.md?raw";
import copyRule from "../../config/prompts/in-copy.md?raw";
import type { Agent } from "../agent/port";
import type { Engine } from "../engine/engine";
import { type Opening, openGoal } from "../engine/open-goal";
import type { Goal } from "../goal/goal";
import type { GoalDraft } from "../goal/settings";
import { listSome, oneLine } from "../goal/text";
import { fill } from "../prompts/template";
import { ProjectFiles } from "../proof/project-files";
import { ownGoal } from "../runner/host/ownership";
import { stateHome } from "../store/home";
import type { Copy } from "../workspace/copies/copy";
import { coverOriginal } from "../workspace/copies/cover-original";
import { removeCopy } from "../workspace/copies/pool";
import { movedCommands } from "./copy-terms";
import { bringBackLeftOut } from "./left-out-files";

/** A goal whose agent works in a copy of the person's folder: a swarm's worker, or a backlog's item. */
export class GoalInCopy {
  constructor(
    readonly copy: Copy,
    private readonly personsAgent: Agent,
  ) {}

  /** The person's agent, with its environment leading to the copy. */
  get agent(): Agent {
    const { copy, personsAgent } = this;
    return personsAgent.forCopy(copy.move.from, copy.agentEnvironment(personsAgent.env));
  }

  /** Rewrites terms for the copy. Whoever takes the work out of it makes the commits. */
  terms(draft: GoalDraft): GoalDraft {
    return {
      ...draft,
      options: { ...draft.options, ...movedCommands(draft.options, this.copy.command), commit: false },
    };
  }

  /** Stores the goal, and resolves with its id. `draft` is as it would be for the person's folder. */
  async open(draft: GoalDraft, more: Pick<Opening, "parent" | "report">): Promise<string> {
    const { root, move, ignored, leftOut } = this.copy;
    const { env } = this.agent;
    await this.coverOriginal(draft);
    const lacks = leftOut.length > 0 ? [fill(copyLacks, { names: oneLine(listSome(leftOut), 300) })] : [];
    const constraints = [fill(copyRule, { copy: move.to, root: move.from }), ...lacks, ...(draft.constraints ?? [])];
    const opening = { draft: { ...this.terms(draft), constraints }, cwd: root, inCopy: true, ...more };
    const { id, dir } = openGoal(stateHome(env), { ...opening, by: "person" });
    await new ProjectFiles({ root, dir, env }).excludeForGood(ignored);
    return id;
  }

  /** Keeps the work out of the person's folder, if the copy's files name it. Throws where that cannot be done. */
  async coverOriginal({ options }: GoalDraft): Promise<void> {
    await coverOriginal(this.copy, this.personsAgent.env, options);
  }

  /** Owns the goal for the length of `work`, which also ends what a killed run left of it and counts what that spent. */
  async own<Result>(goalId: string, work: (engine: Engine) => Result | Promise<Result>): Promise<Result> {
    const { engine, release } = await ownGoal(goalId, this.agent);
    try {
      return await work(engine);
    } finally {
      release();
    }
  }

  /** Removes the copy. The goal's root stays, as an empty folder, because git needs it to read the goal's snapshots. */
  async empty(): Promise<void> {
    await removeCopy(this.copy.folder);
    await mkdir(this.copy.root, { recursive: true });
  }

  /**
   * Goes on from an earlier goal's work, which `putFiles` writes to the copy. That happens after the baseline, so that
   * the work has to be proved again. Resolves with false if no baseline could be taken, or `putFiles` did.
   */
  async takeUp(engine: Engine, earlier: Goal | undefined, putFiles: () => Promise<boolean>): Promise<boolean> {
    const { goal, evidence, workers, env } = engine;
    await evidence.prepare();
    if (goal.evidence.baseline === null || !(await putFiles())) return false;
    if (earlier !== undefined) await bringBackLeftOut(earlier, this.copy, env);
    await evidence.readFiles();
    if (earlier !== undefined) workers.continueFrom(earlier);
    return true;
  }
}
