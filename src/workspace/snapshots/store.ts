import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { GoalError } from "../../goal/errors";
import type { SnapshotId } from "../../goal/evidence";
import { type GitOptions, type GitResult, git, gitEnvironment, tryGit } from "../git";
import { outsideIgnoreRules, rulesIgnoreCase } from "./ignore-rules";
import { hideStateFromGit } from "./own-files";
import { findRepository, type Repository } from "./repository";

export interface Project {
  root: string;
  dir: string;
  env: NodeJS.ProcessEnv;
}

interface CallOptions {
  index?: string;
  input?: string | Buffer;
}

// An index of this size lists about 5,000 files. The store reuses the objects of a larger repo. It copies those of a
// smaller one, so that `git gc` there cannot remove them.
const BORROW_FROM_INDEX_BYTES = 500_000;
const IGNORES_CASE = "rules-ignore-case";
const CONFIG = `[core]
repositoryformatversion = 0
bare = false
filemode = ${process.platform !== "win32"}
excludesFile = ""
attributesFile = ""
compression = 1
longpaths = true
[gc]
auto = 0
`;
// Files are stored exactly as they are on disk, with no line-end conversion and no filter such as LFS.
const ATTRIBUTES = "* -text -eol -filter -ident -working-tree-encoding !diff\n";

/** The store is a private git repo for the root's files. It shares no config, index or refs with the person's. */
export class Store {
  readonly path: string;
  private created: Promise<void> | undefined;
  private found: Promise<Repository | null> | undefined;

  constructor(readonly project: Project) {
    this.path = join(project.dir, "snapshots");
  }

  async git(args: readonly string[], options: CallOptions = {}): Promise<Buffer> {
    await this.ready();
    return git(args, this.gitOptions(options));
  }

  async tryGit(args: readonly string[], options: CallOptions = {}): Promise<GitResult> {
    await this.ready();
    return tryGit(args, this.gitOptions(options));
  }

  async repository(): Promise<Repository | null> {
    this.found ??= findRepository(this.project.root, this.project.env);
    const repository = await this.found.catch(() => null);
    // A missing repo is looked for again next time, because the agent may run `git init`.
    if (repository === null) this.found = undefined;
    return repository;
  }

  /**
   * The options with which ignore rules match letter case as in the project's repo. The store's own config cannot say
   * so, since git would then overlook a file that was renamed from `A` to `a`.
   */
  caseOptions(): string[] {
    return existsSync(join(this.path, IGNORES_CASE)) ? ["-c", "core.ignorecase=true"] : [];
  }

  async borrowsObjects(): Promise<boolean> {
    await this.ready();
    return (await readFile(join(this.path, "objects/info/alternates"), "utf8")) !== "";
  }

  /** Runs `work` with a temporary index file that no other call or process uses. */
  async withIndex<T>(work: (index: string) => Promise<T>): Promise<T> {
    await this.ready();
    const index = join(this.path, `index-${randomUUID()}`);
    try {
      return await work(index);
    } finally {
      await rm(index, { force: true });
    }
  }

  /** Turns an index into a snapshot. The contents of large files may be missing from the store. */
  async writeTree(index: string): Promise<SnapshotId> {
    return (await this.git(["write-tree", "--missing-ok"], { index })).toString().trim();
  }

  ready(): Promise<void> {
    this.created ??= this.create().catch((error: unknown) => {
      this.created = undefined;
      throw error;
    });
    return this.created;
  }

  private async create(): Promise<void> {
    const { root, env } = this.project;
    if (existsSync(this.path)) return;
    if (!existsSync(root))
      throw new GoalError(
        `The goal's folder ${root} does not exist. If it has moved, run \`goalctl reattach\` in its new place; otherwise restore it, or cancel the goal.`,
      );
    const repository = await this.repository();
    const ignoresCase = repository !== null && (await rulesIgnoreCase(root, env));
    const files = {
      ...(ignoresCase && { [IGNORES_CASE]: "" }),
      HEAD: "ref: refs/heads/main\n",
      config: CONFIG,
      "refs/heads/.keep": "",
      "info/attributes": ATTRIBUTES,
      "info/exclude": await outsideIgnoreRules(root, repository, env, ignoresCase),
      "objects/info/alternates": repository === null ? "" : await borrowedObjects(repository),
    };
    const draft = `${this.path}-${randomUUID()}`;
    for (const [name, text] of Object.entries(files)) {
      await mkdir(dirname(join(draft, name)), { recursive: true, mode: 0o700 });
      await writeFile(join(draft, name), text);
    }
    await rename(draft, this.path).catch(async (error: unknown) => {
      await rm(draft, { recursive: true, force: true });
      // Another process may have got there first.
      if (!existsSync(this.path)) throw error;
    });
    await hideStateFromGit(this.project);
  }

  private gitOptions({ index, input }: CallOptions): GitOptions {
    const env = {
      ...gitEnvironment(this.project.env),
      GIT_DIR: this.path,
      GIT_WORK_TREE: this.project.root,
      GIT_INDEX_FILE: index ?? join(this.path, "no-index"),
      // A missing file is an empty config on every system, whereas Git for Windows fails on NUL.
      GIT_CONFIG_GLOBAL: join(this.path, "no-config"),
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_LITERAL_PATHSPECS: "1",
      // Otherwise glibc gives zlib's buffers back to the system after each file, which triples the time to store many.
      MALLOC_TOP_PAD_: String(4 * 1024 ** 2),
    };
    return { cwd: this.project.root, env, input };
  }
}

/** A store that reuses the objects of the project's repo must be told where that has moved to. */
export async function followMovedProject(project: Project): Promise<void> {
  const alternates = join(new Store(project).path, "objects/info/alternates");
  if ((await readFile(alternates, "utf8").catch(() => "")) === "") return;
  const repository = await findRepository(project.root, project.env);
  if (repository === null)
    throw new GoalError(`${project.root} is not in the goal's git repository. Run this where that is now.`);
  await writeFile(alternates, `${join(repository.commonDir, "objects")}\n`);
}

async function borrowedObjects({ gitDir, commonDir }: Repository): Promise<string> {
  const index = await stat(join(gitDir, "index")).catch(() => null);
  const config = await readFile(join(commonDir, "config"), "utf8").catch(() => "");
  const large = index !== null && index.size > BORROW_FROM_INDEX_BYTES;
  return large && !/objectformat\s*=\s*sha256/i.test(config) ? `${join(commonDir, "objects")}\n` : "";
}
