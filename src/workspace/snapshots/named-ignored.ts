import { lstat } from "node:fs/promises";
import { isAbsolute, join, posix } from "node:path";
import picomatch from "picomatch";
import { isCacheFolder, isPackageFolder } from "../../ecosystems/folders";
import { commandsOf, type Settings } from "../../goal/settings";
import { isBuildOutput, isSource } from "../file-kinds";
import { fields } from "../git";
import { matchGlobs } from "../globs";
import type { Store } from "./store";

const CHECK_SCRIPT = /\.sh$|(^|[/._-])(test|spec|check|verif|accept)/i;

/** Lists files outside the snapshots that the person has named, in a check's command or with `--protect`. */
export async function namedIgnoredFiles(store: Store, settings: Settings): Promise<string[]> {
  const words = commandsOf(settings).flatMap((command) => command.split(/[\s;&|()'"=]+/));
  const scripts = await existing(
    store,
    words.filter((word) => CHECK_SCRIPT.test(word) && !isBuildOutput(word)),
  );
  const bases = await existing(
    store,
    settings.protect.map((glob) => picomatch.scan(glob).base),
  );
  const chosen = matchGlobs(settings.protect);
  const list = async (...args: string[]): Promise<string[]> =>
    fields(await store.git(["ls-files", "-z", "--others", ...args], { index: join(store.path, "index") }));
  return [
    ...(scripts.length > 0 ? (await list("--", ...scripts)).filter(isSource) : []),
    ...(bases.length > 0 ? (await list("--", ...bases)).filter(chosen) : []),
    ...(settings.protect.length > 0 ? (await list("--directory")).filter(chosen) : []),
  ].filter((path) => !isInstalled(path) && !path.endsWith("/"));
}

async function existing({ project }: Store, words: readonly string[]): Promise<string[]> {
  const paths = words
    .map((word) => posix.normalize(word))
    .filter((path) => !isAbsolute(path) && !/^\.\.?(\/|$)/.test(path));
  const found = await Promise.all(paths.map((path) => lstat(join(project.root, path)).catch(() => null)));
  return paths.filter((path, at) => found[at] !== null && !isInstalled(path));
}

function isInstalled(path: string): boolean {
  return path.split("/").some((name) => name === ".git" || isPackageFolder(name) || isCacheFolder(name));
}
