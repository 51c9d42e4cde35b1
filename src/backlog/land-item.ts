import { mkdir } from "node:fs/promises";
import type { Goal } from "../goal/goal";
import { hiddenCheckViews } from "../goal/hidden-checks";
import { listSome, oneLine } from "../goal/text";
import { viewOf } from "../goal/view-of";
import { movedCommands } from "../landing/copy-terms";
import type { Copy } from "../workspace/copies/copy";
import type { Item } from "./backlog";
import { Branch } from "./branch";
import { commitMessage, proofOf } from "./commit-message";
import { type Context, copyNamed } from "./context";
import type { Failure, Work } from "./events";
import { textHash } from "./hash";
import { landedCommands } from "./item-draft";
import { type Change, importChange, keepWork, shrinkSnapshots } from "./keep-work";
import { type Merge, mergeAndRetest } from "./retest";

const MOST_TIMES_SENT_BACK = 3;
const NAMES_DEPENDENCIES =
  /(^|\/)(package(-lock)?\.json|(yarn|bun|uv|poetry|composer|Gemfile|Pipfile)\.lockb?|pnpm-lock\.yaml|requirements[^/]*\.txt)$/;

/** Lands a complete item as one commit, or sends it back to its agent. Only one landing may run at a time. */
export async function landItem(context: Context, item: Item, goal: Goal, signal: AbortSignal): Promise<void> {
  const { branch, journal } = context;
  const work = item.work as Work;
  // The folder may have been removed by hand, and the audited files are in the goal's snapshots.
  await mkdir(goal.cwd, { recursive: true });
  const change = await importChange(context, item, work, goal);
  const objection = objectionTo(item, change);
  const onto = await branch.tip();
  const view = viewOf(goal);
  const copy = copyNamed(context, item.id);
  const commandsWhere = (passed: boolean): string[] =>
    view.checks.filter(({ state }) => (state === "pass") === passed).map(({ command }) => copy.realCommand(command));
  const [passing, excused, earlier] = [commandsWhere(true), commandsWhere(false), landedCommands(journal.backlog)];
  // The goal's own audit ran every command on these very files, unless the branch has moved since.
  const hasMoved = onto !== work.base;
  const commands = hasMoved ? [...new Set([...passing, ...earlier])].filter((each) => !excused.includes(each)) : [];

  let { tree } = change;
  if (hasMoved || objection !== undefined) {
    const commit = await keepWork(context, item, work, change);
    // No commit holds a submodule's files, so they would go with the copy if the item went back to its agent unasked.
    if (objection !== undefined && change.inSubmodules.length > 0 && !item.retry) {
      const wayOut = `Make that change yourself, from ${copy.top}; a retry drops it.`;
      return leaveToPerson(context, item, `${objection.reason} ${wayOut}`);
    }
    const merge = { item, commit, onto, commands, signal, ...extrasOf(goal, copy) };
    const result = objection === undefined ? await mergeAndRetest(context, merge) : { failure: objection };
    if ("failure" in result) return sendBack(context, item, goal, result.failure);
    tree = result.tree;
  }
  const proof = proofOf(view, commands.length);
  const landing = {
    commit: await branch.commit(tree, onto, commitMessage(item, view, proof)),
    basis: view.basis ?? "approved",
    reason: view.reason,
    summary: oneLine(view.summary ?? "", 1000),
    proof,
    files: change.paths.length,
    passing: passing.filter((command) => !earlier.includes(command)),
    changedDependencies: change.paths.some((path) => NAMES_DEPENDENCIES.test(path)) && (await copy.hasPackages()),
  };
  journal.append({ type: "landing", item: item.id, landing });
  await branch.move(onto, landing.commit);
  await settleLanding(context, item);
}

/** Records a landing if the branch has its commit, and clears up after it. A killed run may have left either undone. */
export async function settleLanding(context: Context, item: Item): Promise<void> {
  const { branch, journal, goals } = context;
  const { landing, work, kept } = item;
  if (landing === null || work === null) return;
  const copy = copyNamed(context, item.id);
  if (item.landed && (landing.changedDependencies || !copy.isFilled)) return;
  if (!item.landed && !(await branch.contains(landing.commit))) return;
  const goal = goals.byId(work.goalId);
  if (!item.landed) journal.append({ type: "landed", item: item.id, credits: goal?.spend.credits ?? 0 });
  if (kept !== null) await new Branch(branch.repo, kept.branch).deleteIfAt(kept.commit);
  if (goal !== undefined) await shrinkSnapshots(context, goal);
  if (!landing.changedDependencies) await copy.empty();
}

/** What the retest needs of the goal beyond its commands, with paths that lead to the person's folder. */
function extrasOf(goal: Goal, { realCommand: back }: Copy): Pick<Merge, "settings" | "baselineRuns"> {
  const states = hiddenCheckViews(goal).map(({ state }) => state);
  const hiddenCheck = goal.settings.hiddenCheck.filter((_, at) => states[at] === "pass");
  return {
    settings: { ...goal.settings, ...movedCommands({ ...goal.settings, hiddenCheck }, back) },
    baselineRuns: goal.evidence.baseline?.runs.map((run) => ({ ...run, command: back(run.command) })),
  };
}

function objectionTo(item: Item, { inSubmodules }: Change): Failure | undefined {
  const because = (reason: string): Failure => ({ reason, output: "", guards: [] });
  if (item.terms?.text !== textHash(item)) return because("The item was edited after its work was finished.");
  if (inSubmodules.length === 0) return undefined;
  return because(`A backlog cannot land changes inside a submodule, as in ${oneLine(listSome(inSubmodules), 300)}.`);
}

function sendBack(context: Context, item: Item, goal: Goal, failure: Failure): void {
  if (item.timesSentBack < MOST_TIMES_SENT_BACK)
    context.journal.append({ type: "sent-back", item: item.id, failure, credits: goal.spend.credits });
  else
    leaveToPerson(
      context,
      item,
      `${failure.reason} It has gone back to its agent ${item.timesSentBack} times already.`,
    );
}

function leaveToPerson({ journal }: Context, { id }: Item, reason: string): void {
  const cause = "landing-conflict";
  journal.append({ type: "not-landed", item: id, cause, fault: { cause, reason } });
}
