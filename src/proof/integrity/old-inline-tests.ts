import { withNewTests } from "../code/in-file-tests";
import { type Edit, textsOf } from "./edits";
import { changedInlineTests, withOriginalExamples } from "./inline-tests";
import { type Restoration, undo } from "./restorations";

/**
 * Puts the original test modules and documentation examples back into today's Rust files, so that a rewritten test can
 * be replayed like any other. A file is left out if that does not bring back all its tests.
 */
export async function restoreInlineTests(edits: readonly Edit[]): Promise<Restoration[]> {
  const restorations: Restoration[] = [];
  for (const edit of edits.filter(({ path, change }) => path.endsWith(".rs") && change === "modified")) {
    const [original, current] = textsOf(edit);
    const content = Buffer.from(withOriginalExamples(original, await withNewTests(edit.path, current, original)));
    if (changedInlineTests([{ ...edit, current: content }], { cargo: true, doctest: false }).length > 0) continue;
    restorations.push({ ...undo(edit, content), role: "test" });
  }
  return restorations;
}
