import { copyFile, mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { git, gitEnvironment, tryGit } from "../git";
import type { Store } from "../snapshots/store";
import type { Move } from "./copy-files";

/** Gives the copy the person's history, with no remote to push to. Returns false if git cannot clone the repo. */
export async function cloneRepository({ from, to }: Move, env: NodeJS.ProcessEnv): Promise<boolean> {
  const options = { cwd: to, env: gitEnvironment(env) };
  const clone = ["clone", "--quiet", "--shared", "--no-checkout", "--template=", "--origin", "origin", from, "."];
  if (!(await tryGit(clone, options)).ok) {
    for (const name of await readdir(to)) await rm(join(to, name), { recursive: true, force: true });
    return false;
  }
  const config = join(to, ".git", "config");
  await writeFile(config, (await readFile(config, "utf8")).replace(/^\[(remote|branch) .*\n(\t.*\n)*/gm, ""));
  // This fails in a repo with no commit, where an empty index is correct.
  await tryGit(["read-tree", "HEAD"], options);
  return true;
}

/** Turns the copy of a repo's subfolder into a repo with one commit. */
export async function commitEverything(store: Store, folder: string): Promise<void> {
  const options = { cwd: folder, env: gitEnvironment(store.project.env) };
  const author = ["-c", "user.name=goal-shell", "-c", "user.email=goal-shell@localhost", "-c", "commit.gpgSign=false"];
  await git(["init", "--quiet", "--template="], options);
  await mkdir(join(folder, ".git", "info"), { recursive: true });
  await copyFile(join(store.path, "info", "exclude"), join(folder, ".git", "info", "exclude"));
  await git(["add", "--all"], options);
  await git([...author, "commit", "--quiet", "--allow-empty", "--message", "Start"], options);
}
