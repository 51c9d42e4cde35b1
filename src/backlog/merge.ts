// Brings what has landed onto the person's own branch.

import mergeItem from "../../config/prompts/backlog-merge.md?raw";
import { GoalError } from "../goal/errors";
import { commandsOf, DEFAULT_SETTINGS, type Settings } from "../goal/settings";
import { listSome, plural } from "../goal/text";
import { commitTree, messageOfCommit } from "../landing/commit";
import { failureOf, namePaths } from "../landing/land";
import { messageText } from "../landing/message";
import { proveTree } from "../landing/prove-tree";
import { fill } from "../prompts/template";
import { mergeCommits, mergeTrees } from "../workspace/merge-trees";
import { planCheckout } from "../workspace/move-checkout";
import { Repo } from "../workspace/repo";
import type { Backlog, Item } from "./backlog";
import { type Caller, goOnText, type Told } from "./caller";
import { settingsOf } from "./candidate";
import { type Context, openContext, siteOf } from "./context";
import { tipToHandOver, titleOfWhole } from "./hand-over";
import { holdBranch } from "./hold-branch";
import { landedCommands } from "./item-draft";
import { makeMerge } from "./merge-record";
import { additionOf } from "./requests";
import { isWanted } from "./schedule";

export interface Merged extends Told {
  merged: boolean;
  commit: string | null;
  conflicts: string[];
  /** The branches conflict, or fail a check together, which `handMergeToAgent` can have mended. */
  agentCanHelp: boolean;
}

const TO_AGENT = "`goalctl backlog merge --to-agent` hands that to the agent, as one more item.";

/** Retests the merged files, and then moves HEAD, the index and the files, or nothing. Uncommitted changes stay. */
export async function mergeBacklog(caller: Caller, { squash = false }: { squash?: boolean } = {}): Promise<Merged> {
  const { journal, agent, signal, onProgress } = caller;
  const repo = await Repo.open(journal.backlog.root, agent.env, "goalctl backlog merge");
  const context = await openContext(journal, agent);
  const { name } = context.branch;
  return holdBranch(context, caller, async () => {
    const [head, tip, current] = [await repo.head(), await tipToHandOver(context), await repo.branch()];
    const here = current.replace("refs/heads/", "");
    const { tree, conflicts } = await mergedTree(context, head, tip);
    const handedOver = openMerges(journal.backlog).find(({ merges }) => merges === head);
    const wayOn = handedOver ? `Item ${handedOver.key} is to mend that, and has not landed yet.` : TO_AGENT;
    if (conflicts.length > 0)
      return notMerged(`${name} conflicts with ${here} in ${namePaths(conflicts)}.\n${wayOn}`, !handedOver, conflicts);
    if (tree === (await repo.resolve("HEAD^{tree}")))
      return { ...notMerged(""), merged: true, commit: head, text: `${here} already has all that landed on ${name}.` };
    const early = (await planCheckout(repo, head, tree)).conflicts;
    if (early.length > 0) return notMerged(inTheWayText(early));

    const settings = retestSettings(context);
    const count = commandsOf(settings).length + settings.hiddenCheck.length;
    if (count > 0) {
      onProgress?.(`Running ${plural(count, "check")} on ${here} with ${name} merged in.`);
      // Tests can be excused only against a baseline, which a run of the checks alone does not take.
      const until = settings.allowFailing.length > 0 ? undefined : "checks";
      const proof = await proveTree(siteOf(context, signal), { onto: head, tree, settings, until });
      const failure = failureOf(proof, `once ${name} is merged with ${here}`);
      if (failure !== undefined)
        return notMerged([failure.reason, failure.output.trim(), wayOn].filter(Boolean).join("\n"), !handedOver);
    }
    const items = await itemsAfter(context, head);
    const isOwn = here === name;
    const isAhead = (await repo.isAncestor(head, tip)) && (!squash || isOwn);
    const made = { tree, parents: squash ? [head] : [head, tip], message: await mergeMessage(context, items, squash) };
    const commit = isAhead ? tip : await commitTree(repo, made, { timeoutMs: settings.checkTimeout, signal });

    const plan = await planCheckout(repo, head, commit);
    signal.throwIfAborted();
    if ((await repo.head()) !== head || (await repo.branch()) !== current)
      throw new GoalError(`Nothing was changed: ${here} moved while the checks ran. Try again.`);
    const merge = { ref: current, from: head, to: commit, tip, plan };
    const inTheWay = plan.conflicts.length > 0 ? plan.conflicts : await makeMerge(context, merge);
    if (inTheWay.length > 0) return notMerged(inTheWayText(inTheWay));

    const left = [...journal.backlog.items.values()]
      .filter((item) => isWanted(item) && !item.skipped)
      .map(({ key }) => key);
    const text = [
      `Merged ${plural(items.length, "item")} into ${here}${squash && !isOwn ? ", as one commit" : ""}: ${head.slice(0, 8)}..${commit.slice(0, 8)}.`,
      count > 0
        ? `${plural(count, "check")} passed on the merged files.`
        : "There was no check to run on the merged files.",
      items.some(({ landing }) => landing?.changedDependencies) &&
        "The project's dependencies changed, so install them.",
      left.length > 0 &&
        `Not merged, since ${left.length === 1 ? "it has" : "they have"} not landed: ${listSome(left, 10)}.`,
    ];
    return { merged: true, commit, conflicts: [], agentCanHelp: false, text: text.filter(Boolean).join("\n") };
  });
}

