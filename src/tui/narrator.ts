import { announce } from "../panes/announce";
import type { Spoken } from "../panes/spoken";
import type { Shell } from "./shell";

const LABEL = "goal-shell: ";
/** The rows below Copilot that hold the latest news. */
const NEWS_ROWS = 3;

/** For a screen reader: says in plain lines what the panes would show, and only what is new. */
export class Narrator {
  readonly #shell: Shell;
  #last: Spoken = { goal: null, lines: [], typed: null };

  constructor(shell: Shell) {
    this.#shell = shell;
  }

  speak(): void {
    const { panes, stage } = this.#shell;
    const { spoken, hasKeyboard } = panes;
    const news = newsOf(this.#last, spoken);
    stage.setChildSize(stage.size.cols, stage.size.rows - NEWS_ROWS);
    // A dialog is a plain run of lines on a screen of its own.
    stage.setCovered(hasKeyboard);
    stage.writeOutside(hasKeyboard ? inDialog(news, this.#last.typed, spoken.typed) : this.#belowCopilot(news));
    this.#last = spoken;
  }

  #belowCopilot(news: string[]): string {
    if (news.length === 0) return "";
    const { cols, rows } = this.#shell.stage.size;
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
