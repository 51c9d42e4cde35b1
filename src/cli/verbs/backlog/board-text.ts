import type { BacklogView, ItemView } from "../../../backlog/board";
import { costText } from "../../../backlog/report";
import { formatCredits, listSome, oneLine } from "../../../goal/text";
import { columns } from "../../columns";

export function boardText(view: BacklogView): string {
  const { items, reason, outcome, command } = view;
  const rows = items.map(({ key, status, basis, credits, commit, title }) => [
    ...[key, status, basis ?? "", credits > 0 ? formatCredits(credits) : ""],
    ...[commit?.slice(0, 8) ?? "", oneLine(title, 60)],
  ]);
  const needs = items
    .filter(({ next }) => next !== null)
    .map((item) => `${item.key}: ${oneLine(item.reason)}\n  ${item.next}`);
  const goOn = outcome === null || outcome === "achieved" ? "" : `\nTo go on: ${command}`;
  const hasLanded = items.some(({ commit }) => commit !== null);
  const open = outcome === "achieved" ? items.filter(({ retriable }) => retriable) : [];
  const retriable = open.find(({ status }) => status === "skipped") ?? (hasLanded ? undefined : open[0]);
  const again = retriable ? `\nTo take an item up again: goalctl backlog retry ${retriable.key}` : "";
  const table = columns([["ITEM", "STATUS", "BASIS", "CREDITS", "COMMIT", "TITLE"], ...rows]);
  return [verdictLines(view), table, needs.join("\n"), `${reason}\nIt has cost ${costText(view)}.${goOn}${again}`]
    .filter(Boolean)
    .join("\n\n");
}

function verdictLines({ audit, verdict }: BacklogView): string {
  return audit === null
    ? ""
    : [audit.text, verdict === "pass" ? "" : audit.findings, audit.next].filter(Boolean).join("\n");
}

/** The list as it was understood, for `--dry-run`. */
export function listText({ objective, items }: BacklogView): string {
  const describe = ({ key, title, status, after, requirements, tasks, checks }: ItemView): string[] => [
    `${key}. ${title}${status === "waiting" ? "" : ` (${status})`}`,
    ...(after.length > 0 ? [`  after: ${listSome(after, 20)}`] : []),
    ...requirements.map((text) => `  requires: ${oneLine(text)}`),
    ...tasks.map((text) => `  sub-task: ${oneLine(text)}`),
    ...checks.map((text) => `  check: ${oneLine(text)}`),
  ];
  return [...(objective === null ? [] : [`Objective: ${oneLine(objective, 300)}`]), ...items.flatMap(describe)].join(
    "\n",
  );
}
