import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/compat/*.record.ts"],
    globalSetup: ["test/support/copilot-cache.ts"],
    testTimeout: 180_000,
  },
});
