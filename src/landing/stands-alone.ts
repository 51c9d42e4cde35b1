// A goal in the person's folder is proved with all that lies there. A commit of it holds less.

import type { Engine } from "../engine/engine";
import { checkViews } from "../goal/check-state";
import { quotedCommand } from "../goal/redact";
import { commandsOf } from "../goal/settings";
import { listSome, oneLine } from "../goal/text";
import { fields } from "../workspace/git";
import { withWorkTree } from "../workspace/merge-trees";
import type { Repo } from "../workspace/repo";
import { withoutCommands } from "./copy-terms";
import { proveTree } from "./prove-tree";

/**
 * Checks a complete goal's commit in a fresh copy, unless the folder holds just those files. Resolves with a sentence
 * if a check fails there for want of the person's uncommitted changes.
 */
export async function failureAlone(
  { goal, project, env }: Engine,
  repo: Repo,
  { onto, tree }: { onto: string; tree: string },
  signal?: AbortSignal,
): Promise<string | undefined> {
  const { baseline } = goal.evidence;
  const snapshot = goal.completion?.snapshot;
  const red = checkViews(goal).flatMap(({ command, state }) => (state === "pass" ? [] : command));
  const settings = withoutCommands({ ...goal.settings, hiddenCheck: [] }, red);
  if (baseline === null || !snapshot || commandsOf(settings).length === 0) return undefined;
  const others = await differingFiles(repo, tree);
  if (others.length === 0 && (await project.snapshot()) === snapshot) return undefined;

  const options = { until: "checks", baselineRuns: baseline.runs } as const;
  const { checks } = await proveTree({ repo, root: goal.cwd, env, signal }, { onto, tree, settings, ...options });
  const failed = checks.find(({ state }) => state !== "pass");
  if (failed === undefined) return undefined;
  // A check that fails on the proved files too cannot run in a copy, and says nothing of the commit.
  const control = await project.prove(baseline.snapshot, snapshot, settings, { ...options, signal });
  if (control.cause === "check-failed") return undefined;
  const cause =
    others.length > 0 ? `your uncommitted changes (${oneLine(listSome(others), 300)})` : "changes that have since gone";
  return `${quotedCommand(failed.command)} fails on the committed files alone. It passed with ${cause}.`;
}

/** The working files that are not as in the tree, ignored ones aside. */
function differingFiles(repo: Repo, tree: string): Promise<string[]> {
  return withWorkTree(repo, tree, async ({ env: { GIT_INDEX_FILE } }) => {
    const list = ["ls-files", "-z", "--modified", "--others", "--exclude-standard", ":(exclude,glob)**/.goals/**"];
    return [...new Set(fields(await repo.git(list, { env: { GIT_INDEX_FILE } })))];
  });
}
