import type { QueueItem } from "../../goal/records";
import type { GoalView } from "../../goal/view";
import { heading, type Line, muted, wrap } from "../draw/lines";
import { itemMark, mark, TODO_MARKS } from "./marks";

const RECENTLY_CLOSED = 3;

/** Hides finished items, then open ones, to stay within about `room` lines. */
export function queueSection({ queue, todos }: GoalView, width: number, room: number): Line[] {
  if (queue.length + todos.length === 0) return [];
  const closed = queue.filter(({ state }) => state !== "open");
  const left = queue.length - closed.length;
  const title = heading("QUEUE", queue.length === 0 ? [] : [muted(left > 0 ? `${left} left` : "all closed")], width);
  const doneTodos = todos.filter(({ status }) => status === "done").length;
  const list = (closedShown: number, maxLines: number): Line[] => {
    const folded = new Set(closed.slice(0, Math.max(0, closed.length - closedShown)));
    const shownTodos = todos.filter(({ status }) => status !== "done" || doneTodos <= closedShown);
    return [
      ...(folded.size > 0 ? [[muted(`  ${folded.size}${folded.size < closed.length ? " more" : ""} closed`)]] : []),
      ...queue.filter((item) => !folded.has(item)).flatMap((item) => itemLines(item, width, [], maxLines)),
      ...(todos.length > 0 ? [[muted(`Copilot's todos, ${doneTodos} of ${todos.length} done`)]] : []),
      ...shownTodos.flatMap(({ title: text, status }) =>
        wrap(text, width, { lead: [mark(TODO_MARKS[status])], tone: status === "done" ? "muted" : "text", maxLines }),
      ),
    ];
  };
  const roomy = list(RECENTLY_CLOSED, 2);
  if (roomy.length < room) return [title, ...roomy];
  const tight = list(0, 1);
  const kept = Math.max(3, room - 2);
  if (tight.length <= kept + 1) return [title, ...tight];
  return [title, ...tight.slice(0, kept), [muted(`  and ${tight.length - kept} more`)]];
}

export function itemLines(item: QueueItem, width: number, lead: Line, maxLines: number): Line[] {
  const { id, kind, state, text } = item;
  const closedAs = state === "dropped" || state === "struck" ? `(${state}) ` : "";
  return wrap(`${closedAs}${text}`, width, {
    lead: [...lead, mark(itemMark(item)), ...(kind === "task" ? [] : [muted(`${id} `)])],
    tone: state === "open" ? "text" : "muted",
    maxLines,
  });
}
