import type { Key, ViewAction } from "../../config/keys";
import { plural } from "../../goal/text";
import type { GoalView, HistoryEntry } from "../../goal/view";
import { costWords } from "../../goal/view-words";
import { BLANK, bold, clickable, heading, type Line, muted, pointer, spaces, span, spread, wrap } from "../draw/lines";
import type { Page } from "../draw/page";
import { Layer, type LayerHost } from "../layer";
import { diffLines } from "./diff-view";
import { Document } from "./document";
import { Restore } from "./restore";

export class History extends Layer {
  readonly place = "side";
  /** The index counts from the oldest entry, so that a new entry does not move the selection. */
  private selected = Math.max(0, (this.host.goal?.history.length ?? 0) - 1);

  draw(width: number): Page {
    const { goal } = this.host;
    if (!goal) return { body: [] };
    const rows = goal.history.map((entry, index) => {
      const chosen = index === this.selected;
      const lines = [
        [pointer(chosen), ...entryTitle(goal, entry, width - 2)],
        ...(entry.note ? wrap(entry.note, width, { lead: [spaces(4)], tone: "muted", maxLines: chosen ? 4 : 1 }) : []),
      ];
      return lines.map((line) => clickable(line, () => this.openEntry(index)));
    });
    const total = `${plural(goal.passes, "pass", "passes")} · ${costWords(goal, goal)}`;
    return {
      header: [heading("HISTORY", [muted(total)], width), BLANK],
      body: rows.length > 0 ? rows.reverse().flat() : [[muted("Nothing has happened yet.")]],
      footer: this.footer(
        width,
        [
          ...this.arrowsHint("select"),
          ...this.hintFor("select", "diff"),
          ...this.hintFor("restore", "go back"),
          ...this.hintFor("restoreBest", "best"),
          ...this.hintFor("undoRestore", "undo"),
        ],
        "leave",
      ),
    };
  }

  protected handle(_key: Key, action: ViewAction | undefined): void {
    const count = this.host.goal?.history.length ?? 0;
    const pass = this.host.goal?.history[this.selected]?.pass ?? 0;
    const targets = { restore: pass, restoreBest: "best", restoreStart: 0, undoRestore: "undo" } as const;
    if (action !== undefined && action in targets)
      this.host.open(new Restore(this.host, targets[action as keyof typeof targets]));
    else if (action === "select" || action === "diff") this.openEntry(this.selected);
    else if (count > 0) this.selected = count - 1 - this.step(count - 1 - this.selected, count, action);
  }

  private openEntry(index: number): void {
    const entry = this.host.goal?.history[index];
    if (!entry) return;
    this.selected = index;
    this.host.open(new EntryDiff(this.host, entry));
  }
}

class EntryDiff extends Layer {
  readonly place = "side";
  private readonly diff: Document | null;

  constructor(
    host: LayerHost,
    private readonly entry: HistoryEntry,
  ) {
    super(host);
    const { from, to } = entry;
    const changed = (): void => host.changed();
    this.diff = from && to ? new Document(() => host.actions.loadDiff(from, to), diffLines, changed) : null;
  }

  draw(width: number): Page {
    const { goal } = this.host;
    return {
      header: [heading("HISTORY", [], width), goal ? entryTitle(goal, this.entry, width) : BLANK, BLANK],
      body: [
        ...(this.entry.note ? [...wrap(this.entry.note, width), BLANK] : []),
        ...(this.diff?.lines(width) ?? [[muted("No copy of the files was saved for this entry.")]]),
      ],
      footer: this.footer(width, this.arrowsHint("scroll"), "back"),
    };
  }

  protected handle(_key: Key, action: ViewAction | undefined): void {
    this.scrollBy(action);
  }
}

function entryTitle(goal: GoalView, entry: HistoryEntry, width: number): Line {
  const what = entry.kind === "incident" ? "Event" : "Progress note";
  const name = entry.kind === "pass" ? bold(`Pass ${entry.pass}`) : span(`${what} in pass ${entry.pass}`);
  const unchanged = entry.from !== null && entry.from === entry.to ? "  no edits" : "";
  const time = new Date(entry.at).toTimeString().slice(0, 5);
  const cost = entry.kind === "pass" ? `${costWords(goal, entry)} · ` : "";
  return spread([name, muted(unchanged)], [muted(`${cost}${time}`)], width);
}
