// `npm run bench` runs each NAME.bench.ts here, one at a time; `npm run bench -- NAME` runs one.
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { TableReporter } from "./table-reporter.js";

/** Too long for every run, so each runs only when it is named. */
const ON_REQUEST = ["earlier", "lines", "commits", "soak"];

export default defineConfig({
  root: fileURLToPath(new URL("../..", import.meta.url)),
  test: {
    include: ["test/bench/*.bench.ts"],
    exclude: ON_REQUEST.filter((name) => !process.argv.includes(name)).map((name) => `test/bench/${name}*`),
    globalSetup: ["test/support/copilot-cache.ts"],
    reporters: [new TableReporter()],
    fileParallelism: false,
    testTimeout: 900_000,
    hookTimeout: 180_000,
  },
});
