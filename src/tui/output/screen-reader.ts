import { announce } from "../../panes/announce";
import type { Panes } from "../../panes/panes";
import type { Spoken } from "../../panes/spoken";
import type { Compositor } from "../../terminal/compositor";

const LABEL = "goal-shell: ";
/** This many rows below Copilot show the latest changes. */
const NEWS_ROWS = 3;
const NOTHING: Spoken = { goal: null, lines: [], typed: null };

/** Prints what is new in the panes as plain lines, which a screen reader can speak. */
export class ScreenReader {
  #last = NOTHING;

  constructor(
    private readonly panes: Pick<Panes, "spoken" | "hasKeyboard">,
    private readonly compositor: Compositor,
  ) {}

  /** Makes everything new again, for a terminal that has just attached. */
  startOver(): void {
    this.#last = NOTHING;
  }

  speak(): void {
    const { panes, compositor } = this;
    const { spoken, hasKeyboard } = panes;
    const news = newsOf(this.#last, spoken);
    compositor.setChildSize(compositor.size.cols, compositor.size.rows - NEWS_ROWS);
    // A dialog is printed line by line on a blank screen.
    compositor.setCovered(hasKeyboard);
    compositor.writeOutside(hasKeyboard ? inDialog(news, this.#last.typed, spoken.typed) : this.#belowCopilot(news));
    this.#last = spoken;
  }

  #belowCopilot(news: string[]): string {
    if (news.length === 0) return "";
    const { cols, rows } = this.compositor.size;
    const lines = linesOf(LABEL + news.join(" "), cols - 1).slice(0, NEWS_ROWS);
    return `\x1b7\x1b[m\x1b[${Math.max(1, rows - NEWS_ROWS + 1)}H\x1b[J${lines.join("\x1b[E")}\x1b8`;
  }
}

function newsOf(last: Spoken, { goal, lines }: Spoken): string[] {
  return [...announce(last.goal, goal), ...lines.filter((line) => !last.lines.includes(line))];
}

function inDialog(news: string[], before: string | null, typed: string | null): string {
  if (news.length > 0) return `\r\x1b[K${news.join("\r\n")}\r\n${typed ?? ""}`;
  if (typed === null || typed === before) return "";
  return before !== null && typed.startsWith(before) ? typed.slice(before.length) : `\r\x1b[K${typed}`;
}

function linesOf(text: string, width: number): string[] {
  const most = Math.max(1, width);
  return text.match(new RegExp(`\\S.{0,${most - 1}}(?= |$)|\\S{${most}}`, "gu")) ?? [];
}
