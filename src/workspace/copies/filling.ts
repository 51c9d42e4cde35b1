import { chmodSync, mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { codeOf, makePrivateDir } from "../../store/files";
import { requireRoom } from "./clone";
import type { Copy } from "./copy";
import { namesAt, onDisk, type Pace, removeAll, stampOf, statsAt } from "./disk";
import { parentOf } from "./layout";
import type { Link, Listed, Listing, RealFile, StoredFile, StoredSource } from "./listing";
import { isKeptOutput } from "./survey";
import { writeLink, writeRealFile } from "./write-file";

interface Written {
  /** What it was made from. */
  source: string | undefined;
  /** How it looked on disk afterwards. */
  stamp: string | undefined;
  /** The folder that its text names, if it names one. */
  names?: string;
}

const FOLDER = "folder";
/** A source that has gone or cannot be read, or a second name that differs only in case. */
const SKIPPED = ["ENOENT", "EACCES", "EEXIST"];
/** A folder is dated back by this, so that a change shows in its time even within one tick of the disk's clock. */
const BACKDATED_SECONDS = 10;

/** Knows what it wrote into one copy, so that filling it again costs a look at each file and only the differences. */
export class Filling {
  readonly #written = new Map<string, Written>();
  /** The folders whose stamps are out of date. */
  readonly #touched = new Set<string>();
  #isNew = true;

  /** Makes the copy hold just what is listed, whatever has been done in it since. */
  async fill(copy: Copy, listing: Listing, pace: Pace): Promise<void> {
    makePrivateDir(copy.folder);
    const isNew = this.#isNew;
    this.#isNew = false;
    await this.#removeWrong(copy, listing, pace);
    const missing: [string, Listed][] = [];
    for (const pair of listing.entries) if (!this.#written.has(pair[0])) missing.push(pair);
    requireRoom(
      copy.folder,
      missing.map(([, entry]) => entry),
    );
    await this.#write(copy, missing, pace, isNew);
    const past = Date.now() / 1000 - BACKDATED_SECONDS;
    for (const key of this.#touched) {
      if (this.#written.get(key)?.source !== FOLDER) continue;
      utimesSync(onDisk(`${copy.folder}/${key}`), past, past);
      this.#record(copy, key, FOLDER);
      if (pace.isDue) await pace.pause();
    }
    this.#touched.clear();
  }

  /** A folder is looked at before what is in it, so this never goes through one that has become a link. */
  async #removeWrong({ folder }: Copy, listing: Listing, pace: Pace): Promise<void> {
    for (const [key, written] of this.#written) {
      if (pace.isDue) await pace.pause();
      const [path, wanted] = [`${folder}/${key}`, listing.entries.get(key)];
      if (wanted !== undefined && written.source !== undefined && written.source === sourceOf(wanted, folder)) {
        const stats = statsAt(path);
        if (stats && stampOf(stats) === written.stamp && (written.names ?? folder) === folder) continue;
        if (stats?.isDirectory() && wanted.kind === "folder") {
          await this.#removeAdded(folder, key, listing);
          continue;
        }
      }
      this.#forget(key);
      await removeAll(path);
    }
  }

  async #removeAdded(folder: string, key: string, listing: Listing): Promise<void> {
    this.#touched.add(key);
    chmodSync(onDisk(`${folder}/${key}`), key === "" ? 0o700 : 0o755);
    for (const name of namesAt(`${folder}/${key}`) ?? []) {
      const inner = key === "" ? name : `${key}/${name}`;
      if (this.#written.has(inner)) continue;
      const isKept =
        !listing.entries.has(inner) &&
        isKeptOutput(inner, (beside) => listing.entries.has(`${key}/${beside}`)) &&
        statsAt(`${folder}/${inner}`)?.isDirectory();
      if (!isKept) await removeAll(`${folder}/${inner}`);
    }
  }

  #forget(key: string): void {
    const waiting = this.#written.get(key)?.source === FOLDER ? this.#written.keys() : [];
    for (const other of waiting) if (other.startsWith(`${key}/`)) this.#written.delete(other);
    this.#written.delete(key);
    this.#touched.add(parentOf(key));
  }

  /** Links come last, so nothing is ever written through one. */
  async #write(copy: Copy, missing: readonly [string, Listed][], pace: Pace, isNew: boolean): Promise<void> {
    const stored = new Map<StoredSource, Map<string, StoredFile>>();
    const links: [string, Link][] = [];
    for (const [key, entry] of missing) {
      if (pace.isDue) await pace.pause();
      const path = onDisk(`${copy.folder}/${key}`);
      this.#touched.add(parentOf(key));
      if (entry.kind === "link") links.push([key, entry]);
      else if (entry.kind === "file") await this.#writeReal(copy, key, entry);
      else if (entry.kind === "stored")
        stored.set(entry.source, (stored.get(entry.source) ?? new Map()).set(key, entry));
      else if (entry.kind === "text") {
        writeFileSync(path, entry.content, { mode: entry.mode });
        this.#record(copy, key, undefined);
      } else {
        mkdirSync(path, { recursive: true });
        this.#touched.add(key);
        this.#written.set(key, { source: FOLDER, stamp: undefined });
      }
    }
    for (const [source, files] of stored) {
      await source.write([...files.values()], copy.folder);
      for (const [key, { stamp, working }] of files) {
        // With its own time, a file is not built again. Later that would hide it from what the copy itself has built.
        if (isNew && working) utimesSync(onDisk(`${copy.folder}/${key}`), new Date(), working.mtimeMs / 1000);
        this.#record(copy, key, stamp);
        if (pace.isDue) await pace.pause();
      }
    }
    for (const [key, link] of links) {
      if (pace.isDue) await pace.pause();
      writeLink(link, `${copy.folder}/${key}`, copy);
      // What stands in for a link is made again each time, since its source may have changed.
      const isLink = statsAt(`${copy.folder}/${key}`)?.isSymbolicLink();
      this.#record(copy, key, isLink ? sourceOf(link, copy.folder) : undefined);
    }
  }

  async #writeReal(copy: Copy, key: string, file: RealFile): Promise<void> {
    try {
      const namesCopy = await writeRealFile(file, `${copy.folder}/${key}`, copy);
      this.#record(copy, key, file.stamp, namesCopy ? copy.folder : undefined);
    } catch (error) {
      if (!SKIPPED.includes(codeOf(error) ?? "")) throw error;
    }
  }

  #record({ folder }: Copy, key: string, source: string | undefined, names?: string): void {
    const stats = statsAt(`${folder}/${key}`);
    if (stats !== undefined) this.#written.set(key, { source, stamp: stampOf(stats), names });
  }
}

function sourceOf(entry: Listed, folder: string): string | undefined {
  if (entry.kind === "folder") return FOLDER;
  // A junction holds its full path.
  if (entry.kind === "link") return `link ${entry.text} ${process.platform === "win32" ? folder : ""}`;
  return entry.kind === "text" ? undefined : entry.stamp;
}
