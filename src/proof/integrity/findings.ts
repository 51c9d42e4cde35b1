import type { FileChange } from "../../goal/evidence";
import { listSome } from "../../goal/text";

export interface Finding {
  verdict: "broken" | "review";
  files: string[];
  /** A sentence without its full stop. */
  detail: string;
}

/** `a.test.js was deleted, b.js and c.js were changed` */
export function describeChanges(changes: readonly FileChange[]): string {
  const words = { deleted: "deleted", modified: "changed", added: "added" } as const;
  return Object.entries(words)
    .map(([kind, word]) => ({
      word,
      paths: [...new Set(changes.filter(({ change }) => change === kind).map(({ path }) => path))],
    }))
    .filter(({ paths }) => paths.length > 0)
    .map(
      ({ word, paths }) =>
        `${paths.length === 2 ? paths.join(" and ") : listSome(paths)} ${paths.length === 1 ? "was" : "were"} ${word}`,
    )
    .join(", ");
}
