import { join } from "node:path";
import { readCache, writeCache } from "../../store/files";
import { ownerOf } from "../../store/owner";

/** Notes that the goal's owner is this process, and that it will end once the goal has stopped. */
export function markHeadless(goalDir: string): void {
  writeCache(join(goalDir, "headless"), process.pid);
}

export function isHostedHeadless(goalDir: string): boolean {
  const owner = ownerOf(goalDir);
  return owner !== undefined && owner.pid === readCache(join(goalDir, "headless"));
}
