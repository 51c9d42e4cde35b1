import type { Stamp } from "./disk";
import { parentOf } from "./layout";

export interface RealFile extends Stamp {
  kind: "file";
  from: string;
  dev: number;
  mode: number;
  /** Whether paths in its text lead into the copy afterwards. An installer wrote only true paths; others may not have. */
  paths: "kept" | "by-installer" | "by-anyone";
  /** The folder of the copy that it comes from, if it is not the person's own. */
  fromCopy?: string;
}

export interface StoredFile {
  kind: "stored";
  source: StoredSource;
  path: string;
  mode: string;
  blob: string;
  /** Without one, it is written anew each time, so that it is newer than anything that was built from another text. */
  stamp?: string;
  /** The person's working file, if that has the same content. */
  working?: { size: number; mtimeMs: number };
}

export interface StoredSource {
  /** Writes files into the copy in `folder`. Their folders exist, and they do not. */
  write(files: readonly StoredFile[], folder: string): Promise<void>;
}

export interface Link {
  kind: "link";
  /** The key of what it leads to. Only a link to an interpreter or a device has none. */
  to?: string;
  text: string;
}

export type Listed =
  { kind: "folder" } | { kind: "text"; content: Buffer; mode?: number } | RealFile | StoredFile | Link;

export const FOLDER: Listed = { kind: "folder" };

/** All that a copy should hold, by key. A folder comes before what is in it, and nothing lies below a file or link. */
export class Listing {
  readonly entries: Map<string, Listed>;

  constructor(start?: Listing) {
    this.entries = new Map(start?.entries ?? [["", FOLDER]]);
  }

  /** Replaces whatever is in the way. */
  set(key: string, entry: Listed): void {
    const parent = parentOf(key);
    if (this.entries.get(parent)?.kind !== "folder") this.set(parent, FOLDER);
    if (entry.kind !== "folder" && this.entries.get(key)?.kind === "folder") this.delete(key);
    this.entries.set(key, entry);
  }

  setText(key: string, text: string | Buffer): void {
    this.set(key, { kind: "text", content: Buffer.from(text) });
  }

  delete(key: string): void {
    const inner = this.entries.get(key)?.kind === "folder" ? [...this.entries.keys()] : [];
    for (const each of [key, ...inner.filter((other) => other.startsWith(`${key}/`))]) this.entries.delete(each);
  }
}
