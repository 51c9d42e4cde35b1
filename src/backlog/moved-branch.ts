import { gitEnvironment, tryGit } from "../workspace/git";
import type { BacklogJournal } from "./journal";

/** For a command that must be too quick to read the branch's history: whether a landed commit has left the branch. */
export async function movedBranchWarning({ backlog }: BacklogJournal, env: NodeJS.ProcessEnv): Promise<string[]> {
  const { root, branch, landed } = backlog;
  const latest = landed.findLast(({ queued }) => !queued)?.landing?.commit;
  if (latest === undefined) return [];
  const lacking = ["rev-list", "-1", latest, "--not", `refs/heads/${branch}`, "--"];
  const found = await tryGit(lacking, { cwd: root, env: gitEnvironment(env) }).catch(() => undefined);
  if (!found?.ok || found.stdout.length === 0) return [];
  return [`${branch} no longer has all the commits that landed on it. \`goalctl backlog status\` says which are left.`];
}
