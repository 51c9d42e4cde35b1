import type { ItemView } from "../../backlog/board";
import type { ItemDetail } from "../../backlog/show-item";
import { messageOf } from "../../goal/errors";
import { BLANK, type Line, muted, span, wrap } from "../draw/lines";
import { workLines } from "./board-lines";
import { diffLines, MarkCursor } from "./diff-view";

/** One item's work, which is loaded once and laid out once for each width. */
export class ItemWork {
  readonly marks = new MarkCursor();
  #state: ItemDetail | { error: string } | undefined;
  #laidOut: { layout: string; lines: Line[] } | undefined;

  constructor(
    readonly version: string,
    loading: Promise<ItemDetail>,
    loaded: () => void,
  ) {
    void loading
      .catch((error: unknown) => ({ error: messageOf(error) }))
      .then((state) => {
        this.#state = state;
        loaded();
      });
  }

  /** Changes when the item has other work to show. It is undefined while it has none, or the agent is changing it. */
  static versionOf({ key, status, goalId, commit, keptOn, credits }: ItemView): string | undefined {
    const hasWork = status !== "active" && (goalId ?? commit ?? keptOn) !== null;
    return hasWork ? [key, status, goalId, commit, credits].join(" ") : undefined;
  }

  lines(width: number, onlyDiff: boolean): Line[] {
    const state = this.#state;
    if (state === undefined) return [BLANK, [muted("Loading…")]];
    if ("error" in state) return wrap(state.error, width, { tone: "danger", lead: [span("✗ ", "danger")] });
    const layout = `${width} ${onlyDiff}`;
    if (this.#laidOut?.layout !== layout)
      this.#laidOut = { layout, lines: onlyDiff ? diffLines(state.diff, width, state.lines) : workLines(state, width) };
    return this.#laidOut.lines;
  }
}
