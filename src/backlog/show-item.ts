import type { FileChange } from "../goal/evidence";
import { linesSummary, placeOf as placeOfSpot, spotsOf } from "../goal/lines-words";
import { redact } from "../goal/redact";
import { creditsText, oneLine, plainText, shorten } from "../goal/text";
import type { GoalView } from "../goal/view";
import { viewOf } from "../goal/view-of";
import { caveatsOf, proofLines } from "../landing/account";
import { leftOutPlace } from "../landing/left-out-files";
import { createEngine } from "../runner/create-engine";
import { Journal } from "../store/journal";
import { PLAIN_DIFF } from "../workspace/git";
import { committedAs } from "./backlog";
import type { ItemView } from "./board";
import type { Caller } from "./caller";
import { openContext, placeOf } from "./context";
import { requireItem } from "./find-item";
import { followBranch } from "./follow-branch";
import { readBoard } from "./requests";

export interface ItemDetail {
  item: ItemView;
  /** Its latest goal. It is null before the item has started, and once that goal has been pruned. */
  goal: GoalView | null;
  summary: string | null;
  caveats: string[];
  proof: string[];
  lines: GoalView["lines"];
  files: FileChange[];
  /** It is bounded and has its secrets masked, so it is for reading only. */
  diff: string;
}

const LONGEST_DIFF = 500_000;

export async function showItem(
  { journal, agent }: Pick<Caller, "journal" | "agent">,
  key: string,
): Promise<ItemDetail> {
  const context = await openContext(journal, agent);
  const { repo } = context.branch;
  const item = requireItem(journal.backlog, key);
  await followBranch(journal, agent.env);
  const shown = readBoard(journal, context.goals).items.find((each) => each.key === item.key) as ItemView;
  const goal = item.work && context.goals.byId(item.work.goalId);
  const view = goal ? viewOf(goal) : null;
  const isOpen = context.goals.of(item) !== undefined;
  const landing = isOpen ? null : (committedAs(item) ?? item.takenOff);
  const commit = landing?.commit ?? (isOpen ? undefined : item.kept?.commit);
  const place = (goal && leftOutPlace(goal, agent.env)) ?? [];
  const account = {
    ...{ item: shown, goal: view, summary: shown.summary, lines: landing?.lines ?? view?.lines ?? null },
    caveats: [...(landing?.caveats ?? (view ? caveatsOf(view) : [])), place].flat(),
    proof: landing?.proof ?? (view ? proofLines(view).filter((line) => line !== view.reason) : []),
  };
  if (commit !== undefined) {
    const diff = await repo.git(["diff", ...PLAIN_DIFF, `${commit}^`, commit, "--"]);
    return {
      ...account,
      files: await repo.changes(`${commit}^`, commit),
      diff: redact(shorten(diff.toString(), LONGEST_DIFF)),
    };
  }
  const start = goal?.evidence.baseline?.snapshot;
  if (!goal || start === undefined) return { ...account, files: [], diff: "" };
  const engine = createEngine(Journal.open(journal.home, goal.id), placeOf(context, item).agent);
  const end = goal.completion?.snapshot ?? (await engine.project.snapshot());
  return { ...account, files: await engine.project.changes(start, end), diff: await engine.diff(start, end) };
}

export function itemText({ item, summary, caveats, proof, lines, files, diff }: ItemDetail): string {
  const section = (title: string, entries: string[]): string =>
    entries.length === 0 ? "" : [title, ...entries.map((entry) => `  ${oneLine(entry)}`)].join("\n");
  const state = [item.status, item.basis, item.commit?.slice(0, 8), item.credits > 0 && creditsText(item.credits)];
  const kept = item.keptOn && `Its work is kept on ${item.keptOn}.`;
  const spots = spotsOf(lines).map((spot) => `${placeOfSpot(spot)}: ${spot.words}`);
  return [
    section(
      `Item ${item.key}: ${oneLine(item.title)}`,
      [state.filter(Boolean).join(", "), item.commit === null && item.reason, kept].flatMap((line) => line || []),
    ),
    section("Changed lines", [linesSummary(lines), ...spots].filter(Boolean)),
    section("The agent says", summary === null ? [] : [summary]),
    section("Caveats", caveats),
    section("Proof", proof),
    section(
      "Files",
      files.map(({ change, path }) => `${change.padEnd(8)}  ${path}`),
    ),
    plainText(diff).trimEnd(),
    item.next ?? "",
  ]
    .filter(Boolean)
    .join("\n\n");
}
