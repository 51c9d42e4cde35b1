import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { foldersThatMock, SlowFirst, useMemoryForTemporaryFiles } from "./test/support/scheduling.js";

useMemoryForTemporaryFiles();

export default defineConfig(({ mode }) => {
  // Most of what a quick run leaves out skips itself; see test/support/tier.ts.
  if (mode === "quick") process.env.TEST_QUICK = "1";
  const quick = process.env.TEST_QUICK === "1";
  const leftOut = quick ? ["test/package/**", "test/corpus/**"] : [];
  const mocking = foldersThatMock().map((folder) => `${folder}/*.test.ts`);
  const common = {
    setupFiles: ["test/support/clean-slate.ts"],
    // Ceilings for a loaded machine: tests wait on conditions, so a passing one never gets near them.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  };
  return {
    test: {
      globalSetup: quick ? [] : ["test/support/copilot-cache.ts"],
      sequence: { sequencer: SlowFirst },
      // A test of Copilot or of a terminal spends about half of its time waiting.
      maxWorkers: availableParallelism() + (quick ? 1 : 2),
      // Files share their processes, which saves starting Node and loading the packages for each. A mocked module needs a new one.
      projects: [
        {
          test: {
            ...common,
            name: "shared",
            isolate: false,
            include: ["test/**/*.test.ts"],
            exclude: [...leftOut, ...mocking],
          },
        },
        { test: { ...common, name: "isolated", include: mocking } },
      ],
    },
  };
});
