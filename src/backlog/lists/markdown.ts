import { type MarkdownLine, readMarkdown } from "../../config/markdown-lines";
import { listSome, oneLine, plural } from "../../goal/text";
import { briefOf } from "./brief";
import { readHeadedTasks, taskHeadings } from "./headed-tasks";
import { KIRO_NUMBER, readKiro } from "./kiro";
import { ListFault, NoList, type Reading } from "./list";
import { DIRECTIVE, entryOf, type Task, takeTasks } from "./outline";
import { type Section, sectionsOf } from "./sections";
import { readSpecKit, SPEC_KIT_ID } from "./spec-kit";

type ReadBeside = (name: string) => string | undefined;

/** Finds a file's items by the plainest sign that it gives: ids, then a heading each, then checkboxes, then bullets. */
export function readMarkdownList(text: string, readBeside: ReadBeside): Reading {
  const lines = readMarkdown(text);
  const unclosed = lines.find((line) => line.unclosed);
  if (unclosed) throw new ListFault(unclosed.number, "this code block or comment is never closed. Close it.");
  const sections = sectionsOf(lines);
  const { rest = sections, ...reading } = readItems(sections, readBeside);
  const brief = briefOf(lines, rest);
  const said = brief.objective === null ? rest : rest.filter((each) => each.holds !== "notes" || usesBoxes(each));
  return { ...reading, brief, warnings: [...reading.warnings, ...leftOut(said)] };
}

/** `rest` is the sections that hold what is no item, where that is not all of them. */
function readItems(sections: Section[], readBeside: ReadBeside): Reading & { rest?: Section[] } {
  // A file's only list is its tasks, even under "Goals". Criteria say what one task must achieve.
  if (!sections.some((each) => each.holds !== "notes" && hasBullets(each)))
    for (const each of sections)
      if (usesBoxes(each) && !/criteria|done/i.test(each.heading?.text ?? "")) each.holds = undefined;
  const boxes = sections.flatMap(outerBoxes);
  const beginning = (start: RegExp): number => boxes.filter(({ text }) => start.test(text)).length;
  const withId = (id: RegExp): Task[] =>
    sections.flatMap((section) => takeTasks(section, ({ box, text }) => box !== null && id.test(text)));
  if (beginning(SPEC_KIT_ID) > Math.min(boxes.length / 2, 2)) return readSpecKit(withId(SPEC_KIT_ID), sections);

  const hasBoxes = sections.some((each) => each.holds !== "notes" && each.standing === "open" && usesBoxes(each));
  const isNumbered = beginning(KIRO_NUMBER) > boxes.length / 2;
  const heads = taskHeadings(sections, hasBoxes || isNumbered);
  const namesGroups = isNumbered && [...heads.keys()].every(({ heading }) => /^\d/.test(heading?.text ?? ""));
  if (heads.size > 0 && !namesGroups) return { format: "Markdown", warnings: [], ...readHeadedTasks(sections, heads) };

  // A checklist numbered 1, 2, 3 that gives its own order is no Kiro file.
  const givesOrder = sections.some(({ lines }) =>
    lines.some(({ text }) => /^[ad]/i.test(DIRECTIVE.exec(text)?.[1] ?? "")),
  );
  if (isNumbered && (!givesOrder || beginning(/^\W*\d+\.\d/) > 0))
    return readKiro(withId(KIRO_NUMBER), sections, readBeside("requirements.md") ?? "");
  return readChecklist(sections, hasBoxes);
}

function readChecklist(sections: Section[], hasBoxes: boolean): Reading {
  const isSaid = sections.some((each) => each.holds === "tasks" && each.standing === "open" && hasBullets(each));
  if (!hasBoxes) refuseDocument(sections, isSaid);
  const tasks = sections.flatMap((section) => {
    if (section.holds === "notes") return [];
    // Where there are checkboxes, bullets that are not wanted would only shift the numbers that `after:` uses.
    const takesBullets =
      section.holds === "tasks"
        ? !hasBoxes || (section.standing === "open" && !usesBoxes(section))
        : !hasBoxes && !isSaid;
    return takeTasks(section, ({ box }) => box !== null || takesBullets);
  });
  const items = tasks.map((task, index) => entryOf(task, String(index + 1), task.text));
  const unticked = items.filter(({ mark }, at) => mark === "done" && tasks[at]?.box === "open").map(({ key }) => key);
  const warning = `Taken as done, though not ticked, by a heading or a remark: item ${listSome(unticked)}.`;
  return { format: "Markdown", items, warnings: unticked.length > 0 ? [warning] : [] };
}

/** A design or a README has bullets too, and may well have a few "Next steps". */
function refuseDocument(sections: Section[], isSaid: boolean): void {
  const count = (holds: Section["holds"] | "any", ...kinds: string[]): number =>
    sections
      .filter((each) => holds === "any" || each.holds === holds)
      .reduce((sum, { lines }) => sum + lines.filter(({ kind }) => kinds.includes(kind)).length, 0);
  const lists = sections.filter((each) => each.holds === undefined && hasBullets(each));
  const [bullets, prose] = [count(undefined, "item"), count("any", "text", "code", "row") + count("notes", "item")];
  const isDocument = isSaid
    ? bullets > 3 * count("tasks", "item") + 20
    : prose > (lists.length > 1 ? bullets : 2 * bullets + 3);
  const first = lists[0]?.lines.find(({ kind }) => kind === "item");
  if (first === undefined || !isDocument) return;
  throw new NoList(
    first.number,
    "this reads as a document, and nothing says which of its bullets are tasks. Give those checkboxes",
  );
}

function outerBoxes({ lines }: Section): MarkdownLine[] {
  const boxes = lines.filter(({ box }) => box !== null);
  return boxes.filter(({ depth }) => depth <= (boxes[0]?.depth ?? 0));
}

/** A ✅ before some bullets does not make the others any less tasks. */
function usesBoxes({ lines }: Section): boolean {
  return lines.some(({ box, raw }) => box === "open" || (box === "ticked" && /\[\s*\S\s*\]/.test(raw)));
}

function hasBullets({ lines }: Section): boolean {
  return lines.some(({ kind }) => kind === "item");
}

function leftOut(sections: Section[]): string[] {
  const tell = (noun: string, nouns: string, isOne: (line: MarkdownLine) => boolean): string[] => {
    const found = sections
      .map(({ heading, lines }) => ({ name: heading?.text, lines: lines.filter(isOne) }))
      .filter(({ lines }) => lines.length > 0);
    const numbers = found.flatMap(({ lines }) => lines.map(({ number }) => String(number)));
    const names = [
      ...new Set(found.map(({ name }) => name && `"${oneLine(name.replace(/[*_:]+$|^[*_]+/g, ""), 40)}"`)),
    ];
    const where = names.every(Boolean) ? `under ${listSome(names as string[])}` : `at line ${listSome(numbers)}`;
    return numbers.length === 0 ? [] : [`Left out ${plural(numbers.length, noun, nouns)}, ${where}.`];
  };
  return [
    ...tell("open checkbox", "open checkboxes", ({ box }) => box === "open"),
    ...tell("bullet with no checkbox", "bullets with no checkbox", ({ kind, box }) => kind === "item" && box === null),
    ...tell("table row", "table rows", ({ kind }) => kind === "row"),
  ];
}
