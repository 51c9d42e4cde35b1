import { mkdir, mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Repo } from "./repo";

const SETTINGS = ["core.symlinks=false", "core.sparseCheckout=false", "core.splitIndex=false", "core.fsmonitor=false"];

/**
 * Lends a folder with a commit's files, for a model to read. Unlike a copy that is run, it has no ignored file, and a
 * link is only its text.
 */
export async function withExport<Result>(
  repo: Repo,
  commit: string,
  use: (root: string) => Promise<Result>,
): Promise<Result> {
  const folder = await mkdtemp(join(await realpath(tmpdir()), "goal-export-"));
  const root = join(folder, "project");
  const env = { GIT_INDEX_FILE: join(folder, "index"), GIT_LFS_SKIP_SMUDGE: "1" };
  const git = (...args: string[]): Promise<Buffer> =>
    repo.git([...SETTINGS.flatMap((each) => ["-c", each]), ...args], { env });
  try {
    await mkdir(root);
    await git("read-tree", `${commit}:${repo.place.prefix}`);
    await git("checkout-index", "--all", `--prefix=${root}/`);
    return await use(root);
  } finally {
    // A folder that cannot be removed is no reason to lose the answer.
    await rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
  }
}
