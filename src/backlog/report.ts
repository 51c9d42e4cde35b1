import { formatDuration } from "../goal/duration";
import { linesSummary } from "../goal/lines-words";
import { formatCredits, oneLine } from "../goal/text";
import { code, prose } from "../proof/markdown";
import { spotItems } from "../proof/proof-sections";
import type { BacklogView, ItemView } from "./board";

/** GitHub takes 65,536 characters in a pull request's description. */
const LONGEST_PAGE = 60_000;
const MOST_SPOTS = 20;

/** One page of Markdown: what needs the person, what landed and on what proof, and what it cost. */
export function renderReport(view: BacklogView): string {
  for (let most = view.items.length; ; most = Math.floor(most / 2)) {
    const page = render(view, most);
    if (page.length <= LONGEST_PAGE || most === 0) return page;
  }
}

export function costText({ credits, totalCredits, activeMs, totalTime }: BacklogView): string {
  const time = formatDuration(Math.max(1000, Math.round(activeMs / 1000) * 1000));
  const spent = `${formatCredits(credits)}${totalCredits === null ? "" : ` of ${formatCredits(totalCredits)}`} credits`;
  return `${spent} in ${time}${totalTime === null ? "" : ` of ${formatDuration(totalTime)}`}`;
}

/** The lines' numbers are those of the item's own commit. */
function linesToRead({ lines }: ItemView): string[] {
  const spots = spotItems(lines);
  const more = spots.length > MOST_SPOTS ? [`and ${spots.length - MOST_SPOTS} more`] : [];
  return [linesSummary(lines), ...spots.slice(0, MOST_SPOTS), ...more];
}

function render(view: BacklogView, most: number): string {
  const { items, branch, reason, command, outcome } = view;
  const section = (title: string, chosen: ItemView[], describe: (item: ItemView) => string[]): string[] => {
    const entries = chosen.slice(0, most).map((item) => {
      const head = `- **${prose(`${item.key}: ${oneLine(item.title, 200)}`)}**`;
      return [head, ...describe(item).map((line) => `  - ${line}`)].join("\n");
    });
    if (chosen.length > most) entries.push(`- And ${chosen.length - most} more: see \`goalctl backlog status\`.`);
    return chosen.length === 0 ? [] : [`## ${title}`, entries.join("\n")];
  };
  const why = ({ reason, credits, keptOn }: ItemView): string[] => [
    prose(oneLine(reason, 600)),
    ...(credits > 0 ? [`It has cost ${formatCredits(credits)} credits.`] : []),
    ...(keptOn === null ? [] : [`Its work is kept on ${code(keptOn)}.`]),
  ];
  const landed = items.filter(({ commit }) => commit !== null);
  const needsPerson = items.filter(({ next }) => next !== null);
  const notRun = items.filter(
    ({ commit, next, status }) => commit === null && next === null && status !== "done-before",
  );
  const ticked = items.filter(({ status }) => status === "done-before").length;
  const paragraphs = [
    `# Backlog ${code(branch)}`,
    prose(reason),
    ...section(
      "Lines to read",
      items.filter(({ lines }) => spotItems(lines).length > 0),
      linesToRead,
    ),
    ...section("Landed", landed, ({ commit, basis, credits, proof }) => [
      `${commit?.slice(0, 8)}, **${basis}**, ${formatCredits(credits)} credits`,
      ...proof.map(prose),
    ]),
    ...section("Needs you", needsPerson, (item) => [...why(item), prose(item.next ?? "")]),
    ...section("Not done yet", notRun, why),
    ...(ticked > 0 ? [`Marked as done in the list, and so not run: ${ticked}.`] : []),
    ...(outcome === "achieved" || outcome === null ? [] : [`To go on with the backlog: ${code(command)}`]),
    "## Cost",
    `${costText(view)}.`,
  ];
  return `${paragraphs.join("\n\n")}\n`;
}
