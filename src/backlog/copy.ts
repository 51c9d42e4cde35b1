import { mkdir } from "node:fs/promises";
import { GoalError } from "../goal/errors";
import { oneLine } from "../goal/text";
import { namesIn } from "../store/files";
import { packagesOf } from "../workspace/copies/copier";
import { Copy } from "../workspace/copies/copy";
import { removeCopy } from "../workspace/copies/pool";
import { fields, gitEnvironment, tryGit } from "../workspace/git";
import type { Repo } from "../workspace/repo";

/** A copy of one commit of the person's repo, in which an item's work is done or merged. */
export class ItemCopy extends Copy {
  constructor(
    readonly repo: Repo,
    folder: string,
  ) {
    super(folder, repo.place);
  }

  /** Applies a commit's change to the files. Resolves with those that now hold conflict markers. */
  async merge(commit: string): Promise<string[]> {
    const { ok, stderr } = await this.#git(["-c", "rerere.enabled=false", "cherry-pick", "--no-commit", commit]);
    const conflicts = fields((await this.#git(["diff", "--name-only", "--diff-filter=U", "-z"])).stdout);
    if (!ok && conflicts.length === 0) throw new GoalError(`git could not merge the work: ${oneLine(stderr, 300)}`);
    // The agent should find plain edited files, with no merge under way.
    if (!ok) await this.#git(["reset", "--quiet"]);
    return conflicts;
  }

  /** Stores the files of a clean merge in the person's repo. */
  async mergedTree(): Promise<string> {
    const tree = (await this.#git(["write-tree"])).stdout.toString().trim();
    const pack = await this.#git(["pack-objects", "--revs", "--local", "--stdout", "--quiet"], `${tree}\n`);
    await this.repo.git(["unpack-objects", "-q"], { input: pack.stdout });
    return tree;
  }

  async hasPackages(): Promise<boolean> {
    return (await packagesOf(this, this.repo.env)).length > 0;
  }

  get isFilled(): boolean {
    return namesIn(this.root).length > 0;
  }

  /** The goal's root stays, as an empty folder, because git needs it to read the goal's snapshots. */
  async empty(): Promise<void> {
    await removeCopy(this.folder);
    await mkdir(this.root, { recursive: true });
  }

  #git(args: string[], input?: string): ReturnType<typeof tryGit> {
    return tryGit(args, { cwd: this.top, env: gitEnvironment(this.repo.env), input });
  }
}
