import { join } from "node:path";
import { quotedCommand, redact } from "../goal/redact";
import { type GoalOptions, hasCommands } from "../goal/settings";
import { listSome, oneLine, plural } from "../goal/text";
import { redactTyped } from "../goal/typed-words";
import { fields } from "../workspace/git";
import { type Backlog, foldBacklog, type Item } from "./backlog";
import { type BacklogView, boardOf, doubtAbout } from "./board";
import { Branch } from "./branch";
import { type Context, placeOf } from "./context";
import type { Listed } from "./events";
import { hashOf } from "./hash";
import { ItemGoals } from "./item-goals";
import { BacklogJournal } from "./journal";
import type { Brief, TaskList } from "./lists/list";
import { matchItems } from "./match-items";
import { isMergedInto } from "./merged";
import { planStart, type Start } from "./nights";
import { backlogId } from "./paths";
import { takePlanningCredits } from "./plan/planning-credits";
import { isWanted } from "./schedule";

export const COMMITS_ANYWAY =
  "--commit adds nothing to a backlog: each item lands as one commit on the backlog's branch, with no commit for each iteration.";

/** Makes the branch that this run lands on. It starts from HEAD, unless the night before is not over. */
export async function openBranch(context: Context, root: string): Promise<Start> {
  const { journal, branch, goals } = context;
  const start = await planStart(journal.backlog, branch, root, goals.of);
  if (start.restart === undefined) return start;
  const { event, from, to } = start.restart;
  for (const item of journal.backlog.landed) await placeOf(context, item).empty();
  const kept = from && (await keepIfDifferent(branch, from, to));
  journal.append(event);
  await branch.move(from, to);
  if (!kept) return start;
  return {
    ...start,
    notice: `${start.notice ?? ""} Its commits differ from those merged, and are kept on ${kept}.`.trim(),
  };
}

/** The person may have amended a commit after merging it. Resolves with the side branch, if one was needed. */
async function keepIfDifferent({ repo, name }: Branch, tip: string, head: string): Promise<string | undefined> {
  if (await isMergedInto(repo, tip, head, { exactly: true })) return undefined;
  const side = new Branch(repo, `${name}-kept/night-${tip.slice(0, 7)}`);
  if ((await side.find()) === undefined) await side.move(undefined, tip);
  return side.name;
}

/** Records the list, if it is new or has changed. Returns what the person should know of how their edits were read. */
export function takeList(journal: BacklogJournal, list: TaskList): string[] {
  const hash = hashOf([list.items, list.brief]);
  const titles = landedTitles(journal.backlog);
  const mixed = otherObjective(journal.backlog, list);
  if (hash !== journal.backlog.listHash)
    journal.append({ type: "listed", hash, items: itemsOf(list, journal), brief: briefOf(list) });
  if (journal.backlog.brief.objective !== null) takePlanningCredits(journal);
  return [...mixed, ...editWarnings(journal.backlog, titles)];
}

/** The board as a run on this list would find it. Nothing is written. */
export async function previewList(
  home: string,
  root: string,
  branch: Branch | string,
  list: TaskList,
  accepted: readonly string[],
): Promise<{ view: BacklogView; warnings: string[] }> {
  const name = typeof branch === "string" ? branch : branch.name;
  const journal = new BacklogJournal(home, backlogId(root, name));
  const { backlog } = journal;
  const goalOf = new ItemGoals(home).of;
  const start =
    typeof branch === "string" || journal.isRunning ? undefined : await planStart(backlog, branch, root, goalOf);
  if (start?.restart !== undefined) foldBacklog(backlog, start.restart.event);
  const titles = landedTitles(backlog);
  const taken = withChecks(list, accepted);
  // The items are matched as a run would match them, and shown with the commands that they suggest.
  const items = itemsOf(taken, journal).map((item, at) => ({ ...item, checks: list.items[at]?.checks ?? [] }));
  foldBacklog(backlog, { type: "listed", hash: "", items, brief: briefOf(list) });
  const view = boardOf(backlog, goalOf, journal.isRunning, [...journal.problems]);
  const warnings = [journal.problems, start?.warning ?? [], editWarnings(backlog, titles), taken.warnings].flat();
  const reason = [start?.notice, "Nothing was started."].filter(Boolean).join(" ");
  return { view: { ...view, branch: name, outcome: null, reason }, warnings };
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

function otherObjective({ brief: { objective }, landed, branch }: Backlog, list: TaskList): string[] {
  if (objective === null || landed.length === 0 || objective === briefOf(list)?.objective) return [];
  return [
    `${branch} is not merged, and holds ${plural(landed.length, "item")} for another objective: "${oneLine(objective, 100)}". These items land on top. To keep them apart, stop, and name a new --branch.`,
  ];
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

export function commandsIn({ items }: TaskList): string[] {
  return [...new Set(items.flatMap(({ checks }) => checks))];
}

/** A list's commands are only suggestions, so this leaves out those that the person has not accepted. */
export function withChecks(list: TaskList, accepted: readonly string[]): TaskList {
  const open = list.items.filter(({ mark }) => mark === "open");
  const commands = commandsIn({ ...list, items: open }).filter((command) => !accepted.includes(command));
  const shown = listSome(commands.map((command) => quotedCommand(command, 100)));
  const warning = `The list suggests ${plural(commands.length, "command")}, which will not run without --accept-checks: ${shown}.`;
  const items = list.items.map((item) => ({ ...item, checks: item.checks.filter((each) => accepted.includes(each)) }));
  return { ...list, items, warnings: [...list.warnings, ...(commands.length > 0 ? [warning] : [])] };
}

/** Says which goal flags will not do for the items what the person may expect. */
export function flagWarnings(options: GoalOptions, { items }: Backlog): string[] {
  const isChecked = hasCommands(options) || [...items.values()].some(({ checks }) => checks.length > 0);
  return [!isChecked && "With no --check, nothing can prove these items.", options.commit && COMMITS_ANYWAY].filter(
    (line) => typeof line === "string",
  );
}

/** Says which of the person's files the items will not see. They have no need of the list's own file. */
export async function uncommittedWarning({ repo }: Branch, listFile?: string | null): Promise<string | undefined> {
  const entries = fields(await repo.git(["status", "--porcelain", "-z", "--no-renames"]));
  const paths = entries.map((entry) => entry.slice(3)).filter((path) => join(repo.place.top, path) !== listFile);
  const shown = listSome(paths.map((path) => oneLine(path)));
  return paths.length === 0 ? undefined : `Your uncommitted changes are not included: ${shown}.`;
}
