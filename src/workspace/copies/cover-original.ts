import { readFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join, relative, resolve } from "node:path";
import { UsageError } from "../../goal/errors";
import type { Settings } from "../../goal/settings";
import { listSome, oneLine } from "../../goal/text";
import type { Cover } from "../../process/confinement/confiner";
import { findConfiner, howToGetConfinement } from "../../process/confinement/find-confiner";
import { isInside } from "../../process/is-inside";
import { stateHome } from "../../store/home";
import { realPath } from "../../store/paths";
import { diskPath } from "../file-names";
import { fields, gitEnvironment, tryGit } from "../git";
import type { Copy } from "./copy";
import { statsAt } from "./disk";
import { slashed } from "./layout";
import { HOME_WORDS, repoint } from "./move";
import { coverAround, type Original, originalOf, saveOriginal } from "./original";
import { spareCopiesFolder } from "./pool";

type Terms = Partial<Pick<Settings, "confine">>;

/** Readies a copy for an agent, or for checks that stand for those in the person's folder. */
export function coverOriginal(copy: Copy, env: NodeJS.ProcessEnv, terms: Terms): Promise<Cover | undefined> {
  const { top } = copy.place;
  const git = join(top, ".git");
  const state = Object.entries(env).flatMap(([name, path]) => (name.startsWith("XDG_") && path) || []);
  const original = originalOf(top) ?? {
    folder: top,
    spellings: spellingsOf(top, env),
    // The copy's repo borrows its objects.
    readable: statsAt(git)?.isDirectory() ? [git] : [],
    writable: [stateHome(env), spareCopiesFolder(env, top), env.HOME || homedir(), env.TMPDIR || tmpdir(), ...state],
  };
  saveOriginal({ ...original, copy: copy.top, writable: [...original.writable, copy.folder] });
  return updateCover(copy.top, env, terms);
}

/**
 * Resolves with the cover for what runs in `root`. Only a copy whose files name the person's folder gets one, since
 * programs that gain rights as they start, such as sudo, do not work under it. Throws where it cannot be had.
 */
export async function updateCover(root: string, env: NodeJS.ProcessEnv, terms: Terms): Promise<Cover | undefined> {
  const original = originalOf(root);
  if (original === undefined) return undefined;
  const by = terms.confine === "off" ? undefined : await confinerFor(original, env);
  if (by !== original.by) saveOriginal({ ...original, by });
  return coverAround(root);
}

async function confinerFor(original: Original, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const files = await filesNaming(original, env);
  if (files.length === 0) return undefined;
  const holdsHome = isInside(original.folder, realPath(env.HOME || homedir()));
  const confiner = holdsHome ? undefined : await findConfiner(env);
  if (confiner !== undefined) return confiner.id;
  const remedy = holdsHome ? "pass --confine off to accept that" : howToGetConfinement();
  throw new UsageError(
    `The full path of ${original.folder} is in ${oneLine(listSome(files), 200)}, so work in a copy could change that folder, and nothing here can prevent it. Make the path relative, or ${remedy}.`,
  );
}

async function filesNaming({ copy, spellings }: Original, env: NodeJS.ProcessEnv): Promise<string[]> {
  const search = ["-lIFz", "--no-color", "--no-full-name", ...spellings.flatMap((spelling) => ["-e", spelling])];
  // The first misses new files and those of submodules; the second, files that are tracked although ignored.
  const found = await Promise.all(
    [[], ["--no-index", "--exclude-standard"]].map((scope) =>
      tryGit(["grep", ...scope, ...search], { cwd: copy, env: gitEnvironment(env) }),
    ),
  );
  const moves = spellings.map((from) => ({ from, to: "" }));
  return [...new Set(found.flatMap(({ stdout }) => fields(stdout)))].filter((file) => {
    const text = readFileSync(diskPath(copy, file), "utf8");
    return repoint(text, moves) !== text;
  });
}

/** The person may know the folder by a path through a link. */
function spellingsOf(top: string, { PWD, HOME }: NodeJS.ProcessEnv): string[] {
  const home = HOME || homedir();
  const throughLinks = [PWD ?? top, home].map((known) => resolve(known, relative(realPath(known), top)));
  const paths = [top, ...throughLinks.filter((path) => realPath(path) === top)];
  const fromHome = paths
    .filter((path) => path !== home && isInside(home, path))
    .flatMap((path) => HOME_WORDS.map((word) => `${word}/${slashed(relative(home, path))}`));
  const escaped = [...paths, ...fromHome].flatMap((path) => [
    path.replaceAll("\\", "\\\\"),
    path.replaceAll(" ", "\\ "),
  ]);
  return [...new Set([...paths, ...paths.map(slashed), ...fromHome, ...escaped])];
}
