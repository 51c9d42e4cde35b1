// A copy's repo is a few small files. It borrows the person's objects, and has their refs and settings but no remote.
import { appendFile, readFile } from "node:fs/promises";
import { join } from "node:path";
import { encodeNames, foldersAbove } from "../file-names";
import { fields, git, gitEnvironment, tryGit } from "../git";
import type { Repo } from "../repo";
import type { Copy } from "./copy";
import { namesAt } from "./disk";
import { nameOf } from "./layout";
import { FOLDER, type Listing } from "./listing";
import type { Survey } from "./survey";

/** These settings lead to another place, hold credentials, or describe files that the copy's repo does not have. */
const NOT_FOR_A_COPY =
  /^((remote|branch|submodule|http|credential|url|include|includeif|maintenance|safe|index)\.|extensions\.(?!objectformat)|lfs\.storage|core\.(worktree|bare|sparsecheckout|splitindex|fsmonitor|untrackedcache|sharedrepository))/;
/** Whatever else is in a git folder belongs to a tool, such as the key of a filter that encrypts. */
const GITS_OWN =
  /^(objects|refs|reftable|logs|hooks|worktrees|modules|branches|remotes|lfs|info|rr-cache|rebase-.*|sequencer|packed-refs|config.*|description|(shared)?index.*|gc\..*|fsmonitor.*|.*\.lock|[A-Z_]+(\.\w+)?)$/;
const MOST_FILES_EXCLUDED = 1000;

/** Adds a repo for the files at `key`, on the person's branch. */
export async function listRepository(repo: Repo, key: string, survey: Survey): Promise<void> {
  const { commonDir } = repo.place;
  const [refs, settings] = await Promise.all([
    repo.git(["for-each-ref", "--format=%(HEAD)%(objectname) %(refname)", "refs/heads", "refs/tags", "refs/remotes"]),
    repo.git(["config", "--list", "--show-scope", "-z"]),
  ]);
  const branch = /^\*\w+ (.*)$/m.exec(refs.toString())?.[1];
  const detached = branch === undefined ? await repo.try(["rev-parse", "--verify", "--quiet", "HEAD"]) : undefined;
  const files = {
    HEAD: detached?.ok ? detached.stdout : `ref: ${branch ?? "refs/heads/main"}\n`,
    config: configOf(fields(settings)),
    "packed-refs": Buffer.from(refs.toString("latin1").replace(/^[* ]/gm, ""), "latin1"),
    "objects/info/alternates": `${join(commonDir, "objects")}\n`,
    "info/exclude": await readFile(join(commonDir, "info", "exclude")).catch(() => ""),
    "info/attributes": await readFile(join(commonDir, "info", "attributes")).catch(() => ""),
  };
  for (const [name, text] of Object.entries(files)) survey.listing.setText(`${key}/.git/${name}`, text);
  survey.listing.set(`${key}/.git/refs/heads`, FOLDER);
  const others = (namesAt(commonDir) ?? []).filter((name) => !GITS_OWN.test(name));
  await survey.bring(others.map((name) => ({ path: join(commonDir, name), key: `${key}/.git/${name}` })));
}

/** Keeps git in the copy from adding the person's ignored files, or from putting back a link that leads out. */
export async function guardRepository(
  copy: Copy,
  env: NodeJS.ProcessEnv,
  { brought, relinked }: { brought: Listing; relinked: readonly string[] },
): Promise<void> {
  const options = { cwd: copy.top, env: gitEnvironment(env) };
  for (const path of relinked) await tryGit(["update-index", "--skip-worktree", "--", path], options);
  const name = nameOf(copy.place.top);
  const untracked = fields(await git(["ls-files", "-z", "--others", "--exclude-standard"], options));
  const uncovered = untracked.filter((path) => brought.entries.has(`${name}/${path}`));
  const ignored = new Set(copy.ignored.map((path) => copy.place.prefix + path));
  // Files are named one by one where they are few, so that new work beside them is still seen.
  const whole = (path: string): string => foldersAbove(path).find((folder) => ignored.has(folder)) ?? path;
  const rules = new Set(uncovered.length > MOST_FILES_EXCLUDED ? uncovered.map(whole) : uncovered);
  const lines = [...rules].map((path) => `\n/${path.replace(/[\\*?[ ]/g, "\\$&").replaceAll("\n", "?")}`);
  await appendFile(join(copy.top, ".git", "info", "exclude"), encodeNames(`${lines.join("")}\n`));
}

function configOf(listed: readonly string[]): string {
  const quoted = (text: string): string => `"${text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
  let text = "";
  for (let at = 0; at < listed.length; at += 2) {
    const [, name = "", value = "true"] = /^([^\n]*)(?:\n([\s\S]*))?$/.exec(listed[at + 1] ?? "") ?? [];
    // Global settings are taken too, since they may apply only to the project's own path.
    if (!/^(local|worktree|global)$/.test(listed[at] ?? "") || NOT_FOR_A_COPY.test(name)) continue;
    const [, section, inner, key] = /^([^.]*)(?:\.(.*))?\.([^.]*)$/.exec(name) ?? [];
    text += `[${section}${inner === undefined ? "" : ` ${quoted(inner)}`}]\n\t${key} = ${quoted(value)}\n`;
  }
  return text;
}
