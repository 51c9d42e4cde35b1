import { copyFile, stat, utimes } from "node:fs/promises";
import { join } from "node:path";
import { fields, gitEnvironment, tryGit } from "../git";
import type { PathTest } from "../globs";
import type { Store } from "./store";

/** With any of these attributes, git may have stored other bytes than those on disk. */
const CONVERTED = ["text", "eol", "crlf", "filter", "ident", "working-tree-encoding"];
/** An entry that is a file or a link, has no conflict, and that git has not been told to overlook. */
const PLAIN_ENTRY = /^H 1[02]0\d{3} \w+ 0\t/;

/**
 * Starts `index` as a copy of the repository's own, so that files which git knows to be clean need not be read.
 * Resolves with the entries that cannot be trusted and must be read anyway, or with undefined if it made no copy.
 */
export async function copyRepositoryIndex(
  store: Store,
  index: string,
  leftOut: PathTest,
): Promise<string[] | undefined> {
  const repository = await store.repository();
  if (repository?.prefix !== "" || !(await store.borrowsObjects())) return undefined;
  const options = { cwd: repository.top, env: gitEnvironment(store.project.env) };
  const source = join(repository.gitDir, "index");
  // The copy must keep the original's time, because git rereads files that were written in the same second as it.
  const { atime, mtime } = await stat(source);
  await copyFile(source, index);
  await utimes(index, atime, mtime);
  const ours = { ...options, env: { ...options.env, GIT_INDEX_FILE: index } };
  const [settings, entries, converted] = await Promise.all([
    tryGit(["config", "--get-regexp", "^core[.](autocrlf|symlinks|sparsecheckout)$"], options),
    store.git(["ls-files", "-z", "-v", "--stage"], { index }),
    tryGit(["ls-files", "-z", "--", `:(exclude,attr:${CONVERTED.map((name) => `!${name}`).join(" ")})`], ours),
  ]);
  const unusual = /^core\.(?:symlinks (?:false|no|off|0)|(?:autocrlf|sparsecheckout)(?! (?:false|no|off|0)$).*)$/im;
  if (!converted.ok || unusual.test(settings.stdout.toString())) return undefined;
  const distrusted = fields(entries).flatMap((entry) => {
    const path = entry.slice(entry.indexOf("\t") + 1);
    return PLAIN_ENTRY.test(entry) && !leftOut(path) ? [] : path;
  });
  return [...distrusted, ...fields(converted.stdout)];
}
