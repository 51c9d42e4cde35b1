// What vitest.config.js needs to keep the suite short.
import { existsSync, readFileSync, statfsSync } from "node:fs";
import { BaseSequencer } from "vitest/node";

const SLOWEST_FIRST = [
  /\/test\/(?:package|corpus|swarm)\/|\/continuation\./,
  /\/test\/(?:tui|runner|trail|integrations|demo)\//,
  /./,
];
const MEMORY = "/dev/shm";
/** The tests that install the package need the most. */
const NEEDED_BYTES = 4 * 1024 ** 3;

/** Slow files go first, so that no core waits for a last one. */
export class SlowFirst extends BaseSequencer {
  async sort(files) {
    const rank = ({ moduleId }) => SLOWEST_FIRST.findIndex((pattern) => pattern.test(moduleId));
    return (await super.sort(files)).toSorted((a, b) => rank(a) - rank(b));
  }
}

/** The tests make and sync thousands of small files, which costs less in memory. A TMPDIR that is set is kept. */
export function useMemoryForTemporaryFiles() {
  if (process.env.TMPDIR || !existsSync(MEMORY) || !existsSync("/proc/mounts")) return;
  const mount = readFileSync("/proc/mounts", "utf8")
    .split("\n")
    .findLast((line) => line.includes(` ${MEMORY} `));
  const { bavail, bsize } = statfsSync(MEMORY);
  if (mount !== undefined && !mount.includes("noexec") && bavail * bsize >= NEEDED_BYTES) process.env.TMPDIR = MEMORY;
}

/**
 * The tests start over ten thousand programs, and each start copies the page tables of the memory that glibc holds.
 * These settings make the workers give freed memory back, which saves a third of the time in the kernel.
 */
export function keepProgramStartsCheap() {
  process.env.MALLOC_MMAP_THRESHOLD_ ??= String(64 * 1024);
  process.env.MALLOC_TRIM_THRESHOLD_ ??= String(256 * 1024);
}
