import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { formatDuration } from "../goal/duration";
import { GoalError } from "../goal/errors";
import { redact } from "../goal/redact";
import { oneLine } from "../goal/text";
import { killTree } from "../process/kill-tree";
import type { Entries, Repo } from "../workspace/repo";
import type { CommitContext } from "./blobs";

export interface Commit {
  parent: string;
  entries: Entries;
  message: string;
  timeoutMs: number;
  signal?: AbortSignal;
}

const LOCK_TRIES = 10;
const LOCK_WAIT_MS = 200;

/** Commits exactly these entries, through an index of its own. The project's hooks and signing apply as usual. */
export async function commit(
  { repo, scratch }: CommitContext,
  { parent, entries, message, ...limits }: Commit,
): Promise<void> {
  const env = { GIT_INDEX_FILE: join(scratch, "commit-index") };
  const file = join(scratch, "message");
  await whenIndexIsFree(() => repo.git(["update-index", "--force-write-index"]));
  await writeFile(file, message);
  await repo.git(["read-tree", parent], { env });
  await repo.stage(entries, parent, { env });
  const tree = await repo.line(["write-tree"], { env });
  if ((await repo.head()) !== parent) throw new GoalError("somebody else committed at the same moment.");
  await runWithHooks(
    repo,
    ["commit", "--quiet", "--allow-empty", "--cleanup=whitespace", `--file=${file}`],
    env,
    limits,
  );

  if ((await repo.line(["rev-parse", "HEAD^{tree}"])) === tree) return;
  // A hook changed the commit. It is changed back, since a hook's `git add` takes in the person's edits too.
  await repo.git(["read-tree", tree], { env });
  await repo.git(["commit", "--quiet", "--amend", "--no-edit", "--allow-empty", "--cleanup=verbatim"], { env });
}

export async function updateIndex(repo: Repo, entries: Entries, head: string): Promise<void> {
  await whenIndexIsFree(() => repo.stage(entries, head));
  await repo.try(["update-index", "-q", "--refresh"]);
}

/** The person's editor may have locked their index for a moment. */
async function whenIndexIsFree(write: () => Promise<unknown>): Promise<void> {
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

async function runWithHooks(
  repo: Repo,
  args: string[],
  env: NodeJS.ProcessEnv,
  { timeoutMs, signal }: Pick<Commit, "timeoutMs" | "signal">,
): Promise<void> {
  const ended = AbortSignal.any([AbortSignal.timeout(timeoutMs), ...(signal === undefined ? [] : [signal])]);
  if (signal?.aborted) throw new GoalError("the commit was interrupted.");
  const child = execa("git", args, {
    cwd: repo.place.top,
    env: { ...repo.env, ...env },
    extendEnv: false,
    stdin: "ignore",
    all: true,
    reject: false,
    // With no terminal, a hook or a passphrase prompt cannot draw over the screen or take its keys.
    detached: process.platform !== "win32",
  });
  const kill = (): void => void (child.pid !== undefined && killTree(child.pid));
  ended.addEventListener("abort", kill);
  const { failed, all } = await child;
  ended.removeEventListener("abort", kill);
  if (!failed) return;
  if (signal?.aborted) throw new GoalError("the commit was interrupted.");
  if (ended.aborted) throw new GoalError(`git commit, or a hook, did not end within ${formatDuration(timeoutMs)}.`);
  const said = oneLine(redact(all ?? "")).slice(-400);
  throw new GoalError(`git commit, or a hook, refused it${said === "" ? "" : `: "${said}"`}.`);
}
