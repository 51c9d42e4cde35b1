import type { Mix } from "../../workspace/copies/mix";
import { readBlobs } from "../../workspace/snapshots/trees";
import { isProductCode } from "../code/code-change";
import { withNewTests } from "../code/in-file-tests";
import type { ProofContext } from "../integrity/context";
import { textsOf } from "../integrity/edits";
import { undo } from "../integrity/restorations";

export async function oldFiles({ store, changes }: ProofContext): Promise<Mix> {
  const blobs = await readBlobs(
    store,
    changes.map(({ before }) => before.blob),
  );
  return changes.map(({ path, change, before }) => ({
    path,
    mode: before.mode,
    content: change === "added" ? null : (blobs.get(before.blob) ?? "lost"),
  }));
}

/** The old code with the new tests. All else stays new, so a test that only looks for a new file passes here too. */
export async function oldCode({ edits }: ProofContext): Promise<Mix> {
  const mix = [];
  for (const edit of edits.filter(isProductCode)) {
    const hasBoth = edit.change === "modified" && edit.original !== null;
    const swapped = hasBoth ? await withNewTests(edit.path, ...textsOf(edit)) : null;
    mix.push(swapped === null || swapped === textsOf(edit)[0] ? undo(edit) : undo(edit, Buffer.from(swapped)));
  }
  return mix;
}
