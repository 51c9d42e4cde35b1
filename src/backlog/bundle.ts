// Commits as files, for another machine: NAME.bundle, and NAME.lfs with the content of their LFS files, which no bundle
// holds. That folder is laid out as git-lfs lays out its own.

import { createHash } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { cp } from "node:fs/promises";
import { join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { PLAIN_DIFF } from "../workspace/git";
import type { Repo } from "../workspace/repo";

/** Writes the commits that a branch has after `base`. Resolves with the ids of the LFS objects that go with them. */
export async function writeBundle(repo: Repo, name: string, base: string, branch: string): Promise<string[]> {
  const range = `${base}..refs/heads/${branch}`;
  await repo.git(["bundle", "create", "--quiet", `${name}.bundle`, range]);
  const plain = ["--patch", "--format=", "--text", ...PLAIN_DIFF];
  const patches = await repo.line(["log", ...plain, "-G^oid sha256:", range, "--"]);
  const storage = await lfsStorage(repo);
  // Text that only looks like a pointer has no object.
  const ids = [...new Set(patches.match(/(?<=^\+oid sha256:)[\da-f]{64}$/gm))].filter((id) =>
    existsSync(objectIn(storage, id)),
  );
  for (const id of ids) await cp(objectIn(storage, id), objectIn(`${name}.lfs`, id));
  return ids;
}

/** Adds the commits and the LFS objects to the repo. Resolves with false, and adds no commit, if an object is not whole. */
export async function readBundle(repo: Repo, name: string, lfsIds: readonly string[]): Promise<boolean> {
  const storage = await lfsStorage(repo);
  for (const id of lfsIds) {
    const sent = objectIn(`${name}.lfs`, id);
    if (!existsSync(sent) || (await sha256Of(sent)) !== id) return false;
    await cp(sent, objectIn(storage, id), { force: false });
  }
  await repo.git(["bundle", "unbundle", `${name}.bundle`]);
  return true;
}

async function lfsStorage(repo: Repo): Promise<string> {
  return resolve(repo.place.commonDir, await repo.line(["config", "--default=lfs", "lfs.storage"]));
}

function objectIn(storage: string, id: string): string {
  return join(storage, "objects", id.slice(0, 2), id.slice(2, 4), id);
}

async function sha256Of(path: string): Promise<string> {
  const hash = createHash("sha256");
  await pipeline(createReadStream(path), hash);
  return hash.digest("hex");
}
