// No commit or patch holds an ignored file, or one outside the goal's folder. Those that an agent wrote outlast its copy.
import { existsSync } from "node:fs";
import { cp, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Goal } from "../goal/goal";
import { listSome, oneLine } from "../goal/text";
import { goalDir, stateHome } from "../store/home";
import type { Copy } from "../workspace/copies/copy";
import { isBuildOutput } from "../workspace/file-kinds";
import { foldersAbove } from "../workspace/file-names";
import { fields, gitEnvironment, tryGit } from "../workspace/git";
import { statsOf } from "../workspace/items";
import { describeLeftOut, findLeftOut } from "../workspace/snapshots/left-out";
import { storeOf } from "./kept-work";

/** More files than this in a folder for builds are a build, which can be made again. */
const MOST_BUILT = 50;

/**
 * Saves them in the goal's own folder, and resolves with what to say of them.
 * `prefix` leads from the repo's top to the goal's root.
 */
export async function saveLeftOut(goal: Goal, prefix: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const store = storeOf(goal, env);
  const top = join(goal.cwd, prefix.replace(/[^/]+/g, ".."));
  if (!existsSync(join(store.path, "index"))) return undefined;
  const written = (await findLeftOut(store, goal.times.createdAt)).filter(({ path }) => canBeCopied(goal.cwd, path));
  const isBuild = written.filter(({ path }) => isBuildOutput(path)).length > MOST_BUILT;
  const files = written.filter(({ path }) => !(isBuild && isBuildOutput(path)));
  const pathsOf = (persons: boolean): string[] =>
    files.flatMap(({ path, isPersons }) => (isPersons === persons ? path : []));
  const [made, persons, outside] = [pathsOf(false), pathsOf(true), await changedOutside(goal, top, prefix, env)];
  const folder = leftOutFolder(goal, env);
  // The person's own ignored files are never stored.
  const saved = [...made.map((each) => prefix + each), ...outside];
  for (const path of saved) {
    // What an earlier save left there may be of another kind.
    const inTheWay = foldersAbove(path).find((each) => statsOf(folder, each)?.isDirectory() === false) ?? path;
    await rm(join(folder, inTheWay), { recursive: true, force: true });
    await cp(join(top, path), join(folder, path), { verbatimSymlinks: true });
  }
  const kinds = [
    made.length > 0 && `the new ${await describeLeftOut(store, made)}`,
    persons.length > 0 && `a change to your own ${await describeLeftOut(store, persons)}`,
    outside.length > 0 && `a change to ${oneLine(listSome(outside), 300)}, outside ${prefix}`,
  ].filter((kind) => kind !== false);
  return kinds.length === 0 ? undefined : `Left out of the work: ${kinds.join("; ")}.`;
}

export function leftOutPlace(goal: Pick<Goal, "id">, env: NodeJS.ProcessEnv): string | undefined {
  const folder = leftOutFolder(goal, env);
  return existsSync(folder) ? `The agent's files that were left out are kept in ${folder}.` : undefined;
}

/** Puts an earlier goal's ignored files into a new copy, where it has none of the same name. */
export async function bringBackLeftOut(earlier: Goal, copy: Copy, env: NodeJS.ProcessEnv): Promise<void> {
  const saved = join(leftOutFolder(earlier, env), copy.place.prefix);
  if (existsSync(saved)) await cp(saved, copy.root, { recursive: true, force: false, verbatimSymlinks: true });
}

/** Paths in it are from the top of the repo. */
function leftOutFolder({ id }: Pick<Goal, "id">, env: NodeJS.ProcessEnv): string {
  return join(goalDir(stateHome(env), id), "left-out");
}

async function changedOutside({ times }: Goal, top: string, prefix: string, env: NodeJS.ProcessEnv): Promise<string[]> {
  if (prefix === "") return [];
  const list = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", `:(exclude,literal)${prefix}`];
  const paths = fields((await tryGit(list, { cwd: top, env: gitEnvironment(env) })).stdout);
  return paths.filter((path) => canBeCopied(top, path) && (statsOf(top, path)?.mtimeMs ?? 0) > times.createdAt);
}

/** A server leaves sockets and pipes. */
function canBeCopied(root: string, path: string): boolean {
  const stats = statsOf(root, path);
  return stats !== undefined && (stats.isFile() || stats.isSymbolicLink());
}
