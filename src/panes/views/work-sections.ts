import type { FileChange } from "../../goal/evidence";
import { type TestGroup, testGroups } from "../../goal/proof-words";
import type { GoalView } from "../../goal/view";
import { textWidth } from "../draw/cells";
import { heading, type Line, muted, span, wrap } from "../draw/lines";
import { type Mark, mark } from "./marks";

const TEST_MARKS: Readonly<Record<TestGroup["verdict"], Mark>> = {
  good: ["✓", "success"],
  neutral: ["–", "muted"],
  doubtful: ["◆", "warning"],
  bad: ["✗", "danger"],
};
const FILE_MARKS: Readonly<Record<FileChange["change"], Mark>> = {
  added: ["+", "success"],
  modified: ["~", "accent"],
  deleted: ["-", "danger"],
};

/** Each list shows at most `most` entries, and counts the rest. */
export function requirementsSection({ criteria }: GoalView, width: number, most: number): Line[] {
  if (criteria.length === 0) return [];
  const claimed = criteria.filter(({ evidence }) => evidence !== null).length;
  return [
    heading(
      "REQUIREMENTS",
      [muted(claimed > 0 ? `${claimed} of ${criteria.length} said done` : `${criteria.length}`)],
      width,
    ),
    ...someOf(criteria, most, ({ id, text, evidence }) => {
      const lead = [mark(evidence === null ? ["○", "muted"] : ["✓", "claimed"]), muted(`${id} `)];
      return wrap(text, width, { lead, maxLines: linesEach(most) });
    }),
  ];
}

export function testsSection(goal: GoalView, width: number, most: number): Line[] {
  const lines = testLines(goal, width, most);
  return lines.length === 0 ? [] : [heading("TESTS", [], width), ...lines];
}

export function testLines(goal: GoalView, width: number, most: number): Line[] {
  return testGroups(goal).flatMap(({ label, verdict, tests }) => [
    ...wrap(most === 0 ? `${label}: ${tests.length}` : label, width, { tone: "muted" }),
    ...someOf(tests, most, (name) =>
      wrap(name, width, { lead: [mark(TEST_MARKS[verdict])], maxLines: linesEach(most) }),
    ),
  ]);
}

export function filesSection(
  { changedFiles: { count, first }, baseline, status }: GoalView,
  width: number,
  most: number,
): Line[] {
  // The files are not read after every edit, so an active goal never says that none changed.
  if (baseline === null || (status === "active" && count === 0)) return [];
  const row = ({ path, change }: FileChange): Line[] => [[mark(FILE_MARKS[change]), span(endOf(path, width - 2))]];
  return [
    heading("FILES", [muted(count === 0 ? "none changed" : `${count} changed`)], width),
    ...someOf(first, most, row, count),
  ];
}

function someOf<Item>(items: Item[], most: number, draw: (item: Item) => Line[], count: number = items.length): Line[] {
  if (most === 0) return [];
  // The line that counts the rest would take the room of a single further entry.
  const shown = items.slice(0, count === most + 1 ? count : most);
  const rest = shown.length > 0 && count > shown.length ? [[muted(`  and ${count - shown.length} more`)]] : [];
  return [...shown.flatMap(draw), ...rest];
}

function linesEach(most: number): number {
  return most > 20 ? 20 : most > 2 ? 2 : 1;
}

/** A path is told by its end, so its first folders are left out when it does not fit. */
function endOf(path: string, width: number): string {
  const shorter = path.replace(/^(?:…\/)?[^/…][^/]*\//, "…/");
  return textWidth(path) <= width || shorter === path ? path : endOf(shorter, width);
}
