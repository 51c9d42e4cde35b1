import { existsSync } from "node:fs";
import { join } from "node:path";
import sentBack from "../../config/prompts/backlog-sent-back.md?raw";
import type { Engine } from "../engine/engine";
import { SetupError, stopFor } from "../goal/causes";
import type { Goal } from "../goal/goal";
import { isFinal } from "../goal/records";
import { listSome } from "../goal/text";
import { shrinkSnapshots } from "../landing/kept-work";
import { applyCommit } from "../landing/land";
import { bringBackLeftOut } from "../landing/left-out-files";
import { putTree } from "../landing/prove-tree";
import { spentLimit } from "../policy/limits";
import { lines } from "../prompts/goal-text";
import { fenced, fill } from "../prompts/template";
import { copierFor } from "../proof/copier";
import { listGoals } from "../store/lookup";
import type { Copy } from "../workspace/copies/copy";
import { mergeCommits } from "../workspace/merge-trees";
import type { Item } from "./backlog";
import { type Context, placeOf, siteOf } from "./context";
import type { Assignment, Terms } from "./events";
import { textHash } from "./hash";
import { backgroundOf, draftOf } from "./item-draft";
import { saveUnfinished } from "./side-branch";

/** Gives the item a goal on today's terms: the one that it has, or a new one in a new copy. Resolves with its id. */
export async function prepareGoal(context: Context, item: Item, signal: AbortSignal): Promise<string> {
  const goal = context.goals.of(item);
  const terms = { text: textHash(item), options: context.journal.backlog.options };
  const { copy } = placeOf(context, item);
  if (goal !== undefined && !isFinal(goal.status) && existsSync(goal.cwd)) {
    if (!copy.isWhole) await remakeCopy(context, item, goal, signal);
    await resumeGoal(context, item, goal, terms);
    return goal.id;
  }
  if (goal !== undefined) {
    const failure = { reason: "Your earlier work on this goal was not finished.", output: "", guards: [] };
    context.journal.append({ type: "sent-back", item: item.id, failure, credits: goal.spend.credits });
  }
  return openInNewCopy(context, item, terms, signal);
}

/** The goal keeps its work and its session, in a copy that is made afresh in the same place. */
async function remakeCopy(context: Context, item: Item, goal: Goal, signal: AbortSignal): Promise<void> {
  const { branch, agent } = context;
  const { base } = item.work as Assignment;
  // Folders that were emptied hold no work, and must not be read as having had every file deleted.
  if (existsSync(join(placeOf(context, item).copy.top, ".git"))) await saveUnfinished(context, item, goal);
  const copy = await placeCopy(context, item, base, signal);
  if (item.kept !== null)
    await putTree(branch.repo, copy, base, (await applyCommit(branch.repo, item.kept.commit, base)).tree);
  await bringBackLeftOut(goal, copy, agent.env);
}

function placeCopy(context: Context, item: Item, commit: string, signal: AbortSignal): Promise<Copy> {
  const { options } = draftOf(item, context.journal.backlog, context.options);
  const { root, env, packagesFrom } = siteOf(context, signal);
  return copierFor({ root, env }, options, { packagesFrom }).place(placeOf(context, item).copy.folder, { commit });
}

async function resumeGoal(context: Context, item: Item, { id }: Goal, terms: Terms): Promise<void> {
  const { journal, options } = context;
  const isEdited = item.terms?.text !== terms.text;
  const place = placeOf(context, item);
  await place.coverOriginal(draftOf(item, journal.backlog, options));
  await place.own(id, async ({ goal, person }) => {
    // Terms that have not changed are left alone, since the person may have set others on the goal itself.
    if (isEdited || item.terms?.options !== terms.options) {
      person.amend(place.terms(draftOf(item, journal.backlog, options)));
      const queued = new Set([...goal.items.values()].map(({ text }) => text));
      for (const text of item.tasks) if (!queued.has(text)) person.editQueue({ action: "add", text });
    }
    if ((isEdited || item.retry) && spentLimit(goal) === undefined) await person.resume();
  });
  journal.append({ type: "goal-resumed", item: item.id, terms });
}

async function openInNewCopy(context: Context, item: Item, terms: Terms, signal: AbortSignal): Promise<string> {
  const { journal, branch, goals, options } = context;
  const { backlog, home } = journal;
  const place = placeOf(context, item);
  const { folder, root } = place.copy;
  const earlier = item.work === null ? undefined : goals.byId(item.work.goalId);
  // A run that was killed at this step may have left a goal that the journal does not name.
  for (const { id, status, cwd } of existsSync(folder) ? listGoals(home, { cwd: root }).goals : [])
    if (cwd === root && !isFinal(status)) await place.own(id, ({ workers }) => workers.close());
  if (earlier !== undefined) await shrinkSnapshots(branch.repo, earlier);

  const tip = await branch.tip();
  const replaced = item.rejected && (await branch.repo.line(["rev-parse", `${item.rejected.landing.commit}^`]));
  const base = item.merges ?? replaced ?? tip;
  const draft = { ...draftOf(item, backlog, options), constraints: backgroundOf(item, backlog) };
  await placeCopy(context, item, base, signal);
  signal.throwIfAborted();
  const goalId = await place.open(draft, { report: { remaining: item.tasks } });
  const work = { goalId, base, ...(item.merges !== undefined && { mergedTip: tip }) };
  const start = await place.own(goalId, async (engine) => {
    const snapshot = await engine.project.snapshot();
    if (item.kept !== null || item.merges !== undefined)
      await takeUpKeptWork(context, item, { ...work, engine, earlier, signal });
    return snapshot;
  });
  journal.append({ type: "goal-opened", item: item.id, work: { ...work, start }, terms });
  return goalId;
}

interface TakingUp extends Pick<Assignment, "base" | "mergedTip"> {
  engine: Engine;
  earlier: Goal | undefined;
  signal: AbortSignal;
}

async function takeUpKeptWork(
  context: Context,
  item: Item,
  { base, mergedTip, engine, earlier, signal }: TakingUp,
): Promise<void> {
  const { repo } = context.branch;
  const { kept, failure, notes } = item;
  const place = placeOf(context, item);
  const { tree, conflicts } =
    mergedTip === undefined
      ? await applyCommit(repo, kept?.commit ?? "", base)
      : await mergeCommits(repo, kept?.commit ?? base, mergedTip);
  const interrupt = (): void => engine.stop(stopFor("interrupted", String(signal.reason)));
  signal.addEventListener("abort", interrupt);
  if (context.despiteSetup) engine.evidence.waiveSetupFaults();
  const put = (): Promise<boolean> => putTree(repo, place.copy, base, tree).then(() => true);
  const isTaken = await place
    .takeUp(engine, earlier, put)
    .finally(() => signal.removeEventListener("abort", interrupt));
  if (!isTaken) throw new SetupError(engine.goal);

  if (earlier !== undefined) engine.workers.takeAnswers(earlier);
  const markers = conflicts.length > 0 ? `Resolve the conflict markers in ${listSome(conflicts, 30)}.` : "";
  const output = markers || (failure?.output ? fenced("check-output", failure.output) : "");
  const text = failure?.reason ? fill(sentBack, { reason: failure.reason, output }) : output;
  engine.workers.takeFeedback(lines(...notes, text) || null);
}
