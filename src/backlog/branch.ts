// All that a backlog writes to the person's repo: objects, its own branch and side branches.
import { GoalError, UsageError } from "../goal/errors";
import { oneLine } from "../goal/text";
import { Repo } from "../workspace/repo";
import { findRepository } from "../workspace/snapshots/repository";

export class Branch {
  readonly #ref: string;

  constructor(
    readonly repo: Repo,
    readonly name: string,
  ) {
    this.#ref = `refs/heads/${name}`;
  }

  /** Rejects with a `UsageError` unless commits could be made on such a branch. */
  static async open(root: string, name: string, env: NodeJS.ProcessEnv): Promise<Branch> {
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
  async find(): Promise<string | undefined> {
    const { ok, stdout } = await this.repo.try(["rev-parse", "--verify", "--quiet", this.#ref]);
    return ok ? stdout.toString().trim() : undefined;
  }

  async tip(): Promise<string> {
    const tip = await this.find();
    if (tip === undefined) throw new GoalError(`The branch ${this.name} is gone. Run the backlog again.`);
    return tip;
  }

  async contains(commit: string, tip: string = this.#ref): Promise<boolean> {
    return (await this.repo.try(["merge-base", "--is-ancestor", commit, tip])).ok;
  }

  async isCheckedOut(): Promise<boolean> {
    return (await this.repo.line(["worktree", "list", "--porcelain"])).split("\n").includes(`branch ${this.#ref}`);
  }

  /** To move a branch that is checked out would change what the person's `git status` shows. */
  async requireFree(): Promise<void> {
    if (await this.isCheckedOut())
      throw new UsageError(
        `${this.name} is checked out, so nothing can land on it. Use \`git switch --detach\` or another branch there, then run the backlog again; finished work is kept, and lands then.`,
      );
  }

  /** Moves the branch, or makes it if `from` is undefined. Fails if it is not at `from`. */
  async move(from: string | undefined, to: string): Promise<void> {
    await this.requireFree();
    await this.repo.git(["update-ref", "-m", "goal-shell backlog", this.#ref, to, from ?? ""]);
  }

  /** Deletes the branch, unless the person is on it or has added to it. */
  async deleteIfAt(commit: string): Promise<void> {
    if (!(await this.isCheckedOut())) await this.repo.try(["update-ref", "-d", this.#ref, commit]);
  }

  commit(tree: string, parent: string, message: string): Promise<string> {
    return this.repo.line(["commit-tree", "--no-gpg-sign", tree, "-p", parent], { input: message });
  }
}
