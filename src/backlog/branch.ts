// All that a backlog writes to the person's repo: objects, its own branch and side branches.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { GoalError, UsageError } from "../goal/errors";
import { oneLine } from "../goal/text";
import { namesIn } from "../store/files";
import { requireRecentGit } from "../workspace/git";
import { Repo } from "../workspace/repo";
import { findRepository } from "../workspace/snapshots/repository";

const OUR_MOVE = "goal-shell backlog";
const REBASES = ["rebase-merge", "rebase-apply"];

export class Branch {
  readonly #ref: string;
  /** While the branch is checked out, new commits go here. Moving it would change what `git status` shows. */
  readonly #queue: string;

  constructor(
    readonly repo: Repo,
    readonly name: string,
  ) {
    this.#ref = `refs/heads/${name}`;
    this.#queue = `refs/goal-shell/queued/${name}`;
  }

  /** Rejects with a `UsageError` unless commits could be made on such a branch. */
  static async open(root: string, name: string, env: NodeJS.ProcessEnv): Promise<Branch> {
    await requireRecentGit({ cwd: root, env });
    const place = await findRepository(root, env);
    const repo = place && new Repo(place, env);
    if (repo === null || !(await repo.try(["rev-parse", "--verify", "--quiet", "HEAD"])).ok)
      throw new UsageError(
        `A backlog needs a git repo with a commit, and ${root} is in none. Commit your files first.`,
      );
    if (name.startsWith("-") || name === "HEAD" || !(await repo.try(["check-ref-format", `refs/heads/${name}`])).ok)
      throw new UsageError(`"${oneLine(name, 80)}" cannot name a git branch. Give another to --branch.`);
    await repo.requireIdentity("A backlog");
    return new Branch(repo, name);
  }

  /** Its latest commit, or undefined if there is no such branch. */
  find(): Promise<string | undefined> {
    return this.repo.resolve(this.#ref);
  }

  findQueued(): Promise<string | undefined> {
    return this.repo.resolve(this.#queue);
  }

  /** The commit that new work goes on, which may be one that waits. */
  async tip(): Promise<string> {
    const [tip, queued] = await Promise.all([this.find(), this.findQueued()]);
    if (tip === undefined) throw new GoalError(`The branch ${this.name} is gone. Run the backlog again.`);
    return queued ?? tip;
  }

  async contains(commit: string, tip?: string): Promise<boolean> {
    return this.repo.isAncestor(commit, tip ?? (await this.findQueued()) ?? this.#ref);
  }

  /** A branch that is being rebased in any worktree counts too, although HEAD is detached meanwhile. */
  async isCheckedOut(): Promise<boolean> {
    const { commonDir } = this.repo.place;
    const linked = namesIn(join(commonDir, "worktrees")).map((name) => join(commonDir, "worktrees", name));
    const files = [commonDir, ...linked].flatMap((dir) => REBASES.map((name) => join(dir, name, "head-name")));
    const rebased = await Promise.all(files.map((file) => readFile(file, "utf8").catch(() => "")));
    const places = (await this.repo.line(["worktree", "list", "--porcelain"])).split("\n");
    return rebased.some((ref) => ref.trim() === this.#ref) || places.includes(`branch ${this.#ref}`);
  }

  /** Moves the tip, or makes the branch if `from` is undefined. Resolves with whether the commit has to wait. */
  async move(from: string | undefined, to: string): Promise<boolean> {
    const waits = from !== undefined && (await this.isCheckedOut());
    if (waits) await this.repo.git(["update-ref", this.#queue, to]);
    else {
      const queued = await this.findQueued();
      const now = queued !== undefined && queued === from ? await this.find() : from;
      await this.repo.git(["update-ref", "-m", OUR_MOVE, this.#ref, to, now ?? ""]);
      if (queued !== undefined) await this.clearQueue();
    }
    return waits;
  }

  /** The reflog knows of a move that a killed run had no time to journal. */
  async wasLastMovedByUs(): Promise<boolean> {
    const last = ["log", "--walk-reflogs", "-1", "--no-show-signature", "--format=%gs", this.#ref, "--"];
    return (await this.repo.line(last)) === OUR_MOVE;
  }

  async clearQueue(): Promise<void> {
    await this.repo.git(["update-ref", "-d", this.#queue]);
  }

  /** Deletes the branch, unless the person is on it or has added to it. */
  async deleteIfAt(commit: string): Promise<void> {
    if (!(await this.isCheckedOut())) await this.repo.try(["update-ref", "-d", this.#ref, commit]);
  }
}
