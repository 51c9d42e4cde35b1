import { join } from "node:path";
import { isMakefile } from "../file-kinds";
import { decodeNames } from "../file-names";
import type { Entry } from "../snapshots/trees";
import type { Copy } from "./copy";
import { statsAt } from "./disk";
import { keyOf, type Place } from "./layout";
import type { Listed, StoredFile, StoredSource } from "./listing";
import type { Survey } from "./survey";

/** Where a copy's files come from: the snapshots of a goal, or the commits of a repo. */
export interface Source<Files> {
  place: Place;
  /** Adds the repo and whatever git does not hold. Resolves with the real paths of the ignored files among that. */
  surveyRest(survey: Survey): Promise<string[]>;
  list(files: Files, survey: Survey): Promise<Tracked>;
}

export interface Tracked {
  /** By key. They replace what the survey found there, and null removes that. */
  entries: [key: string, entry: Listed | null][];
  /** The keys of the links that had to be given another text. */
  relinked: string[];
  /** Called once the files are written. Resolves with whether the copy has a repo. */
  finish(copy: Copy): Promise<boolean>;
}

export interface Stored {
  /** The real folder that the paths start from. */
  folder: string;
  files: ReadonlyMap<string, Entry>;
  source: StoredSource;
  /** Whether the person's working file has this content. */
  isAsWorking(path: string, entry: Entry): boolean;
  /** Whether some other file is to be replaced by one that changes how all sources are built. */
  rebuildsAll?: boolean;
  readBlobs(blobs: readonly string[]): Promise<Map<string, Buffer>>;
}

export const LINK_MODE = "120000";

/** Adds files that git holds. */
export async function listStored(stored: Stored, survey: Survey, { entries, relinked }: Tracked): Promise<void> {
  const { folder, files, source, isAsWorking } = stored;
  const start = keyOf(survey.top, folder);
  const links = [...files.values()].filter(({ mode }) => mode === LINK_MODE);
  const texts = await stored.readBlobs(links.map(({ blob }) => blob));
  // Make would keep what it built with the other Makefile's flags, unless the sources look newer.
  const rebuildsAll =
    stored.rebuildsAll || [...files].some(([path, entry]) => !isAsWorking(path, entry) && isMakefile(path));
  for (const [path, entry] of files) {
    if (survey.pace.isDue) await survey.pace.pause();
    const key = `${start}/${path}`;
    const stats = isAsWorking(path, entry) ? statsAt(`${folder}/${path}`) : undefined;
    // Where git may make no links, it keeps each as a plain file.
    if (entry.mode === LINK_MODE && !stats?.isFile()) {
      const text = decodeNames(texts.get(entry.blob) ?? Buffer.from("."));
      const link = await survey.linkFor({ path: join(folder, path), key }, text);
      if (link.text !== text) relinked.push(key);
      entries.push([key, link]);
      continue;
    }
    const file: StoredFile = { kind: "stored", source, path, ...entry };
    if (stats !== undefined && !rebuildsAll) {
      file.working = { size: stats.size, mtimeMs: stats.mtimeMs };
      file.stamp = `${entry.mode} ${entry.blob} ${stats.mtimeMs}`;
    }
    entries.push([key, file]);
  }
}
