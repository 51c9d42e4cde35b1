import type { BacklogView } from "../../backlog/board";
import { costText } from "../../backlog/report";
import { oneLine, plainText } from "../../goal/text";
import type { BoardSource } from "../../panes/board-source";

export function bannerText({ view: { items, outcome }, trouble }: BoardSource): string {
  const landed = items.filter(({ commit }) => commit !== null).length;
  const total = items.filter(({ status }) => status !== "done-before").length;
  const state = outcome === null ? (trouble === null ? "" : ", waiting") : outcome === "achieved" ? "" : ", needs you";
  return `BACKLOG ${landed}/${total} landed${state}`;
}

export const CANNOT_ASK =
  "Items outside the main pane cannot ask for permission to edit. Start goal-shell with, say, --allow-all-tools.";

export function closingText(view: BacklogView, fault: string | null): string {
  if (view.items.length === 0) return fault === null ? "" : `\n${plainText(fault)}\n`;
  const rows = [
    `Backlog   ${view.branch}`,
    view.audit !== null && `Verdict   ${view.audit.text}`,
    `Outcome   ${oneLine(fault ?? view.reason)}`,
    `Used      ${costText(view)}`,
    view.outcome !== "achieved" && `To go on: ${view.command}`,
    "`goalctl backlog review` shows each item, and offers to merge.",
  ];
  return `\n${plainText(rows.filter(Boolean).join("\n"))}\n`;
}
