import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { GitResult } from "./git";
import { isSame } from "./repo";
import type { Entry } from "./snapshots/trees";

export const CONFLICT = Symbol("conflict");

/** Runs git in the repo that holds the files' contents. */
type TryGit = (args: string[], options?: { input: Buffer }) => Promise<GitResult>;

/** Applies the change from `before` to `after` to the file `onto`. Temporary files go in `scratch`. */
export async function mergeChange(
  git: TryGit,
  scratch: string,
  [onto, before, after]: (Entry | undefined)[],
): Promise<Entry | undefined | typeof CONFLICT> {
  if (isSame(onto, before)) return after;
  if (isSame(before, after) || isSame(onto, after)) return onto;
  if (onto === undefined || before === undefined || after === undefined) return CONFLICT;
  const sides = [onto, before, after];
  if (!sides.every(({ mode }) => mode.startsWith("100"))) return CONFLICT;

  const folder = await mkdtemp(join(scratch, "merge-"));
  try {
    for (const [at, { blob }] of sides.entries()) {
      const { ok, stdout } = await git(["cat-file", "blob", blob]);
      if (!ok) return CONFLICT;
      await writeFile(join(folder, String(at)), stdout);
    }
    const merged = await git(["merge-file", "--stdout", ...sides.map((_, at) => join(folder, String(at)))]);
    if (!merged.ok) return CONFLICT;
    const stored = await git(["hash-object", "-w", "--no-filters", "--stdin"], { input: merged.stdout });
    if (!stored.ok) return CONFLICT;
    return { blob: stored.stdout.toString().trim(), mode: before.mode === after.mode ? onto.mode : after.mode };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
