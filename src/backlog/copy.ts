import { existsSync } from "node:fs";
import { copyFile, lstat, mkdir, realpath, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { GoalError } from "../goal/errors";
import { oneLine } from "../goal/text";
import { namesIn } from "../store/files";
import { fields, gitEnvironment, tryGit } from "../workspace/git";
import type { Repo } from "../workspace/repo";
import { copyIgnored, type Move } from "../workspace/scratch/copy-files";
import { cloneRepository } from "../workspace/scratch/own-repository";

const PACKAGE_FOLDER = /^(node_modules|\.?venv|vendor)$/;

/** A checkout of one commit of the person's repo, with a git repo of its own that borrows their objects. */
export class Copy {
  /** It is named like the project, since some tools take a package's name from its folder. */
  readonly top: string;
  /** Leads from the backlog's root to the same folder in the copy. */
  readonly move: Move;
  /** A place for logs and snapshots that go when the copy goes. */
  readonly scratch: string;

  constructor(
    readonly repo: Repo,
    readonly folder: string,
  ) {
    const { top, prefix } = repo.place;
    this.top = join(folder, basename(top) || "project");
    this.scratch = `${this.top}.scratch`;
    this.move = { from: join(top, prefix.slice(0, -1)), to: join(this.top, prefix.slice(0, -1)) };
  }

  /** Replaces whatever is there. Ignored files, such as installed packages, come from the first source that has them. */
  async make(commit: string, sources: readonly string[], stateFolder: string): Promise<void> {
    await this.remove();
    await checkOut(this.repo, { from: this.repo.place.top, to: this.top }, commit);
    await mkdir(this.move.to, { recursive: true });
    await mkdir(join(this.top, ".git", "info"), { recursive: true });
    const exclude = join(this.repo.place.commonDir, "info", "exclude");
    if (existsSync(exclude)) await copyFile(exclude, join(this.top, ".git", "info", "exclude"));
    for (const source of [...sources, this.repo.place.top].filter(existsSync))
      await this.#bringIgnored(source, stateFolder);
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

  async hasOwnPackages(): Promise<boolean> {
    return (await this.#ignoredIn(this.top)).some((path) => PACKAGE_FOLDER.test(basename(path)));
  }

  get isFilled(): boolean {
    return namesIn(this.move.to).length > 0;
  }

  /** The goal's root stays, as an empty folder, because git needs it to read the goal's snapshots. */
  async empty(): Promise<void> {
    await this.remove();
    await mkdir(this.move.to, { recursive: true });
  }

  remove(): Promise<void> {
    return rm(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  async #bringIgnored(source: string, stateFolder: string): Promise<void> {
    const move = { from: source, to: await realpath(this.top) };
    for (const path of await this.#ignoredIn(source)) {
      // Packages from several sources add up.
      const isTaken = basename(path) !== "node_modules" && (await lstat(join(move.to, path)).catch(() => null));
      if (!isTaken) await copyIgnored(move, path, stateFolder);
    }
  }

  async #ignoredIn(folder: string): Promise<string[]> {
    const list = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
    const { stdout } = await tryGit(list, { cwd: folder, env: gitEnvironment(this.repo.env) });
    return fields(stdout).map((name) => name.replace(/\/$/, ""));
  }

  #git(args: string[], input?: string): ReturnType<typeof tryGit> {
    return tryGit(args, { cwd: this.top, env: gitEnvironment(this.repo.env), input });
  }
}

async function checkOut(repo: Repo, { from, to }: Move, commit: string): Promise<void> {
  await mkdir(to, { recursive: true, mode: 0o700 });
  if (!(await cloneRepository({ from, to }, repo.env)))
    throw new GoalError(`git could not clone ${from} into ${dirname(to)}. Check that there is room for a copy.`);
  // A clone of a shallow repo borrows nothing by itself.
  const objects = await repo.line(["rev-parse", "--path-format=absolute", "--git-path", "objects"], { cwd: from });
  await writeFile(join(to, ".git", "objects", "info", "alternates"), `${objects}\n`);
  await repo.git(["update-ref", "--no-deref", "HEAD", commit], { cwd: to });
  // The files are written by the person's repo, so that its filters and line ends apply.
  const throughTheirs = { cwd: from, env: { GIT_WORK_TREE: to, GIT_INDEX_FILE: join(to, ".git", "index") } };
  await repo.git(["-c", "core.splitIndex=false", "read-tree", "--no-sparse-checkout", commit], throughTheirs);
  await repo.git(["-c", "core.splitIndex=false", "checkout-index", "--all", "--force", "--index"], throughTheirs);
  if (!existsSync(join(to, ".gitmodules"))) return;
  for (const [path, entry] of await repo.staged({ cwd: to })) {
    const inner = { from: join(from, path), to: join(to, path) };
    if (entry?.mode === "160000" && existsSync(join(inner.from, ".git"))) await checkOut(repo, inner, entry.blob);
  }
}
