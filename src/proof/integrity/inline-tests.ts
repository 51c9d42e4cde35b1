import { isDeepStrictEqual } from "node:util";
import { valuesOf } from "../../ecosystems/registry";
import type { InlineTests } from "../../ecosystems/testing";
import { withNewTests } from "../code/in-file-tests";
import type { ProofContext } from "./context";
import { type Edit, textsOf } from "./edits";
import { type Restoration, undo } from "./restorations";

/** Source files in which a test that the checks run was changed or removed. Moving, reformatting or extending one is neither. */
export async function changedInlineTests({ store, start, protection, edits }: ProofContext): Promise<Edit[]> {
  const mentions = async (pattern: string): Promise<boolean> =>
    (await store.tryGit(["grep", "--quiet", "-I", "-E", "--", pattern, start])).ok;
  const changed: Edit[] = [];
  for (const kind of valuesOf("inlineTests")) {
    const losing = await losingTests(kind, edits);
    if (losing.length > 0 && (await kind.areRun({ words: protection.words, mentions }))) changed.push(...losing);
  }
  return changed;
}

/**
 * Puts the original tests back into today's source files, so that a rewritten one can be replayed like any other. A
 * file is left out if that does not bring back all its tests.
 */
export async function restoreInlineTests(edits: readonly Edit[]): Promise<Restoration[]> {
  const restorations: Restoration[] = [];
  for (const edit of edits.filter(({ change }) => change === "modified")) {
    const kind = valuesOf("inlineTests").find(({ files }) => files.test(edit.path));
    if (kind?.withOriginalExamples === undefined) continue;
    const [original, current] = textsOf(edit);
    const withOldTests = await withNewTests(edit.path, current, original);
    const content = Buffer.from(await kind.withOriginalExamples(original, withOldTests));
    if ((await losingTests(kind, [{ ...edit, current: content }])).length > 0) continue;
    restorations.push({ ...undo(edit, content), role: "test" });
  }
  return restorations;
}

async function losingTests(
  { files, read, keeps = isDeepStrictEqual }: InlineTests,
  edits: readonly Edit[],
): Promise<Edit[]> {
  const all = edits.filter(({ path }) => files.test(path));
  const [before, now] = await Promise.all(
    ([0, 1] as const).map((side) => Promise.all(all.map((edit) => read(textsOf(edit)[side])))),
  );
  const today = now?.flat() ?? [];
  return all.filter(
    ({ role }, at) => role === null && before?.[at]?.some((test) => !today.some((one) => keeps(test, one))),
  );
}
