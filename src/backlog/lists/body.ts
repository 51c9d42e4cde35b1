import type { MarkdownLine } from "../../config/markdown-lines";

/** In a task's free text, bullets under "Acceptance criteria" are criteria, and other open checkboxes sub-tasks. */
export function listsIn(lines: MarkdownLine[]): { requirements: string[]; tasks: string[] } {
  const [requirements, tasks]: [string[], string[]] = [[], []];
  let underCriteria = false;
  let list: string[] | undefined;
  for (const { kind, text, box } of lines) {
    if (kind === "code" || kind === "markup") continue;
    if (kind === "heading" || (kind !== "item" && /^.{1,40}(:|\*\*)$/.test(text))) {
      underCriteria = /criteria|definition of done|done when/i.test(text);
      list = undefined;
    } else if (kind === "item") {
      list = underCriteria ? requirements : box === "open" ? tasks : undefined;
      list?.push(text);
    } else if (kind === "wrapped") {
      list?.push(`${list.pop()} ${text}`);
    }
  }
  return { requirements, tasks };
}
