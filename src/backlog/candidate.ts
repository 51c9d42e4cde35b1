// What an item's commit must meet in order to land, the first time or again.

import { discoverCommitStyle } from "../checks/conventions";
import { namesDependencies } from "../ecosystems/manifests";
import { checkViews } from "../goal/check-state";
import type { Goal } from "../goal/goal";
import { hiddenCheckViews } from "../goal/hidden-checks";
import { DEFAULT_SETTINGS, type Settings } from "../goal/settings";
import { wholeSummary } from "../goal/story";
import { oneLine } from "../goal/text";
import { viewOf } from "../goal/view-of";
import { caveatsOf, proofLines } from "../landing/account";
import { draftCommit } from "../landing/commit";
import { movedCommands, settingsToPassOn } from "../landing/copy-terms";
import type { StoredChange } from "../landing/kept-work";
import type { Candidate } from "../landing/land";
import { goalMessage } from "../landing/message";
import { scopeOf, subjectOfTitle } from "../landing/subject";
import { packagesOf } from "../workspace/copies/copier";
import type { Item } from "./backlog";
import { type Context, placeOf } from "./context";
import type { Assignment, Landing } from "./events";
import { passingOf } from "./item-draft";
import { parentsOf } from "./side-branch";

const MOST_PATHS = 200;
const LONGEST_SUMMARY = 2000;

/** The record of a complete goal's work. Its commit is a draft, on the files that the work began from. */
export async function describeFinished(
  context: Context,
  item: Item,
  goal: Goal,
  { tree, paths }: StoredChange,
): Promise<Landing> {
  const { branch, journal, agent } = context;
  const { root, items } = journal.backlog;
  const { copy } = placeOf(context, item);
  const work = item.work as Assignment;
  const view = viewOf(goal);
  const subject = subjectOfTitle(item.title, await discoverCommitStyle(root, agent.env), scopeOf(paths));
  const message = goalMessage(view, subject, agent.model, { "Backlog-Item": item.key });
  const others = new Set([...items.values()].flatMap(({ checks }) => checks));
  const passed = checkViews(goal)
    .map((check) => ({ ...check, command: copy.realCommand(check.command) }))
    .filter(({ state, role, command }) => state === "pass" && (role === "check" || !others.has(command)));
  return {
    commit: await draftCommit(branch.repo, { tree, parents: parentsOf(work), message }),
    ...{ basis: view.basis ?? "approved", reason: view.reason, goalId: goal.id, lines: view.lines },
    ...{ summary: oneLine(wholeSummary(view), LONGEST_SUMMARY), proof: proofLines(view), caveats: caveatsOf(view) },
    files: paths.length,
    paths: (await branch.repo.changes(work.base, tree)).slice(0, MOST_PATHS),
    wasInspected: view.inspection?.verdict === "pass",
    passing: passed.map(({ command }) => command),
    checks: passed.filter(({ role }) => role === "check").map(({ command }) => command),
    changedDependencies: paths.some(namesDependencies) && (await packagesOf(copy, agent.env)).length > 0,
  };
}

/** It must pass its own commands and those of the items `before` it, but for any that the person has excused. */
export function candidateOf(context: Context, item: Item, landing: Landing, before: readonly Item[]): Candidate {
  const { commit, basis, passing, wasInspected = basis === "inspected" } = landing;
  const goal = goalOf(context, item, landing);
  const { realCommand } = placeOf(context, item).copy;
  const settings = settingsOf(context, item, landing);
  const isOwn = (command: string): boolean => (landing.checks ?? [...settings.check, ...item.checks]).includes(command);
  const excused = (goal ? checkViews(goal) : []).flatMap(({ state, command }) =>
    state === "pass" ? [] : realCommand(command),
  );
  const commands = [...new Set([...passing, ...passingOf(before)])].filter((command) => !excused.includes(command));
  const measure = commands.find((command) => command === settings.measure) ?? null;
  const plain = commands.filter((command) => command !== measure);
  return {
    ...{ commit, basis, wasInspected },
    settings: { ...settings, check: plain.filter(isOwn), guard: plain.filter((command) => !isOwn(command)), measure },
    baselineRuns: goal?.evidence.baseline?.runs.map((run) => ({ ...run, command: realCommand(run.command) })),
    acceptedTests: goal?.evidence.personEdits.flatMap(({ files }) => files),
  };
}

/** Its goal's settings, for the person's folder. With no goal at hand, as on another machine, they are the run's. */
export function settingsOf(context: Context, item: Item, landing: Landing): Settings {
  const goal = goalOf(context, item, landing);
  if (goal === undefined) return { ...DEFAULT_SETTINGS, ...context.options };
  const states = hiddenCheckViews(goal).map(({ state }) => state);
  const hiddenCheck = goal.settings.hiddenCheck.filter((_, at) => states[at] === "pass");
  const settings = { ...settingsToPassOn(goal), hiddenCheck };
  return { ...settings, ...movedCommands(settings, placeOf(context, item).copy.realCommand) };
}

function goalOf({ goals }: Context, { work }: Item, landing: Landing): Goal | undefined {
  const id = landing.goalId ?? work?.goalId;
  return id === undefined ? undefined : goals.byId(id);
}
