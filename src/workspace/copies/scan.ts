import type { Stats } from "node:fs";
import { isCacheFolder, isPackageFolder } from "../../ecosystems/folders";
import { named } from "../../ecosystems/patterns";
import { allOf } from "../../ecosystems/registry";
import { isSameStamp, namesAt, type Pace, type Stamp, stampOf, statsAt } from "./disk";
import { FOLDER, type Listed, type RealFile } from "./listing";

const PACKAGE_MARKERS = allOf("packageMarkers");
const PACKAGE_STORES = allOf("packageStores");
const SCRIPT_FOLDERS = allOf("scriptFolders");
export const INSTALLER_FILE: RegExp = named(allOf("installerFiles"));

/** A real file or folder, and its place in the copy. */
export interface Spot {
  path: string;
  key: string;
  /** The folder of the copy that it lies in, if it is not the person's own. */
  fromCopy?: string;
}

export interface Size {
  files: number;
  bytes: number;
}

export interface Scan extends Size {
  spot: Spot;
  found: [key: string, entry: Listed][];
  links: Spot[];
  folders: [path: string, stamp: Stamp][];
  /** Folders of packages below the spot, which were not entered. */
  packages: Spot[];
  unreadable: string[];
}

export interface ScanOptions {
  /** The scan is given up once it is larger. Packages have no such limit. */
  limit?: Size;
  skips(spot: Spot): boolean;
  pace: Pace;
}

export function holdsPackages(folder: string, names: readonly string[] = namesAt(folder) ?? []): boolean {
  const name = lastStep(folder);
  return isPackageFolder(name) || PACKAGE_STORES.includes(name) || PACKAGE_MARKERS.some((each) => names.includes(each));
}

export function exceeds(size: Size, limit: Size): boolean {
  return size.files > limit.files || size.bytes > limit.bytes;
}

/** Lists what is there, without caches and inner repos. It follows no link. */
export async function scan(start: Spot, { limit, skips, pace }: ScanOptions): Promise<Scan> {
  const result: Scan = {
    spot: start,
    found: [],
    links: [],
    folders: [],
    packages: [],
    unreadable: [],
    files: 0,
    bytes: 0,
  };
  const waiting = [start];
  const scripts = limit ? [] : SCRIPT_FOLDERS.map((name) => `${start.key}/${name}/`);
  for (let spot = waiting.pop(); spot !== undefined && !(limit && exceeds(result, limit)); spot = waiting.pop()) {
    if (pace.isDue) await pace.pause();
    const { path, key, fromCopy } = spot;
    const stats = skips(spot) || key.endsWith("/.git") ? undefined : statsAt(path);
    result.files += 1;
    if (stats?.isSymbolicLink()) result.links.push(spot);
    else if (stats?.isFile()) {
      const isInstallers = INSTALLER_FILE.test(key) || scripts.some((folder) => key.startsWith(folder));
      const paths = isInstallers ? "by-installer" : limit ? "by-anyone" : "kept";
      result.found.push([key, realFile(spot, stats, paths)]);
      result.bytes += stats.size;
    } else if (stats?.isDirectory()) {
      // Deeper inside a package, a folder with a cache's name is part of what was installed.
      if (isCacheFolder(lastStep(key)) && (limit || key.lastIndexOf("/") === start.key.length)) continue;
      const names = namesAt(path);
      if (names === undefined) result.unreadable.push(path);
      else if (limit && holdsPackages(path, names)) result.packages.push(spot);
      else {
        result.found.push([key, FOLDER]);
        result.folders.push([path, stampOf(stats)]);
        for (const name of names) waiting.push({ path: `${path}/${name}`, key: `${key}/${name}`, fromCopy });
      }
    }
  }
  return result;
}

/** Whether no file has been added, removed or replaced since the scan, as one is by any install. */
export function hasSameFolders({ folders }: Scan): boolean {
  return folders.every(([path, stamp]) => isSameStamp(stamp, statsAt(path)));
}

export function realFile({ path, fromCopy }: Spot, stats: Stats, paths: RealFile["paths"]): RealFile {
  const { dev, ino, size, mode, mtimeMs, ctimeMs } = stats;
  return { kind: "file", from: path, dev, ino, size, mode, mtimeMs, ctimeMs, paths, fromCopy };
}

function lastStep(path: string): string {
  return /[^/\\]*$/.exec(path.slice(-40))?.[0] ?? "";
}
