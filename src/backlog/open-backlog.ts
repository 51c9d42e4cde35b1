import { UsageError } from "../goal/errors";
import { redact } from "../goal/redact";
import { type GoalOptions, hasCommands } from "../goal/settings";
import { listSome, oneLine, plural } from "../goal/text";
import { redactTyped } from "../goal/typed-words";
import { fields } from "../workspace/git";
import { type Backlog, foldBacklog, type Item } from "./backlog";
import { type BacklogView, boardOf, doubtAbout } from "./board";
import type { Branch } from "./branch";
import type { Listed } from "./events";
import { hashOf } from "./hash";
import { ItemGoals } from "./item-goals";
import { BacklogJournal } from "./journal";
import type { Brief, TaskList } from "./lists/list";
import { matchItems } from "./match-items";
import { backlogId } from "./paths";
import { takePlanningCredits } from "./plan/planning-credits";
import { isWanted } from "./schedule";

export const COMMITS_ANYWAY =
  "--commit adds nothing to a backlog: each item lands as one commit on the backlog's branch, with no commit for each iteration.";

/** Starts the backlog's branch from HEAD, or checks that it is still there. */
export async function openBranch(journal: BacklogJournal, branch: Branch, root: string): Promise<void> {
  const { backlog } = journal;
  const [tip, head] = [await branch.find(), await branch.repo.head()];
  if (backlog.root === "" && tip !== undefined)
    throw new UsageError(`The branch ${branch.name} exists, and is no backlog's. Name a new one with --branch.`);
  await branch.requireFree();
  if (tip !== undefined) return;
  const latest = backlog.landed.at(-1)?.landing?.commit;
  if (latest !== undefined && !(await branch.contains(latest, head))) {
    throw new UsageError(
      `The branch ${branch.name} is gone, and HEAD lacks what landed on it. To go on, make it again: \`git branch ${branch.name} ${latest.slice(0, 12)}\`. To start over, name a new one with --branch.`,
    );
  }
  journal.append({ type: "created", root, branch: branch.name, base: head });
  await branch.move(undefined, head);
}

/** Records the list, if it is new or has changed. Returns what the person should know of how their edits were read. */
export function takeList(journal: BacklogJournal, list: TaskList): string[] {
  const hash = hashOf([list.items, list.brief]);
  const titles = landedTitles(journal.backlog);
  if (hash !== journal.backlog.listHash)
    journal.append({ type: "listed", hash, items: itemsOf(list, journal), brief: briefOf(list) });
  if (journal.backlog.brief.objective !== null) takePlanningCredits(journal);
  return editWarnings(journal.backlog, titles);
}

/** The board as a run on this list would find it. Nothing is written. */
export function previewList(
  home: string,
  root: string,
  branch: string,
  list: TaskList,
  acceptChecks: boolean = false,
): { view: BacklogView; warnings: string[] } {
  const journal = new BacklogJournal(home, backlogId(root, branch));
  const titles = landedTitles(journal.backlog);
  const taken = acceptChecks ? list : withoutChecks(list);
  // The items are matched as a run would match them, and shown with the commands that they suggest.
  const items = itemsOf(taken, journal).map((item, at) => ({ ...item, checks: list.items[at]?.checks ?? [] }));
  foldBacklog(journal.backlog, { type: "listed", hash: "", items, brief: briefOf(list) });
  const view = boardOf(journal.backlog, new ItemGoals(home).of, journal.isRunning, [...journal.problems]);
  const warnings = [...journal.problems, ...editWarnings(journal.backlog, titles), ...taken.warnings];
  return { view: { ...view, branch, outcome: null, reason: "Nothing was started." }, warnings };
}

function landedTitles({ landed }: Backlog): Map<Item, string> {
  return new Map(landed.map((item) => [item, item.title]));
}

function editWarnings({ items }: Backlog, landedAs: Map<Item, string>): string[] {
  return [...items.values()].flatMap((item) => {
    const earlier = landedAs.get(item) ?? item.title;
    if (earlier !== item.title)
      return `Item ${item.key} has landed as "${oneLine(earlier, 100)}", and does not run again.`;
    if (item.resembles === undefined || !isWanted(item)) return [];
    const { reason, next } = doubtAbout(item);
    return `Item ${item.key} waits for you. ${reason} ${next}`;
  });
}

function briefOf({ brief }: TaskList): Brief | undefined {
  if (brief === undefined) return undefined;
  const { objective, requirements, notes } = brief;
  return {
    objective: objective && redactTyped(objective),
    requirements: requirements.map(redactTyped),
    notes: redactTyped(notes),
  };
}

function itemsOf(list: TaskList, { backlog }: BacklogJournal): Listed[] {
  const masked = list.items.map((item) => ({
    ...item,
    title: redactTyped(item.title),
    details: redactTyped(item.details),
    requirements: item.requirements.map(redactTyped),
    tasks: item.tasks.map(redact),
  }));
  return matchItems({ ...list, items: masked }, [...backlog.items.values()]);
}

/** The list without its commands, which are only suggestions until the person accepts them. */
export function withoutChecks(list: TaskList): TaskList {
  const commands = [...new Set(list.items.flatMap(({ checks, mark }) => (mark === "open" ? checks : [])))];
  const shown = listSome(commands.map((command) => `\`${oneLine(command, 100)}\``));
  const warning = `The list suggests ${plural(commands.length, "command")}, which will not run without --accept-checks: ${shown}.`;
  const items = list.items.map((item) => ({ ...item, checks: [] }));
  return { ...list, items, warnings: [...list.warnings, ...(commands.length > 0 ? [warning] : [])] };
}

/** Says which goal flags will not do for the items what the person may expect. */
export function flagWarnings(options: GoalOptions, { items }: Backlog): string[] {
  const isChecked = hasCommands(options) || [...items.values()].some(({ checks }) => checks.length > 0);
  return [!isChecked && "With no --check, nothing can prove these items.", options.commit && COMMITS_ANYWAY].filter(
    (line) => typeof line === "string",
  );
}

/** Says which of the person's files the items will not see. */
export async function uncommittedWarning({ repo }: Branch): Promise<string | undefined> {
  const entries = fields(await repo.git(["status", "--porcelain", "-z", "--no-renames"]));
  const paths = entries.map((entry) => oneLine(entry.slice(3)));
  return paths.length === 0 ? undefined : `Your uncommitted changes are not included: ${listSome(paths)}.`;
}
