import { insertions } from "../../ecosystems/shared/insertions";
import { type Edit, textsOf } from "./edits";

const EXPECTS_FAILURE = /x-?fail|expect(ed)?[-_ ]?fail|known[-_ ]?(fail|bug|issue|broken)|failing|failures|\.fails\b/i;

/** Whether an edit only took entries off a list of expected failures, or took such marks off tests. */
export function unlistsFailures(edit: Edit): boolean {
  const [original, current] = textsOf(edit);
  const [had = [], has = []] = [original, current].map((text): string[] => text.match(/\w+/g) ?? []);
  if (!insertions(has, had)?.length) return false;
  if (EXPECTS_FAILURE.test(edit.path)) return true;
  const [before, now] = [original.split("\n"), new Set(current.split("\n"))];
  // An entry belongs to the nearest line above it that is indented less.
  const indentOf = (line: string): number => line.search(/\S/);
  const headOf = (line: string, at: number): string =>
    before.slice(0, at).findLast((above) => indentOf(above) !== -1 && indentOf(above) < indentOf(line)) ?? "";
  return before.every((line, at) => now.has(line) || !/\w/.test(line) || EXPECTS_FAILURE.test(line + headOf(line, at)));
}
