import { isatty } from "node:tty";
import type { BacklogView } from "../../../backlog/board";
import type { BacklogJournal } from "../../../backlog/journal";
import { readBoard } from "../../../backlog/requests";
import { canGoOn, isToReview, reviewOrder } from "../../../backlog/review-order";
import { type ItemDetail, itemText, showItem } from "../../../backlog/show-item";
import { actorOf } from "../../../integrations/requests/actor";
import { columns } from "../../columns";
import { EXIT_CODES, note, print } from "../../output";
import type { Invocation } from "../../verb";
import { boardText } from "./board-text";
import type { BacklogFlags } from "./flags";
import { laterAgent } from "./later-agent";

const RULE = `\n\n${"─".repeat(72)}\n`;

export async function review(journal: BacklogJournal, invocation: Invocation<BacklogFlags>): Promise<number> {
  const { json, env } = invocation;
  const agent = laterAgent(journal, env);
  // The screen's keys are the person's decisions, so an agent only ever gets the text.
  if (json || !isatty(0) || !isatty(1) || env.TERM === "dumb" || actorOf(env) !== "person") {
    const view = readBoard(journal);
    for (const warning of view.warnings) note(`Warning: ${warning}`);
    const items: ItemDetail[] = [];
    for (const { key } of reviewOrder(view).filter(isToReview)) items.push(await showItem({ journal, agent }, key));
    const text = [boardText({ ...view, items: reviewOrder(view) }), ...items.map(itemText), waysOn(view)];
    print(json, { ok: true, outcome: view.outcome, backlog: view, items }, text.filter(Boolean).join(RULE));
    return 0;
  }
  const { reviewOnScreen } = await import("../../../tui/backlog/review-screen");
  const { ProcessTerminal } = await import("../../../terminal/process-terminal");
  const { next, said } = await reviewOnScreen(journal, agent, new ProcessTerminal());
  if (next === "go-on") {
    const flags = { cwd: journal.backlog.root, branch: journal.backlog.branch };
    return (await import("./run")).runFromList({ ...invocation, operands: ["run"], flags }, ["backlog", "run"]);
  }
  print(false, {}, said ?? boardText(readBoard(journal)));
  return next === "leave" ? 0 : EXIT_CODES.interrupted;
}

function waysOn(view: BacklogView): string {
  const when = (holds: boolean, ...rows: string[][]): string[][] => (holds ? rows : []);
  const rows = [
    ...when(
      view.items.some(({ status }) => status === "review"),
      ["approve KEY", "Accepts an item as it is"],
    ),
    ...when(
      view.items.some(isToReview),
      ["reject KEY NOTE", "Sends it back, or answers its blocker"],
      ["drop KEY", "Takes it off the branch"],
    ),
    ...when(canGoOn(view), ["run", "Goes on with what is left"]),
    ...when(
      view.items.some(({ commit }) => commit !== null),
      ["merge", "Brings what landed onto your branch"],
      ["pr", "Opens a pull request"],
    ),
  ];
  return rows.length === 0 ? "" : columns(rows.map(([command, does = ""]) => [`goalctl backlog ${command}`, does]));
}
