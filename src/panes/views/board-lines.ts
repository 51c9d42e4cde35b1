import type { ItemView } from "../../backlog/board";
import { costText } from "../../backlog/report";
import { needsPerson } from "../../backlog/review-order";
import type { ItemDetail } from "../../backlog/show-item";
import { auditLabel } from "../../goal/proof-words";
import { isFinal } from "../../goal/records";
import { creditsText } from "../../goal/text";
import { overridden } from "../../goal/view-words";
import type { BoardSource } from "../board-source";
import { BLANK, heading, type Line, muted, span, wrap } from "../draw/lines";
import { diffLines, linesMeter, spotLines } from "./diff-view";
import { askedLines } from "./item-list";
import { type Mark, mark } from "./marks";

const MOST_FILES = 20;

export function boardHeader({ view, trouble }: BoardSource, width: number): Line[] {
  const { audit, verdict } = view;
  const sign: Mark = verdict === "pass" ? ["✓", "success"] : verdict === "fail" ? ["✗", "danger"] : ["○", "muted"];
  return [
    heading("BACKLOG", [muted(costText(view))], width),
    ...(view.objective === null ? [] : wrap(view.objective, width, { bold: true, maxLines: 1 })),
    ...(audit === null ? [] : wrap(audit.text, width, { lead: [mark(sign)], tone: sign[1], maxLines: 2 })),
    ...(trouble === null ? wrap(view.reason, width, { maxLines: 3 }) : warningLines(trouble, width)),
  ];
}

/** What the Inspector holds against the whole, which comes before any item. */
export function findingsLines({ view: { audit, verdict } }: BoardSource, width: number): Line[] {
  if (audit === null || verdict === "pass" || audit.findings === "") return [];
  return [
    heading("THE WHOLE", [], width),
    ...wrap(audit.findings, width),
    ...wrap(audit.next ?? "", width, { tone: "muted" }),
    BLANK,
  ];
}

export function boardNotes({ warnings }: BoardSource, width: number): Line[] {
  return section(
    "WARNINGS",
    warnings.flatMap((warning) => warningLines(warning, width)),
    width,
  );
}

/** Where an item stands. Until it has work to show, also what it asks for. */
export function standingLines(item: ItemView, width: number): Line[] {
  const { key, title, reason, basis, credits, commit, keptOn } = item;
  const facts = [basis, credits > 0 && creditsText(credits), commit?.slice(0, 8)].filter(Boolean).join(" · ");
  return [
    heading(`ITEM ${key}`, facts === "" ? [] : [muted(facts)], width),
    ...wrap(title, width, { bold: true }),
    ...(needsPerson(item) ? warningLines(reason, width) : wrap(reason, width, { tone: "muted" })),
    ...(keptOn === null ? [] : wrap(`Its work is kept on ${keptOn}.`, width, { tone: "muted" })),
    ...(commit === null && !needsPerson(item) ? askedLines(item, width) : []),
  ];
}

/** An item's work, with what the person should doubt ahead of the rest. */
export function workLines(
  { item, goal, summary, caveats, proof, lines, files, diff }: ItemDetail,
  width: number,
): Line[] {
  const overrides = goal !== null && needsPerson(item) && !isFinal(goal.status) ? overridden(goal).map(auditLabel) : [];
  const doubts = [...caveats, ...(overrides.length > 0 ? [`Accepting it overrides: ${overrides.join(", ")}`] : [])];
  const named = files.slice(0, MOST_FILES).map(({ path, change }): Line => [muted(`${change.padEnd(9)}`), span(path)]);
  const more = files.length > MOST_FILES ? [[muted(`and ${files.length - MOST_FILES} more`)]] : [];
  const proofs = proof
    .filter((text) => text !== item.reason)
    .flatMap((text) => wrap(text, width, { lead: [muted("• ")] }));
  return [
    ...section("LOOK AT", [...doubts.flatMap((text) => warningLines(text, width)), ...spotLines(lines, width)], width),
    ...section("THE AGENT SAYS", summary === null ? [] : wrap(summary, width), width),
    ...section("PROOF", [...linesMeter(lines, width), ...proofs], width),
    ...section("FILES", [...named, ...more], width),
    ...section("DIFF", files.length === 0 ? [] : diffLines(diff, width, lines), width),
  ];
}

function section(title: string, lines: Line[], width: number): Line[] {
  return lines.length === 0 ? [] : [BLANK, heading(title, [], width), ...lines];
}

function warningLines(text: string, width: number): Line[] {
  return wrap(text, width, { tone: "warning", lead: [span("! ", "warning")], maxLines: 12 });
}
