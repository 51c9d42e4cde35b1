// Bundles each file in src/cli/entries/ into dist/. Bundling cuts import time to a third.
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { rawText } from "./raw-text.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const entries = join(root, "src/cli/entries");

rmSync(join(root, "dist"), { recursive: true, force: true });
await build({
  entryPoints: readdirSync(entries).map((name) => join(entries, name)),
  outdir: join(root, "dist"),
  bundle: true,
  splitting: true,
  minifyWhitespace: true,
  minifySyntax: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  mainFields: ["module", "main"],
  // The first three load files of their own at run time; cosmiconfig asks for the last only for TypeScript config.
  external: ["blessed", "node-pty", "node-sqlite3-wasm", "typescript"],
  banner: {
    js: 'import{createRequire as __require_from}from"node:module";const require=__require_from(import.meta.url);',
  },
  plugins: [rawText],
  logLevel: "warning",
});

// Prompts and status bars poll `goalctl status`, and one CommonJS file loads in half the time of thirty shared chunks.
// This is goalctl again, without the lazy imports that status never reaches; bin/goalctl.js chooses between the two.
const REACHED_BY_STATUS = /\/(verbs\/status|socket\/client)$/;
const onlyStatus = {
  name: "only-status",
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, ({ kind, path }) =>
      kind === "dynamic-import" && !REACHED_BY_STATUS.test(path) ? { path, external: true } : undefined,
    );
  },
};
await build({
  entryPoints: [join(entries, "goalctl.ts")],
  outfile: join(root, "dist/status.cjs"),
  bundle: true,
  minify: true,
  format: "cjs",
  platform: "node",
  target: "node20.19",
  plugins: [onlyStatus, rawText],
  logLevel: "warning",
});
