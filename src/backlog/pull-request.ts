import { execa } from "execa";
import { GoalError, messageOf } from "../goal/errors";
import { redact } from "../goal/redact";
import { oneLine, plural } from "../goal/text";
import { runUnattended } from "../landing/commit";
import { commandLine } from "../process/quoting";
import type { Repo } from "../workspace/repo";
import type { Caller, Told } from "./caller";
import { type Context, openContext } from "./context";
import { tipToHandOver, titleOfWhole } from "./hand-over";
import { holdBranch } from "./hold-branch";
import { isMergedInto } from "./merged";
import { renderReport } from "./report";
import { readBoard } from "./requests";

export interface PullRequest extends Told {
  /** Null if none was opened. Nothing was pushed then, and `text` says what to run. */
  url: string | null;
}

const PUSH_MS = 10 * 60_000;
const GH_MS = 2 * 60_000;

/** Pushes the branch, and opens a pull request with the report as its text. One that is open gets the new text. */
export async function openPullRequest(caller: Caller): Promise<PullRequest> {
  const { journal, agent, signal, onProgress } = caller;
  const context = await openContext(journal, agent);
  const { repo, name } = context.branch;
  const tip = await holdBranch(context, caller, () => tipToHandOver(context));
  const current = (await repo.branch()).replace("refs/heads/", "");
  const remote = await remoteOf(repo, current);
  const isBase =
    ![name, "HEAD"].includes(current) && (await repo.resolve(`refs/remotes/${remote}/${current}`)) !== undefined;
  const title = await titleOfWhole(
    context,
    journal.backlog.landed.filter(({ merges }) => merges === undefined),
  );
  const create = [
    "pr",
    "create",
    `--head=${name}`,
    ...(isBase ? [`--base=${current}`] : []),
    `--title=${title}`,
    "--body-file=-",
  ];
  // Given the name alone, git pushes to wherever the person's settings map it, which may be their main branch.
  const push = ["push", remote, `${tip === (await context.branch.find()) ? name : tip}:refs/heads/${name}`];
  const gh = async (
    args: string[],
    input: string = "",
  ): Promise<{ ok: boolean; output: string; isMissing: boolean }> => {
    const options = { cwd: repo.place.top, env: { ...repo.env, GH_PROMPT_DISABLED: "1" }, extendEnv: false };
    const { failed, stdout, stderr, code } = await execa("gh", args, {
      ...options,
      input,
      reject: false,
      timeout: GH_MS,
      cancelSignal: signal,
    });
    signal.throwIfAborted();
    return {
      ok: !failed,
      output: failed ? oneLine(redact(stderr ?? ""), 300) : stdout.trim(),
      isMissing: code === "ENOENT",
    };
  };
  const createByHand = `goalctl backlog report ${commandLine(["--branch", name])} | ${commandLine(["gh", ...create])}`;
  const pushByHand = commandLine(["git", ...push]);

  const open = await gh(["pr", "list", `--head=${name}`, "--state=open", "--json=url", "--jq=.[0].url // empty"]);
  if (!open.ok) {
    const why = open.isMissing ? "GitHub's `gh` is not installed" : `\`gh\` cannot reach the repo ("${open.output}")`;
    const byHand = "Or push, and paste the output of `goalctl backlog report` into a new pull request.";
    return {
      url: null,
      text: `Nothing was pushed, since ${why}. With that mended, run this command again, or these:\n  ${pushByHand}\n  ${createByHand}\n${byHand}`,
    };
  }
  onProgress?.(`Pushing ${name} to ${remote}.`);
  const own = await unpushedBase(context, remote);
  const git = (args: string[]): Promise<string> =>
    runUnattended(repo, args, `${remote}, or a hook,`, { timeoutMs: PUSH_MS, signal }).catch((error: unknown) => {
      throw new GoalError(
        `${name} was not pushed: ${messageOf(error)} Push it with \`${pushByHand}\`, then run this command again.`,
      );
    });
  const [there = ""] = (await git(["ls-remote", "--heads", remote, `refs/heads/${name}`])).split("\t");
  await git(push.toSpliced(1, 0, ...(await leaseOn(context, remote, there, tip))));
  journal.append({ type: "pushed", tip });
  const report = renderReport(readBoard(journal, context.goals));
  const made = await gh(open.output === "" ? create : ["pr", "edit", open.output, "--body-file=-"], report);
  if (!made.ok)
    throw new GoalError(
      `${name} was pushed, but \`gh\` said "${made.output}". With that mended, run this command again.`,
    );
  const url = open.output || (made.output.split("\n").at(-1) ?? "");
  const also = own > 0 ? ` It also holds ${plural(own, "commit")} of yours that ${remote} did not have.` : "";
  return { url, text: `Pushed ${name} to ${remote}.${also}\n${open.output === "" ? "Opened" : "Updated"} ${url}` };
}

/** The remote that git would push the person's own branch to. */
async function remoteOf(repo: Repo, current: string): Promise<string> {
  const remotes = (await repo.line(["remote"])).split("\n").filter(Boolean);
  for (const key of [`branch.${current}.pushRemote`, "remote.pushDefault", `branch.${current}.remote`]) {
    const chosen = (await repo.try(["config", key])).stdout.toString().trim();
    if (remotes.includes(chosen)) return chosen;
  }
  const remote = remotes.length === 1 ? remotes[0] : remotes.find((name) => name === "origin");
  if (remote !== undefined) return remote;
  throw new GoalError(
    remotes.length === 0
      ? "This repo has no remote to push to. Add one with `git remote add origin URL`, or use `goalctl backlog merge`."
      : `Choose where to push with \`git config remote.pushDefault NAME\`. The remotes are ${remotes.join(", ")}.`,
  );
}

/** The remote branch is overwritten only where it holds what was since dropped or replaced here, or has been merged. */
async function leaseOn({ journal, branch }: Context, remote: string, there: string, tip: string): Promise<string[]> {
  const { repo, name } = branch;
  if (there === "" || (await repo.isAncestor(there, tip))) return [];
  if (there === journal.backlog.pushed || (await isMergedInto(repo, there, tip, { exactly: true })))
    return [`--force-with-lease=${name}:${there}`];
  throw new GoalError(
    `Nothing was pushed: ${name} on ${remote} has commits that this one lacks. Merge them, or delete that branch with \`${commandLine(["git", "push", remote, "--delete", name])}\`.`,
  );
}

/** How many of the commits that the branch started from are new to the remote. */
async function unpushedBase({ journal, branch }: Context, remote: string): Promise<number> {
  return Number(
    await branch.repo.line(["rev-list", "--count", journal.backlog.base, "--not", `--remotes=${remote}`, "--"]),
  );
}
