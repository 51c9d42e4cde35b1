// Git keeps no permissions, so a file that only its owner could read would come back readable by all.
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fields, nulTerminated } from "../git";
import type { Store } from "./store";

const RECORD = "private-files";

export function recordPrivateFiles(store: Store, paths: readonly string[]): void {
  if (paths.length === 0) return;
  const known = privateFiles(store);
  appendFileSync(join(store.path, RECORD), nulTerminated(paths.filter((path) => !known.has(path))));
}

export function privateFiles({ path }: Store): Set<string> {
  return new Set(existsSync(join(path, RECORD)) ? fields(readFileSync(join(path, RECORD))) : []);
}
