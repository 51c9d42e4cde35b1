import { readMarkdown } from "../../config/markdown-lines";
import { UsageError } from "../../goal/errors";
import { listSome, oneLine } from "../../goal/text";
import { normalise } from "../../goal/wording";
import type { ListItem, TaskList } from "../lists/list";
import { parseList } from "../lists/read-list";
import type { Plan } from "./plan-file";

export const MOST_ITEMS = 15;
const NO_LIST = 'it has no list of items. Write each as "- [ ] What to do".';
const COVERS = /^[*_]*(?:covers?|requirements?)[*_:\s]+(?:R\d+(?:\W|and)*)+$/i;
const ID_MARK = /^R\d+\s*[:.–—-]\s*|\s*[([](?:covers:? )?R\d+(?:\W+R\d+)*[)\]]/gi;
const ASSUMED = /^[#*_\s]*(?:what (?:I|was) )?assum\w+[*_\s]*(?::[*_\s]*(.*))?$/i;

/** The items and assumptions in the planner's reply, or why it must go back. */
export function readPlan(
  reply: string,
  requirements: string[],
): Pick<Plan, "items" | "assumptions"> | { fault: string } {
  const text = unfenced(reply.replace(/\r\n?/g, "\n"));
  // Bullets alone may as well be questions or excuses.
  if (!readMarkdown(text).some(({ box }) => box === "open")) return { fault: NO_LIST };
  let list: TaskList;
  try {
    list = parseList(text, "the plan");
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { fault: error.refusals.includes("no-list") ? NO_LIST : error.message };
  }
  const open = list.items.filter(({ mark }) => mark === "open");
  if (open.length === 0) return { fault: NO_LIST };
  if (open.length > MOST_ITEMS)
    return {
      fault: `it has ${open.length} items, and ${MOST_ITEMS} are the most. Join small ones into whole changes.`,
    };
  const wanted = requirements.map((text, at) => ({ id: `R${at + 1}`, text }));
  const missed = wanted.filter((each) => !open.some((item) => takesOn(item, each)));
  const named = missed.map(({ id, text }) => `${id} (${oneLine(text, 200)})`);
  if (missed.length > 0)
    return {
      fault: `no item takes on ${listSome(named, 20)}. Add "- covers: ${missed[0]?.id}" under the item that does.`,
    };
  const items = open.map((item) => {
    // An item's goal numbers its own requirements, so it gets the person's words in place of their ids.
    const own = item.requirements.filter((text) => !COVERS.test(text)).map((text) => text.replace(ID_MARK, ""));
    const all = [...own, ...wanted.filter((each) => takesOn(item, each)).map(({ text }) => text)];
    const once = new Map(all.map((text) => [normalise(text), text]));
    return { ...item, title: item.title.replace(ID_MARK, ""), requirements: [...once.values()] };
  });
  return { items, assumptions: assumptionsIn(list.brief?.notes ?? "") };
}

/** A model may put its whole answer into a code block. */
function unfenced(reply: string): string {
  const isBare = readMarkdown(reply).some(({ box }) => box !== null);
  return isBare ? reply : reply.replace(/^\s*(?:`{3,}|~{3,})\s*(?:markdown|md|text)?\s*$/gim, "");
}

function takesOn(
  { title, details, requirements, tasks }: ListItem,
  { id, text }: { id: string; text: string },
): boolean {
  const said = ` ${normalise([title, details, ...requirements, ...tasks].join(" "))} `;
  return said.includes(` ${id.toLowerCase()} `) || said.includes(` ${normalise(text)} `);
}

function assumptionsIn(notes: string): string[] {
  const found: string[] = [];
  let isUnder = false;
  for (const { kind, text } of readMarkdown(notes)) {
    const label = ASSUMED.exec(text);
    if (label !== null || kind === "heading") isUnder = label !== null;
    if (label !== null) found.push(label[1] ?? "");
    else if (isUnder && kind === "wrapped") found.push(`${found.pop()} ${text}`);
    else if (isUnder && (kind === "item" || kind === "text")) found.push(text);
  }
  return found.filter((text) => !["", "none"].includes(normalise(text)));
}
