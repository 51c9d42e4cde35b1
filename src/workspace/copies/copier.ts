import { existsSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { Mutex } from "async-mutex";
import { ECOSYSTEMS } from "../../ecosystems/registry";
import { isInside } from "../../process/is-inside";
import { explainWriteFailure } from "../../store/files";
import { stateHome } from "../../store/home";
import { realPath } from "../../store/paths";
import { takeSnapshot } from "../snapshots/take-snapshot";
import { type Contents, Copy } from "./copy";
import { Pace } from "./disk";
import type { Filling } from "./filling";
import { type CommitFiles, commitSource } from "./from-commit";
import { type SnapshotFiles, snapshotSource } from "./from-snapshot";
import { keyOf, nameOf, type Place, parentOf, slashed } from "./layout";
import { FOLDER, Listing } from "./listing";
import { guardRepository } from "./own-repository";
import {
  borrow,
  giveBack,
  keptScans,
  prepareSpare,
  removeAbandonedCopies,
  spareCopiesFolder,
  takeTo,
  whenPrepared,
} from "./pool";
import { holdsPackages, INSTALLER_FILE, type Spot } from "./scan";
import type { Source, Tracked } from "./source";
import { Survey } from "./survey";
import { ignoredIn, includedIn } from "./untracked";

/** The files of any snapshot, with a mix laid over them, or of any commit in the person's repo. */
export type CopyFiles = SnapshotFiles | CommitFiles;

export interface CopierOptions {
  /** The commands that will run in the copies. Packages outside the project that they name are copied too. */
  commands?: readonly string[];
  /** Packages come from the first of these copies that has them, and only then from the person's folder. */
  packagesFrom?: readonly Copy[];
  signal?: AbortSignal;
}

interface Surveyed {
  source: Source<CopyFiles>;
  survey: Survey;
  ignored: string[];
  variables?: Contents["variables"];
}

interface Plan {
  place: Place;
  contents: Contents;
  listing: Listing;
  tracked: Tracked;
  survey: Survey;
  home: string;
  project: string;
}

/** A smaller copy is made in less time than it takes to look at it. */
const PREPARED_FROM_FILES = 500;

/**
 * Makes the copies of one project. It looks at the person's packages and ignored files once, at its first use, so
 * there is one for each claim or item.
 */
export class Copier {
  readonly #root: string;
  readonly #surveys = new Map<unknown, Surveyed>();
  readonly #onePlan = new Mutex();
  #leftOut: readonly string[] = [];

  constructor(
    private readonly project: { root: string; env: NodeJS.ProcessEnv },
    private readonly options: CopierOptions = {},
  ) {
    this.#root = realPath(project.root);
  }

  /** Lends a copy for the length of `work`. Several can be out at once, and none sees what was done in it before. */
  async lend<Result>(files: CopyFiles, work: (copy: Copy) => Promise<Result>): Promise<Result> {
    await whenPrepared(this.#root);
    return this.#lend(await this.#plan(files), work);
  }

  /** Makes a lasting copy in `folder`, in place of whatever is there. It stays until `removeCopy`. */
  async place(folder: string, files: CopyFiles): Promise<Copy> {
    await whenPrepared(this.#root);
    const plan = await this.#plan(files);
    const real = realPath(folder);
    const copy = await this.#fill(real, await takeTo(real, plan.home, plan.project), plan, true);
    copy.save();
    return copy;
  }

  prepare(files: () => Promise<CopyFiles>): Promise<void> {
    return prepareSpare(this.#root, async () => {
      const plan = await this.#plan(await files(), { isAhead: true });
      if (plan.listing.entries.size < PREPARED_FROM_FILES) await removeAbandonedCopies(plan.home);
      else await this.#lend(plan, async () => {});
    });
  }

  /** What the copies so far have lacked, because it was too large or could not be read. */
  get leftOut(): readonly string[] {
    return this.#leftOut;
  }

  async #lend<Result>(plan: Plan, work: (copy: Copy) => Promise<Result>): Promise<Result> {
    const slot = await borrow(plan.home, plan.project);
    try {
      return await work(await this.#fill(slot.folder, slot.filling, plan, plan.tracked.relinked.length > 0));
    } finally {
      await giveBack(slot);
    }
  }

  async #fill(folder: string, filling: Filling, plan: Plan, isGuarded: boolean): Promise<Copy> {
    const { place, contents, listing, tracked, survey } = plan;
    const copy = new Copy(folder, place, contents);
    try {
      await filling.fill(copy, listing, new Pace(this.options.signal));
    } catch (error) {
      throw this.options.signal?.aborted ? error : explainWriteFailure(error, folder);
    }
    const relinked = tracked.relinked.map((key) => key.slice(nameOf(place.top).length + 1));
    if ((await tracked.finish(copy)) && isGuarded)
      await guardRepository(copy, this.project.env, { brought: survey.listing, relinked });
    return copy;
  }

  #plan(files: CopyFiles, { isAhead = false } = {}): Promise<Plan> {
    return this.#onePlan.runExclusive(async () => {
      this.options.signal?.throwIfAborted();
      const store = "store" in files ? files.store : undefined;
      // A file that is newer than the last snapshot would count as ignored. Ahead of use that does no harm, whereas a
      // snapshot could take in the output of a check that is running.
      if (store !== undefined && !isAhead && !this.#surveys.has(store)) await takeSnapshot(store);
      const surveyed = this.#surveys.get(store) ?? (await this.#survey(files));
      this.#surveys.set(store, surveyed);
      const { source, survey, ignored } = surveyed;
      const { place } = source;
      const tracked = await source.list(files, survey);
      surveyed.variables ??= await this.#reachOut(survey, tracked);
      const listing = new Listing(survey.listing);
      listing.set(keyOf(place.top, this.#root), FOLDER);
      for (const [key, entry] of tracked.entries) entry === null ? listing.delete(key) : listing.set(key, entry);
      const fromRoot = (path: string): string => slashed(relative(this.#root, path));
      const persons = "commit" in files ? withoutTracked(ignored, tracked, survey) : ignored;
      const contents = {
        outside: [...survey.outside].map(([path, key]) => ({ path, key })),
        ignored: persons.filter((path) => isInside(this.#root, path)).map(fromRoot),
        leftOut: survey.leftOut.map((path) => (isInside(place.top, path) ? fromRoot(path) : path)),
        variables: surveyed.variables,
        home: this.project.env.HOME,
      };
      this.#leftOut = contents.leftOut;
      const { dev, ino } = statSync(place.top);
      const home = spareCopiesFolder(this.project.env, place.top);
      return { place, contents, listing, tracked, survey, home, project: `${dev} ${ino} ${nameOf(place.top)}` };
    });
  }

  async #survey(files: CopyFiles): Promise<Surveyed> {
    const { env } = this.project;
    const source = await ("store" in files ? snapshotSource(files.store) : commitSource(this.#root, env));
    const { top } = source.place;
    const own = [stateHome(env), spareCopiesFolder(env, top), ...("store" in files ? [files.store.project.dir] : [])];
    // An agent may have edited a package by hand in the folder that a snapshot is of. Nobody works in that of a commit.
    const scanned = "store" in files ? undefined : keptScans();
    const survey = new Survey(top, own.map(realPath), new Pace(this.options.signal), scanned);
    for (const copy of this.options.packagesFrom ?? []) await survey.bring(await packagesOf(copy, env));
    const ignored = await source.surveyRest(survey);
    for (const path of survey.leftOut.length > 0 ? await includedIn(top, env) : []) await survey.bringWhole(path);
    return { source: source as Source<CopyFiles>, survey, ignored };
  }

  /** Adds the packages that tools keep for the project somewhere else, and resolves with the variables for them. */
  async #reachOut(survey: Survey, { entries }: Tracked): Promise<Contents["variables"]> {
    const start = `${keyOf(survey.top, this.#root)}/`;
    const inRoot = (keys: string[]): string[] =>
      keys.filter((key) => key.startsWith(start)).map((key) => key.slice(start.length));
    const [files, ignored] = [inRoot(entries.map(([key]) => key)), inRoot([...survey.listing.entries.keys()])];
    const project = { root: this.#root, env: this.project.env, commands: this.options.commands ?? [], files, ignored };
    const variables: Record<string, string> = {};
    for (const { findOutside } of ECOSYSTEMS) {
      const found = await findOutside?.(project);
      for (const folder of found?.packages ?? []) await survey.bringOutside(resolve(this.#root, folder));
      Object.assign(variables, found?.variables);
    }
    return variables;
  }
}

/**
 * A commit may track files in a folder that is ignored as a whole in the person's checkout, such as one in which
 * another branch left only a cache. Only what lies beside those files is the person's.
 */
function withoutTracked(ignored: readonly string[], { entries }: Tracked, { top, listing }: Survey): string[] {
  const taken = new Set<string>();
  for (const [key] of entries)
    for (let each = key; each !== "" && !taken.has(each); each = parentOf(each)) taken.add(each);
  return ignored.flatMap((path) => {
    const folder = keyOf(top, path);
    if (!taken.has(folder)) return path;
    return [...listing.entries.keys()]
      .filter((key) => key.startsWith(`${folder}/`) && !taken.has(key) && taken.has(parentOf(key)))
      .map((key) => join(path, key.slice(folder.length)));
  });
}

/** What was installed in a copy, as far as that still exists. */
export async function packagesOf(copy: Copy, env: NodeJS.ProcessEnv): Promise<Spot[]> {
  if (!copy.isWhole || !existsSync(copy.top)) return [];
  const paths = [...(await ignoredIn(copy.top, env)), ...copy.moves.slice(1).map(({ to }) => to)];
  return paths
    .map((path) => ({ path, key: slashed(relative(copy.folder, path)), fromCopy: copy.folder }))
    .filter(({ path, key }) => holdsPackages(path) || INSTALLER_FILE.test(key));
}
