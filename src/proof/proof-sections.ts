// The parts of Markdown that a goal's receipt, a backlog's report and `goalctl prove` share.
import { describeCounts, type FileChange, type TestCounts } from "../goal/evidence";
import type { Lines } from "../goal/lines";
import { linesSummary, placeOf, spotsOf } from "../goal/lines-words";
import { redact } from "../goal/redact";
import { plural } from "../goal/text";
import { bullets, code, prose, section } from "./markdown";

export const CHECK_COLUMNS = ["Command", "Role", "Before", "After"];

export function linesSection(lines: Lines | null | undefined): string[] {
  const spots = spotItems(lines);
  const body = [linesSummary(lines), bullets(spots)].filter(Boolean).join("\n\n");
  return section(spots.length > 0 ? "Lines to read" : "Changed lines", body);
}

/** One inert line for each range that never ran, and then for each mutant that survived. */
export function spotItems(lines: Lines | null | undefined): string[] {
  return spotsOf(lines).map((spot) => `${code(placeOf(spot))}: ${prose(redact(spot.words))}`);
}

export function outcomeCell({ result, counts }: { result: string | null; counts: TestCounts | null }): string {
  return `${result ?? "unrun"}${counts === null ? "" : ` (${describeCounts(counts)})`}`;
}

export function testsSection(
  groups: readonly { label: string; tests: string[] }[],
  clean: (text: string) => string,
): string[] {
  const lists = groups.map(({ label, tests }) => `**${label}**\n\n${bullets(tests.map((name) => prose(clean(name))))}`);
  return section("Tests", lists.join("\n\n"));
}

export function filesSection(files: readonly FileChange[]): string[] {
  return section(
    `${plural(files.length, "file")} changed`,
    bullets(files.map(({ path, change }) => `${change} ${code(path)}`)),
  );
}

/** Whether one of the texts already says this, whatever its first letter and its full stop. */
export function isSaidIn(texts: readonly string[], note: string): boolean {
  const words = note.replace(/\.$/, "").toLowerCase();
  return texts.some((text) => text.toLowerCase().includes(words));
}
