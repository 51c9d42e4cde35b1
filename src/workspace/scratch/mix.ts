import { lstat, mkdir, rm, symlink, utimes, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { GoalError } from "../../goal/errors";
import { isMakefile, isSource } from "../file-kinds";
import type { Tree } from "../snapshots/trees";

export interface MixedFile {
  path: string;
  /** Null removes the file. `lost` stands for a file that was too large to keep. */
  content: Buffer | null | "lost";
  mode: string;
}

/** A mix is today's files, except for these. They usually come from an earlier snapshot. */
export type Mix = readonly MixedFile[];

/** Turns the scratch copy of `today` at `root` into the mix. */
export async function applyMix(root: string, today: Tree, mix: Mix): Promise<void> {
  for (const file of mix) await replaceFile(root, file);
  if (!mix.some(({ path }) => isMakefile(path))) return;
  // Make would keep what it built with the other Makefile's flags, unless the sources look newer.
  const now = new Date();
  for (const [path, { mode }] of today.files) {
    if (isSource(path) && mode !== "120000") await utimes(join(root, path), now, now).catch(() => undefined);
  }
}

async function replaceFile(root: string, { path, content, mode }: MixedFile): Promise<void> {
  if (content === "lost") throw new GoalError(`the original ${path} was too large to keep`);
  // A folder that has become a link would lead this write into the real tree.
  const steps = path.split("/");
  for (let depth = 1; depth < steps.length; depth++) {
    const parent = join(root, ...steps.slice(0, depth));
    if ((await lstat(parent).catch(() => null))?.isDirectory() === false) await rm(parent);
  }
  const file = join(root, path);
  await rm(file, { recursive: true, force: true });
  if (content === null) return;
  await mkdir(dirname(file), { recursive: true });
  if (mode === "120000") await symlink(content.toString(), file);
  else await writeFile(file, content, { mode: mode === "100755" ? 0o755 : 0o644 });
}