/** Adds an item that merges the person's HEAD into the backlog's branch. `mergeBacklog` then has no conflict left. */
export async function handMergeToAgent({ journal, agent }: Caller): Promise<Told & { key: string }> {
  const { branch } = await openContext(journal, agent);
  const [merges, here] = [await branch.repo.head(), (await branch.repo.branch()).replace("refs/heads/", "")];
  if (await branch.contains(merges))
    throw new GoalError(
      `${branch.name} already has all of ${here}, so there is no merge to hand over. Add an item that mends what fails.`,
    );
  const waiting = openMerges(journal.backlog);
  const objective = fill(mergeItem, { branch: branch.name, here });
  const listed = waiting.find((item) => item.merges === merges) ?? {
    ...additionOf(journal, objective, { checks: landedCommands(journal.backlog) }).listed,
    merges,
  };
  // A merge with an earlier HEAD is no longer wanted.
  for (const { id } of waiting) if (id !== listed.id) journal.append({ type: "skipped", item: id });
  if (!journal.backlog.items.has(listed.id)) journal.append({ type: "added", listed });
  return {
    key: listed.key,
    text: `The merge is item ${listed.key}. ${goOnText(journal)} Once it has landed, merge again.`,
  };
}

function openMerges({ items }: Backlog): Item[] {
  return [...items.values()].filter((item) => item.merges !== undefined && isWanted(item) && !item.skipped);
}

/** After a squash git no longer knows what has been merged, but the journal does. */
async function mergedTip({ journal, branch }: Context, head: string): Promise<string | undefined> {
  const { merged } = journal.backlog;
  return merged !== null && (await branch.contains(merged.commit, head)) ? merged.tip : undefined;
}

async function mergedTree(context: Context, head: string, tip: string): Promise<{ tree: string; conflicts: string[] }> {
  const { repo } = context.branch;
  const base = await mergedTip(context, head);
  const isSquashed = base !== undefined && !(await repo.isAncestor(base, head)) && !(await repo.isAncestor(head, tip));
  return isSquashed ? mergeTrees(repo, { bases: [base], ours: head, theirs: tip }) : mergeCommits(repo, head, tip);
}

/** The landed items that HEAD lacks. One that only merged is no work of its own. */
async function itemsAfter(context: Context, head: string): Promise<Item[]> {
  const known = [head, (await mergedTip(context, head)) ?? []].flat();
  const commits = await context.branch.repo.line(["rev-list", await context.branch.tip(), "--not", ...known, "--"]);
  return context.journal.backlog.landed.filter(
    ({ landing, merges }) => merges === undefined && landing !== null && commits.includes(landing.commit),
  );
}

/** All that passed for any landed item must pass again. A measure was met by its item, and now only has to run. */
function retestSettings(context: Context): Settings {
  const { backlog } = context.journal;
  const all = backlog.landed.flatMap((item) => (item.landing === null ? [] : settingsOf(context, item, item.landing)));
  const hiddenCheck = [...new Set(all.flatMap((settings) => settings.hiddenCheck))];
  return {
    ...(all.at(-1) ?? DEFAULT_SETTINGS),
    check: landedCommands(backlog),
    guard: [],
    hiddenCheck,
    measure: null,
    target: null,
  };
}

async function mergeMessage(context: Context, items: readonly Item[], squash: boolean): Promise<string> {
  const { branch, journal } = context;
  const { brief } = journal.backlog;
  const [first] = items;
  if (squash && items.length === 1 && first?.landing) return messageOfCommit(branch.repo, first.landing.commit);
  return messageText({
    subject: squash ? await titleOfWhole(context, items) : `Merge branch '${branch.name}'`,
    objective: brief.objective ?? undefined,
    facts: items.map(({ title, landing }) => `${title} (${landing?.basis})${squash ? `: ${landing?.summary}` : ""}`),
    trailers: { Backlog: branch.name },
  });
}

function notMerged(why: string, agentCanHelp: boolean = false, conflicts: string[] = []): Merged {
  return { merged: false, commit: null, conflicts, agentCanHelp, text: `Nothing was changed. ${why}` };
}

function inTheWayText(paths: readonly string[]): string {
  return `Your uncommitted ${namePaths(paths)} would be overwritten. Commit that, or move it away, and merge again.`;
}
