import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { GoalError, UsageError } from "../goal/errors";
import type { FileChange } from "../goal/evidence";
import { oneLine } from "../goal/text";
import { filterOptions, LIST_FILTERS } from "./filters";
import { fields, type GitOptions, type GitResult, KINDS, nulTerminated, requireRecentGit, tryGit } from "./git";
import { findRepository, type Repository } from "./snapshots/repository";
import type { Entry } from "./snapshots/trees";

/** The keys are paths from the top of the repo. A missing file has no entry, or an undefined one. */
export type Entries = Map<string, Entry | undefined>;

/** The files that git has been told to overlook, often for local secrets, under the option that tells it so. */
export type Overlooked = Readonly<Record<"--skip-worktree" | "--assume-unchanged", string[]>>;

type CallOptions = Partial<GitOptions>;

// These variables point git at another repo, as they do inside a hook. Those for identity and config are kept.
const OTHER_REPO_VARIABLES =
  /^GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|PREFIX|NAMESPACE|(ALTERNATE_)?OBJECT_DIRECTOR(Y|IES))$/;
const LOCK_TRIES = 10;
const LOCK_WAIT_MS = 200;
const UNDER_WAY = {
  MERGE_HEAD: "merge",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
  BISECT_LOG: "bisection",
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
};

/** This is the person's own repo, which only the trail, the backlog and `goalctl commit` write to. */
export class Repo {
  readonly env: NodeJS.ProcessEnv;
  #filters: string[] | undefined;

  constructor(
    readonly place: Repository,
    env: NodeJS.ProcessEnv,
  ) {
    const kept = Object.entries(env).filter(([name]) => !OTHER_REPO_VARIABLES.test(name));
    this.env = { ...Object.fromEntries(kept), GIT_TERMINAL_PROMPT: "0" };
  }

  /** Rejects with a `UsageError` unless a commit could be made in `root` now. */
  static async open(root: string, env: NodeJS.ProcessEnv, neededBy: string = "--commit"): Promise<Repo> {
    await requireRecentGit({ cwd: root, env });
    const place = await findRepository(root, env);
    if (place === null) {
      throw new UsageError(
        `${neededBy} needs a git repo, and ${root} is in none, or is ignored by it. Run \`git init\` and make a first commit${neededBy === "--commit" ? ", or leave --commit out" : ""}.`,
      );
    }
    const repo = new Repo(place, env);
    if (!(await repo.try(["rev-parse", "--verify", "--quiet", "HEAD"])).ok) {
      throw new UsageError(`${neededBy} needs a commit to start from, and this branch has none. Make a first commit.`);
    }
    await repo.requireIdentity(neededBy);
    const operation = repo.operationUnderWay();
    if (operation !== undefined)
      throw new UsageError(`${neededBy} cannot commit during a ${operation}. Finish or abort it.`);
    return repo;
  }

  operationUnderWay(): string | undefined {
    return Object.entries(UNDER_WAY).find(([name]) => existsSync(join(this.place.gitDir, name)))?.[1];
  }

  async requireIdentity(neededBy: string): Promise<void> {
    for (const role of ["GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"]) {
      if ((await this.try(["var", role])).ok) continue;
      throw new UsageError(
        `${neededBy} needs a git identity. Set one with \`git config user.name NAME\` and \`git config user.email ADDRESS\`.`,
      );
    }
  }

