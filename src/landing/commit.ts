import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { formatDuration } from "../goal/duration";
import { GoalError } from "../goal/errors";
import { redact } from "../goal/redact";
import { oneLine } from "../goal/text";
import { timeoutSignal } from "../process/clock";
import { credentialNames } from "../process/credentials";
import { killTree, signalGroup } from "../process/kill-tree";
import { descendantsOf } from "../process/processes";
import type { Entries, Repo } from "../workspace/repo";
import type { CommitContext } from "./blobs";

/** Git would clean up by our index, and so delete the contents that only the person's index names. */
const NO_CLEAN_UP = ["-c", "gc.auto=0", "-c", "maintenance.auto=false"];
const HOOK_GRACE_MS = 10_000;

/** A hook, or a program that signs, may wait for ever. */
export interface Limits {
  timeoutMs: number;
  signal?: AbortSignal;
}

export interface Commit extends Limits {
  parent: string;
  entries: Entries;
  message: string;
  /** Gets the tree before it is committed. If it rejects, nothing is. */
  vet?(tree: string): Promise<void>;
}

/** `env` may name another author. */
interface NewCommit {
  tree: string;
  parents: readonly string[];
  message: string;
  env?: NodeJS.ProcessEnv;
}

/** Makes a commit that no branch has yet, signed if the project asks for that. No hook runs. */
export async function commitTree(repo: Repo, made: NewCommit, limits: Limits): Promise<string> {
  // Unlike `git commit`, `commit-tree` does not read this setting.
  const mustSign = (await repo.try(["config", "--type=bool", "commit.gpgSign"])).stdout.toString().trim() === "true";
  if (!mustSign) return draftCommit(repo, made);
  const options = { ...limits, env: made.env, input: made.message };
  return runUnattended(repo, [...commitTreeArgs(made), "--gpg-sign"], "the program that signs commits", options);
}

/** Makes a commit that only holds work until it lands. It is not signed, so that no locked key can lose the work. */
export function draftCommit(repo: Repo, made: NewCommit): Promise<string> {
  return repo.line([...commitTreeArgs(made), "--no-gpg-sign"], { env: made.env, input: made.message });
}

function commitTreeArgs({ tree, parents }: NewCommit): string[] {
  return ["commit-tree", tree, ...parents.flatMap((parent) => ["-p", parent])];
}

/** Commits exactly these entries on HEAD, through an index of its own. The project's hooks and signing apply as usual. */
export async function commit(
  { repo, scratch }: CommitContext,
  { parent, entries, message, vet, ...limits }: Commit,
): Promise<void> {
  const env = { GIT_INDEX_FILE: join(scratch, "commit-index") };
  const file = join(scratch, "message");
  await repo.whenIndexIsFree(() => repo.git(["update-index", "--force-write-index"]));
  await writeFile(file, message);
  await repo.git(["read-tree", parent], { env });
  await repo.stage(entries, parent, { env });
  const tree = await repo.line(["write-tree"], { env });
  await vet?.(tree);
  if ((await repo.head()) !== parent) throw new GoalError("somebody else committed at the same moment.");
  // Git would conclude it with our files, which lack all that it was to bring.
  const operation = repo.operationUnderWay();
  if (operation !== undefined) throw new GoalError(`a ${operation} has begun meanwhile. Finish or abort it.`);
  const args = ["commit", "--quiet", "--allow-empty", "--cleanup=whitespace", `--file=${file}`];
  const withheld = Object.fromEntries(credentialNames(repo.env).map((name) => [name, undefined]));
  await runUnattended(repo, args, "git commit, or a hook,", { ...limits, env: { ...env, ...withheld } });

  if ((await repo.line(["rev-parse", "HEAD^{tree}"])) === tree) return;
  // A hook changed the commit. It is changed back, since a hook's `git add` takes in the person's edits too.
  const changed = await repo.head();
  // The person may have committed on top of ours while a slow hook ran.
  if ((await repo.resolve(`${changed}^`)) !== parent) return;
  const again = await commitTree(
    repo,
    { tree, parents: [parent], message: await messageOfCommit(repo, changed) },
    limits,
  );
  await repo.git(["update-ref", "-m", "goal-shell commit", "HEAD", again, changed]);
}

export async function messageOfCommit(repo: Repo, commit: string): Promise<string> {
  return `${await repo.line(["show", "--no-patch", "--no-show-signature", "--format=%B", commit])}\n`;
}

/** Runs git with the programs that the project sets for it, and resolves with its output. `what` names it in an error. */
export async function runUnattended(
  repo: Repo,
  args: string[],
  what: string,
  { timeoutMs, signal, env, input = "" }: Limits & { env?: NodeJS.ProcessEnv; input?: string },
): Promise<string> {
  const ended = AbortSignal.any([timeoutSignal(timeoutMs), ...(signal === undefined ? [] : [signal])]);
  if (signal?.aborted) throw new GoalError(`${what} was interrupted.`);
  const child = execa("git", [...NO_CLEAN_UP, ...args], {
    cwd: repo.place.top,
    env: { ...repo.env, ...env },
    extendEnv: false,
    input,
    all: true,
    reject: false,
    // With no terminal, a hook or a passphrase prompt cannot draw over the screen or take its keys.
    detached: process.platform !== "win32",
  });
  const kill = (): void => void (child.pid !== undefined && interrupt(child.pid, child));
  ended.addEventListener("abort", kill);
  const { failed, all, stdout } = await child;
  ended.removeEventListener("abort", kill);
  if (!failed) return stdout.trim();
  if (signal?.aborted) throw new GoalError(`${what} was interrupted.`);
  if (ended.aborted) throw new GoalError(`${what} did not end within ${formatDuration(timeoutMs)}.`);
  const said = oneLine(redact(all ?? "")).slice(-400);
  throw new GoalError(`${what} refused it${said === "" ? "" : `: "${said}"`}.`);
}

/** A hook may have put the person's unstaged edits aside, as pre-commit does. It brings them back only for Ctrl+C. */
async function interrupt(pid: number, exited: Promise<unknown>): Promise<void> {
  const started = descendantsOf(pid);
  await killTree(pid, { signal: "SIGINT", graceMs: HOOK_GRACE_MS, exited });
  for (const each of started) signalGroup(each, "SIGKILL");
}
