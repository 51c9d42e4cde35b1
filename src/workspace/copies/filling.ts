import { chmodSync, mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { codeOf, makePrivateDir } from "../../store/files";
import { Cloner, requireRoom } from "./clone";
import type { Copy } from "./copy";
import { isSameStamp, namesAt, onDisk, type Pace, removeAll, type Stamp, stampOf, statsAt } from "./disk";
import { parentOf } from "./layout";
import {
  FOLDER,
  type Link,
  type Listed,
  type Listing,
  type RealFile,
  type StoredFile,
  type StoredSource,
} from "./listing";
import { isKeptOutput } from "./survey";
import { writeLink, writeRealFile } from "./write-file";

interface Written {
  /** What it was made from. */
  source: Listed;
  /** How it looked on disk afterwards. Without this it is not trusted. */
  stamp: Stamp | undefined;
  /** The folder that its text names, if it names one. */
  names?: string;
}

/** A source that has gone or cannot be read, or a second name that differs only in case. */
const SKIPPED = ["ENOENT", "EACCES", "EEXIST"];
/** A folder is dated back by this, so that a change shows in its time even within one tick of the disk's clock. */
const BACKDATED_SECONDS = 10;

/** Knows what it wrote into one copy, so that filling it again costs a look at each file and only the differences. */
export class Filling {
  readonly #written = new Map<string, Written>();
  /** The folders whose stamps are out of date. */
  readonly #touched = new Set<string>();
  readonly #cloner = new Cloner();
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
      if (wanted !== undefined && isSameSource(written.source, wanted)) {
        const stats = statsAt(path);
        if (isSameStamp(stats, written.stamp) && (written.names ?? folder) === folder) continue;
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
        this.#record(copy, key, entry);
      } else {
        if (isKeptOutput(key, () => true)) await removeAll(`${copy.folder}/${key}`);
        mkdirSync(path, { recursive: true });
        this.#touched.add(key);
        this.#written.set(key, { source: FOLDER, stamp: undefined });
      }
    }
    for (const [source, files] of stored) {
      await source.write([...files.values()], copy.folder);
      for (const [key, file] of files) {
        const { working } = file;
        // With its own time, a file is not built again. Later that would hide it from what the copy itself has built.
        if (isNew && working) utimesSync(onDisk(`${copy.folder}/${key}`), new Date(), working.mtimeMs / 1000);
        this.#record(copy, key, file);
        if (pace.isDue) await pace.pause();
      }
    }
    for (const [key, link] of links) {
      if (pace.isDue) await pace.pause();
      writeLink(link, `${copy.folder}/${key}`, copy);
      // A junction holds the copy's full path. What stands in for a link is made anew, since its source may change.
      if (!statsAt(`${copy.folder}/${key}`)?.isSymbolicLink())
        this.#written.set(key, { source: link, stamp: undefined });
      else this.#record(copy, key, link, process.platform === "win32" ? copy.folder : undefined);
    }
  }

  async #writeReal(copy: Copy, key: string, file: RealFile): Promise<void> {
    try {
      const namesCopy = await writeRealFile(file, `${copy.folder}/${key}`, copy, this.#cloner);
      this.#record(copy, key, file, namesCopy ? copy.folder : undefined);
    } catch (error) {
      if (!SKIPPED.includes(codeOf(error) ?? "")) throw error;
    }
  }

  #record({ folder }: Copy, key: string, source: Listed, names?: string): void {
    const stats = statsAt(`${folder}/${key}`);
    if (stats !== undefined) this.#written.set(key, { source, stamp: stampOf(stats), names });
  }
}

function isSameSource(a: Listed, b: Listed): boolean {
  if (a.kind === "file" && b.kind === "file") return isSameStamp(a, b);
  if (a.kind === "stored" && b.kind === "stored") return a.stamp !== undefined && a.stamp === b.stamp;
  if (a.kind === "link" && b.kind === "link") return a.text === b.text;
  return a.kind === "folder" && b.kind === "folder";
}
