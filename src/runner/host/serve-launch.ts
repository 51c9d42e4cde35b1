import { existsSync, type FSWatcher, watch } from "node:fs";
import type { Launch } from "../../agent/port";
import { systemClock } from "../../process/clock";
import { type Route, serve } from "../socket/server";

/** A cleaner gets this long to finish, so that it does not remove half of what is put back. */
const SETTLE_MS = 20;

/**
 * Serves `route` on the launch's socket. The socket and the agent's plugin are in the temporary folder, so both are
 * put back if a cleaner removes them, and `onRestored` is then called. Resolves with the way to stop.
 */
export async function serveLaunch(launch: Launch, route: Route, onRestored: () => void): Promise<() => void> {
  const { socket } = launch.runtime;
  const servers = [await serve(socket, route)];
  let watchers: FSWatcher[] = [];
  let cancel = (): void => {};
  let stopped = false;

  const unwatch = (): void => {
    cancel();
    for (const watcher of watchers.splice(0)) watcher.close();
  };
  const restoreSoon = (): void => {
    cancel();
    // If the files cannot be put back, the loop sees that the hooks are off, and says so.
    cancel = systemClock.after(SETTLE_MS, () => void restore().catch(() => {}));
  };
  const watchFolders = (): void => {
    unwatch();
    watchers = launch.folders.map((folder) => watch(folder, { persistent: false }, restoreSoon).on("error", () => {}));
  };
  async function restore(): Promise<void> {
    launch.restore();
    onRestored();
    watchFolders();
    if (process.platform === "win32" || existsSync(socket)) return;
    // The old server stays, since a stop may be waiting on it for its answer.
    const stop = await serve(socket, route);
    if (stopped) stop();
    else servers.push(stop);
  }

  try {
    watchFolders();
  } catch {
    // The system has run out of file watches, and the goal works without them.
  }
  return () => {
    stopped = true;
    unwatch();
    for (const stop of servers) stop();
  };
}
