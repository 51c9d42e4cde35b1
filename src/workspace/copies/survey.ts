import { readlinkSync } from "node:fs";
import { dirname, isAbsolute, posix, relative, resolve } from "node:path";
import { isPackageFolder } from "../../ecosystems/folders";
import { named } from "../../ecosystems/patterns";
import { allOf } from "../../ecosystems/registry";
import { isInside } from "../../process/is-inside";
import { realPath } from "../../store/paths";
import { decodeNames } from "../file-names";
import { onDisk, type Pace, statsAt } from "./disk";
import { keyOf, parentOf, slashed } from "./layout";
import { FOLDER, type Link, Listing } from "./listing";
import { exceeds, hasSameFolders, holdsPackages, realFile, type Scan, type Size, type Spot, scan } from "./scan";

/** All that is neither the project's own file nor a package must fit into this. */
const ROOM: Size = { files: 20_000, bytes: 512 * 1024 ** 2 };
const INTERPRETER = named(allOf("interpreterLinks"));
const KEPT_OUTPUT = allOf("keptBuildOutput");
const PACKAGE_LIST = named(allOf("packageLists"));

/** Finds what a copy needs beside the files that git holds: packages, ignored files, and what links lead to. */
export class Survey {
  readonly listing: Listing = new Listing();
  /** The key of each real path outside the project that is copied. */
  readonly outside: Map<string, string> = new Map();
  /** Real paths. */
  leftOut: string[] = [];
  readonly #room = { ...ROOM };
  readonly #own: ReadonlySet<string>;

  constructor(
    readonly top: string,
    ownFolders: readonly string[],
    readonly pace: Pace,
    /** Earlier scans of packages, by their path. A file that has since been edited in place is not noticed. */
    private readonly scanned?: Map<string, Scan>,
  ) {
    this.#own = new Set(ownFolders.map((folder) => keyOf(top, folder)));
  }

  spotOf(path: string): Spot {
    return { path, key: keyOf(this.top, path) };
  }

  /** Adds files and folders. Where they do not all fit, the smallest are taken. What was added before stays. */
  async bring(spots: readonly Spot[], room: Size = this.#room): Promise<void> {
    const isOutsideOutput = (spot: Spot): boolean => isRealKeptOutput(spot) && !isInside(this.top, spot.path);
    const skips = (spot: Spot): boolean => this.#own.has(spot.key) || isOutsideOutput(spot);
    const scans: Scan[] = [];
    for (const spot of spots) scans.push(await scan(spot, { limit: room, skips, pace: this.pace }));
    const share = ({ files, bytes }: Size): number => files / ROOM.files + bytes / ROOM.bytes;
    // A file near the top, such as `.env`, is not crowded out by thousands of smaller ones in a folder.
    const depth = ({ spot, files }: Scan): number => (files === 1 ? spot.key.split("/").length : ROOM.files);
    const taken = scans
      .sort((a, b) => depth(a) - depth(b) || share(a) - share(b))
      .filter((each) => this.#take(each, room));
    for (const { packages } of taken) for (const spot of packages) await this.#bringPackages(spot);
    for (const each of taken) await this.#follow(each);
  }

  /** Adds what a path leads to, whatever its size. */
  async bringWhole(path: string): Promise<void> {
    const spot = this.spotOf(realPath(path));
    if (isInside(spot.path, this.top) || !this.leftOut.some((each) => isInside(each, spot.path))) return;
    this.leftOut = this.leftOut.filter((each) => each !== spot.path);
    if (!isInside(this.top, spot.path)) this.outside.set(spot.path, spot.key);
    await this.bring([spot], { files: Infinity, bytes: Infinity });
  }

  /** Adds a folder or file outside the project. Paths that name it will lead to its copy. */
  async bringOutside(path: string): Promise<string> {
    const real = realPath(path);
    const spot = this.spotOf(real);
    const isNew = ![this.top, ...this.outside.keys()].some((folder) => isInside(folder, real));
    if (isInside(real, this.top) && real !== this.top) this.#leaveOut(spot);
    else if (isNew && statsAt(real) !== undefined) {
      this.outside.set(real, spot.key);
      await this.bring([spot]);
      // A path to what was left out is left as it is, since it may name a system folder.
      if (this.leftOut.includes(real)) this.outside.delete(real);
    }
    if (path !== real && holdsPackages(real)) this.outside.set(path, spot.key);
    return spot.key;
  }

  /** Adds one of the project's own files as it is on disk, whatever its size. */
  async bringAsItIs(spot: Spot): Promise<void> {
    const stats = statsAt(spot.path);
    if (stats?.isFile()) this.listing.set(spot.key, realFile(spot, stats, "kept"));
    else await this.bring([spot]);
  }

  /** The link that takes the place of one with this text. What it leads to outside the project is added too. */
  async linkFor({ path, key, fromCopy }: Spot, text: string): Promise<Link> {
    const target = resolve(dirname(path), text);
    let to: string;
    if (fromCopy !== undefined && isInside(fromCopy, target)) to = slashed(relative(fromCopy, target));
    else if (isInside(this.top, target)) to = keyOf(this.top, target);
    else {
      const real = realPath(target);
      const isInterpreter =
        INTERPRETER.test(key) && isAbsolute(text) && statsAt(real)?.isFile() && isAmongPackages(path);
      // An interpreter finds its library only from where it was installed.
      if (isInterpreter || statsAt(real)?.isCharacterDevice()) return { kind: "link", text: target };
      await this.bringOutside(packagesAround(real));
      to = keyOf(this.top, real);
    }
    const staysTheSame =
      !isAbsolute(text) && !/[^./]\/+\.\.|\.{3}\//.test(text) && posix.join(parentOf(key), text, ".") === to;
    return { kind: "link", to, text: staysTheSame ? text : posix.relative(`/${parentOf(key)}`, `/${to}`) || "." };
  }

  #take(found: Scan, room: Size): boolean {
    // A folder of packages takes no room.
    if (found.packages[0] === found.spot) return true;
    if (exceeds(found, room)) {
      this.#leaveOut(found.spot);
      return false;
    }
    room.files -= found.files;
    room.bytes -= found.bytes;
    this.#add(found);
    return true;
  }

