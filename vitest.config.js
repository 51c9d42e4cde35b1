import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { keepProgramStartsCheap, SlowFirst, useMemoryForTemporaryFiles } from "./test/support/scheduling.js";

useMemoryForTemporaryFiles();
keepProgramStartsCheap();

export default defineConfig(({ mode }) => {
  // Most of what a quick run leaves out skips itself; see test/support/tier.ts.
  if (mode === "quick") process.env.TEST_QUICK = "1";
  const quick = process.env.TEST_QUICK === "1";
  return {
    test: {
      include: ["test/**/*.test.ts"],
      exclude: quick ? ["test/{package,corpus,compat,backlog,landing,trail}/**"] : [],
      globalSetup: quick ? [] : ["test/support/copilot-cache.ts"],
      setupFiles: ["test/support/clean-slate.ts"],
      sequence: { sequencer: SlowFirst },
      // A test of Copilot or of a terminal spends about half of its time waiting.
      maxWorkers: availableParallelism() + (quick ? 1 : 2),
      // Files share their processes and modules, which saves loading the product again for each.
      isolate: false,
      experimental: { fsModuleCache: true },
      // Ceilings for a loaded machine: tests wait on conditions, so a passing one never gets near them.
      testTimeout: 180_000,
      hookTimeout: 180_000,
    },
  };
});