  async try(args: readonly string[], { cwd = this.place.top, env, input }: CallOptions = {}): Promise<GitResult> {
    const isElsewhere = env?.GIT_WORK_TREE !== undefined;
    if (isElsewhere) this.#filters ??= filterOptions(this.place.top, fields((await this.try(LIST_FILTERS)).stdout));
    return tryGit([...((isElsewhere && this.#filters) || []), ...args], {
      cwd,
      env: { ...this.env, GIT_OPTIONAL_LOCKS: "0", ...env },
      input,
    });
  }

  async git(args: readonly string[], options: CallOptions = {}): Promise<Buffer> {
    const { ok, stdout, stderr } = await this.try(args, options);
    if (!ok) throw new GoalError(`git ${args[0]} said "${oneLine(stderr, 300)}".`);
    return stdout;
  }

  async line(args: readonly string[], options: CallOptions = {}): Promise<string> {
    return (await this.git(args, options)).toString().trim();
  }

  head(): Promise<string> {
    return this.line(["rev-parse", "HEAD"]);
  }

  /** Returns `HEAD` when no branch is checked out. */
  branch(): Promise<string> {
    return this.line(["rev-parse", "--symbolic-full-name", "HEAD"]);
  }

  /** The commit or tree that a name stands for, if there is one. */
  async resolve(name: string): Promise<string | undefined> {
    const { ok, stdout } = await this.try(["rev-parse", "--verify", "--quiet", name]);
    return ok ? stdout.toString().trim() : undefined;
  }

  async isAncestor(commit: string, of: string): Promise<boolean> {
    return (await this.try(["merge-base", "--is-ancestor", commit, of])).ok;
  }

  async changes(from: string, to: string): Promise<FileChange[]> {
    const output = fields(await this.git(["diff-tree", "-r", "-z", "--no-renames", "--name-status", from, to]));
    return output.flatMap((path, at) =>
      at % 2 === 0 ? [] : { path, change: KINDS[output[at - 1] ?? ""] ?? "modified" },
    );
  }

  /** The variables under which git uses this repo's objects, filters and line ends on another folder and index. */
  elsewhere(workTree: string, index: string): NodeJS.ProcessEnv {
    const off = ["core.splitIndex", "core.sparseCheckout", "submodule.recurse"].map((key) => `'${key}=false'`);
    const GIT_CONFIG_PARAMETERS = [this.env.GIT_CONFIG_PARAMETERS ?? [], ...off].flat().join(" ");
    return { GIT_DIR: this.place.gitDir, GIT_WORK_TREE: workTree, GIT_INDEX_FILE: index, GIT_CONFIG_PARAMETERS };
  }

  async committed(commit: string): Promise<Entries> {
    return entriesOf(await this.git(["ls-tree", "-r", "-z", commit]), 2);
  }

  /** Reads the person's index, unless `options` name another. */
  async staged(options: CallOptions = {}): Promise<Entries> {
    return entriesOf(await this.git(["ls-files", "--stage", "-z"], options), 1);
  }

  async stagedPaths(): Promise<string[]> {
    return fields(await this.git(["diff-index", "--cached", "--name-only", "-z", "HEAD", "--"]));
  }

  /** Changes the entries all at once, or none. `head` gives the length of this repo's object names. */
  async stage(entries: Entries, head: string, options: CallOptions = {}): Promise<void> {
    const absent = { mode: "0", blob: "0".repeat(head.length) };
    // Removals go first, since a file may be taking a folder's place.
    const ordered = [...entries].sort(([, a], [, b]) => Number(a !== undefined) - Number(b !== undefined));
    const input = nulTerminated(ordered.map(([path, { mode, blob } = absent]) => `${mode} ${blob}\t${path}`));
    await this.git(["update-index", "--replace", "-z", "--index-info"], { ...options, input });
  }

  async overlooked(): Promise<Overlooked> {
    const lines = fields(await this.git(["ls-files", "-v", "-z"]));
    const tagged = (tag: RegExp): string[] => lines.flatMap((line) => (tag.test(line) ? line.slice(2) : []));
    return { "--skip-worktree": tagged(/^s/i), "--assume-unchanged": tagged(/^[a-z]/) };
  }

  /** Changes entries of the person's own index. Git would forget that it was to overlook those files. */
  async updateIndex(entries: Entries, head: string, overlooked?: Overlooked): Promise<void> {
    const marks = Object.entries(overlooked ?? (await this.overlooked()));
    await this.whenIndexIsFree(async () => {
      await this.stage(entries, head);
      for (const [option, paths] of marks) {
        const input = nulTerminated(paths.filter((path) => entries.get(path) !== undefined));
        if (input.length > 0) await this.git(["update-index", option, "-z", "--stdin"], { input });
      }
    });
    await this.try(["update-index", "-q", "--refresh"]);
  }

  /** The person's editor may have locked their index for a moment. */
  async whenIndexIsFree(write: () => Promise<unknown>): Promise<void> {
    for (let tries = 1; ; tries++) {
      try {
        await write();
        return;
      } catch (error) {
        if (tries === LOCK_TRIES) throw error;
        await sleep(LOCK_WAIT_MS);
      }
    }
  }
}

export function isSame(a: Entry | undefined, b: Entry | undefined): boolean {
  return a?.blob === b?.blob && a?.mode === b?.mode;
}

function entriesOf(output: Buffer, blobColumn: number): Entries {
  return new Map(
    fields(output).map((line) => {
      const tab = line.indexOf("\t");
      const columns = line.slice(0, tab).split(" ");
      return [line.slice(tab + 1), { mode: columns[0] ?? "", blob: columns[blobColumn] ?? "" }];
    }),
  );
}