  async #bringPackages(spot: Spot): Promise<void> {
    // A package comes whole from the first source that has it. Different packages from several sources add up.
    const skips = ({ key }: Spot): boolean => this.listing.entries.has(key) && !PACKAGE_LIST.test(key);
    const scanned = this.listing.entries.has(spot.key) ? undefined : this.scanned;
    const earlier = scanned?.get(spot.path);
    const isTrue = earlier?.spot.key === spot.key && hasSameFolders(earlier);
    const found = isTrue ? earlier : await scan(spot, { skips, pace: this.pace });
    scanned?.set(spot.path, found);
    this.#add(found);
    await this.#follow(found);
  }

  #add({ found, unreadable }: Scan): void {
    for (const [key, entry] of found) if (!this.listing.entries.has(key)) this.listing.set(key, entry);
    this.leftOut.push(...unreadable);
  }

  async #follow({ links }: Scan): Promise<void> {
    for (const spot of links) {
      if (this.pace.isDue) await this.pace.pause();
      const text = linkText(spot.path);
      const link = text === undefined ? undefined : await this.linkFor(spot, text);
      if (link && link.to !== spot.key && !this.listing.entries.has(spot.key)) this.listing.set(spot.key, link);
    }
  }

  #leaveOut({ path, key }: Spot): void {
    if (isRealKeptOutput({ path, key })) return;
    if (!this.leftOut.includes(path)) this.leftOut.push(path);
    if (statsAt(path)?.isDirectory()) this.listing.set(key, FOLDER);
  }
}

/** Whether a folder is one that its tool keeps true by itself, so that a copy may keep its own from run to run. */
export function isKeptOutput(key: string, liesBeside: (name: string) => boolean): boolean {
  return KEPT_OUTPUT.some(({ name, beside }) => key.endsWith(`/${name}`) && liesBeside(beside));
}

function isRealKeptOutput({ path, key }: Spot): boolean {
  return isKeptOutput(key, (name) => statsAt(resolve(path, "..", name)) !== undefined);
}

function linkText(path: string): string | undefined {
  try {
    return decodeNames(readlinkSync(onDisk(path), "buffer"));
  } catch {
    return undefined;
  }
}

function isAmongPackages(program: string): boolean {
  return holdsPackages(dirname(dirname(program)));
}

/** A package in a shared store finds its own dependencies beside it, so they are copied with it. */
function packagesAround(path: string): string {
  const steps = path.split(/(?=[/\\])/);
  const last = steps.findLastIndex((step, at) => at >= steps.length - 3 && isPackageFolder(step.slice(1)));
  return last < 0 ? path : steps.slice(0, last + 1).join("");
}
