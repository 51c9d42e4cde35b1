import { existsSync, type FSWatcher, statSync, watch } from "node:fs";
import { basename, dirname } from "node:path";

// We also poll, because fs.watch reports nothing on some network drives and fails when the system runs out of watches.
const POLL_MS = 1000;

/** Calls `onChange` when a file appears, grows or is replaced. Its folders need not exist yet. Returns how to stop. */
export function watchFile(path: string, onChange: () => void): () => void {
  let watcher: FSWatcher | undefined;
  let watched: string | undefined;
  let seen = versionOf(path);

  function look(): void {
    // A deeper folder can appear while we start to watch its parent.
    for (let folder = nearestFolder(path); folder !== watched; folder = nearestFolder(path)) follow(folder);
    const version = versionOf(path);
    if (version === seen) return;
    seen = version;
    onChange();
  }

  // The folder is watched, because a watch on the file would stay with the old file when it is replaced.
  function follow(folder: string): void {
    watcher?.close();
    watched = folder;
    try {
      watcher = watch(folder, (_, name) => {
        if (folder !== dirname(path) || name === null || name === basename(path)) look();
      }).on("error", () => watcher?.close());
    } catch {
      watcher = undefined;
    }
  }

  look();
  const poll = setInterval(look, POLL_MS);
  return () => {
    clearInterval(poll);
    watcher?.close();
  };
}

function nearestFolder(path: string): string {
  const folder = dirname(path);
  return folder === path || existsSync(folder) ? folder : nearestFolder(folder);
}

function versionOf(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats === undefined ? "missing" : `${stats.ino} ${stats.size} ${stats.mtimeMs}`;
  } catch {
    return "unreadable";
  }
}
