import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";

const SLOW_FOLDERS = /\/test\/(?:package|corpus|tui|runner|swarm|trail|integrations|demo)\//;

/** Slow files go first, so that no core waits for a last one. */
class SlowFirst extends BaseSequencer {
  async sort(files) {
    const rank = ({ moduleId }) => (SLOW_FOLDERS.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).toSorted((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig(({ mode }) => ({
  test: {
    include: ["test/**/*.test.ts"],
    // The other tests that a quick run leaves out skip themselves; see test/support/tier.ts.
    exclude: mode === "quick" ? ["test/package/**", "test/corpus/**"] : [],
    globalSetup: mode === "quick" ? [] : ["test/support/copilot-cache.ts"],
    sequence: { sequencer: SlowFirst },
    // Most tests wait on a Copilot, so even two cores keep three busy.
    maxWorkers: Math.max(3, availableParallelism() - 1),
    // Ceilings for a loaded machine: tests wait on conditions, so a passing one never gets near them.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
}));
