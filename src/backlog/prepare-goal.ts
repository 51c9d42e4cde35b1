import { existsSync } from "node:fs";
import sentBack from "../../config/prompts/backlog-sent-back.md?raw";
import type { Engine } from "../engine/engine";
import { openGoal } from "../engine/open-goal";
import { StopError, stopFor } from "../goal/causes";
import type { Goal } from "../goal/goal";
import { isFinal } from "../goal/records";
import { listSome } from "../goal/text";
import { spentLimit } from "../policy/limits";
import { fenced, fill } from "../prompts/template";
import { ownGoal } from "../runner/host/ownership";
import { listGoals } from "../store/lookup";
import type { Item } from "./backlog";
import { agentIn, type Context, copyNamed, makeCopy } from "./context";
import type { Terms } from "./events";
import { textHash } from "./hash";
import { backgroundOf, draftOf } from "./item-draft";
import { shrinkSnapshots } from "./keep-work";

/** Gives the item a goal on today's terms: the one that it has, or a new one in a new copy. Resolves with its id. */
export async function prepareGoal(context: Context, item: Item, signal: AbortSignal): Promise<string> {
  const goal = context.goals.of(item);
  const terms = { text: textHash(item), options: context.journal.backlog.options };
  if (goal !== undefined && !isFinal(goal.status) && existsSync(goal.cwd)) {
    await resumeGoal(context, item, goal, terms);
    return goal.id;
  }
  if (goal !== undefined) {
    const failure = { reason: "Your earlier work on this goal was not finished.", output: "", guards: [] };
    context.journal.append({ type: "sent-back", item: item.id, failure, credits: goal.spend.credits });
  }
  return openInNewCopy(context, item, terms, signal);
}

/** Owns a goal for the length of `work`, which also ends what a killed run left of it and counts what that spent. */
export async function withEngine<Result>(
  context: Context,
  item: Item,
  goalId: string,
  work: (engine: Engine) => Result | Promise<Result>,
): Promise<Result> {
  const { engine, release } = await ownGoal(goalId, agentIn(copyNamed(context, item.id), context));
  try {
    return await work(engine);
  } finally {
    release();
  }
}

async function resumeGoal(context: Context, item: Item, { id }: Goal, terms: Terms): Promise<void> {
  const { journal, options } = context;
  const isEdited = item.terms?.text !== terms.text;
  await withEngine(context, item, id, async ({ goal, person }) => {
    // Terms that have not changed are left alone, since the person may have set others on the goal itself.
    if (isEdited || item.terms?.options !== terms.options) {
      person.amend(draftOf(item, journal.backlog, options, copyNamed(context, item.id)));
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
  const copy = copyNamed(context, item.id);
  const earlier = item.work === null ? undefined : goals.byId(item.work.goalId);
  // A run that was killed at this step may have left a goal that the journal does not name.
  for (const { id, status, cwd } of existsSync(copy.folder) ? listGoals(home, { cwd: copy.move.to }).goals : []) {
    if (cwd === copy.move.to && !isFinal(status)) await withEngine(context, item, id, ({ workers }) => workers.close());
  }
  if (earlier !== undefined) await shrinkSnapshots(context, earlier);

  const base = await branch.tip();
  await makeCopy(context, copy, base);
  signal.throwIfAborted();
  const draft = { ...draftOf(item, backlog, options, copy), constraints: backgroundOf(item, backlog, copy.move) };
  const { id } = openGoal(home, { draft, cwd: copy.move.to, by: "person", report: { remaining: item.tasks } });
  const start = await withEngine(context, item, id, async (engine) => {
    await engine.project.keepOut(copy.ignored);
    const snapshot = await engine.project.snapshot();
    if (item.kept !== null) await takeUpKeptWork(context, item, engine, earlier, signal);
    return snapshot;
  });
  journal.append({ type: "goal-opened", item: item.id, work: { goalId: id, base, start }, terms });
  return id;
}

/** The work goes in after the baseline, so that it has to be proved again on top of what has landed since. */
async function takeUpKeptWork(
  context: Context,
  { id, kept, failure }: Item,
  engine: Engine,
  earlier: Goal | undefined,
  signal: AbortSignal,
): Promise<void> {
  const { evidence, workers, goal } = engine;
  const interrupt = (): void => engine.stop(stopFor("interrupted", String(signal.reason)));
  signal.addEventListener("abort", interrupt);
  if (context.despiteSetup) evidence.waiveSetupFaults();
  await evidence.prepare().finally(() => signal.removeEventListener("abort", interrupt));
  if (goal.evidence.baseline === null) throw new StopError("check-setup", goal.reason);

  const conflicts = await copyNamed(context, id).merge(kept?.commit ?? "");
  await evidence.readFiles();
  if (earlier !== undefined) workers.continueFrom(earlier);
  const markers = conflicts.length > 0 ? `Resolve the conflict markers in ${listSome(conflicts, 30)}.` : "";
  const output = failure?.output ? fenced("check-output", failure.output) : "";
  workers.takeFeedback(fill(sentBack, { reason: failure?.reason ?? "", output: markers || output }));
}
