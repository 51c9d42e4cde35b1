// Bundles each file in src/cli/entries/ into dist/. Bundling cuts import time to a third.
import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { rawText } from "./raw-text.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const entries = join(root, "src/cli/entries");

const common = {
  bundle: true,
  minifyWhitespace: true,
  minifySyntax: true,
  platform: "node",
  target: "node20.19",
  mainFields: ["module", "main"],
  // The first three load files of their own at run time; cosmiconfig asks for the last only for TypeScript config.
  external: ["blessed", "node-pty", "node-sqlite3-wasm", "typescript"],
  plugins: [rawText],
  logLevel: "warning",
};

rmSync(join(root, "dist"), { recursive: true, force: true });
await build({
  ...common,
  entryPoints: readdirSync(entries).map((name) => join(entries, name)),
  outdir: join(root, "dist"),
  splitting: true,
  format: "esm",
  banner: {
    // Bundled CommonJS code expects these two names.
    js: 'import{createRequire as __require_from}from"node:module";const require=__require_from(import.meta.url),__filename=require("node:url").fileURLToPath(import.meta.url);',
  },
});

// The grammars lie beside the bundle, so that they go wherever it is copied. See src/ecosystems/shared/parse.ts.
for (const grammar of ["", ...grammarsInUse().map((name) => `-${name}`)]) {
  const name = `tree-sitter${grammar}.wasm`;
  copyFileSync(fileURLToPath(import.meta.resolve(`@vscode/tree-sitter-wasm/wasm/${name}`)), join(root, "dist", name));
}

// So does the Landlock launcher, which npm installs only on Linux. See src/process/confinement/landlock.ts.
const launcher = `landlock-run-linux-${process.arch}`;
const installed = join(root, `node_modules/@deepseek-ai/node-addon-${launcher}/bin/landlock-run`);
if (existsSync(installed)) copyFileSync(installed, join(root, "dist", launcher));

// Shell prompts and status bars poll `goalctl status`, and one file runs in 60% of the time of thirty shared chunks.
// This builds goalctl again as one file, without the lazy imports that status never reaches. See bin/goalctl.js.
const REACHED_BY_STATUS = /\/(verbs\/status|socket\/client|follow-branch|reconcile)$/;
const onlyStatus = {
  name: "only-status",
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, ({ kind, path }) =>
      kind === "dynamic-import" && !REACHED_BY_STATUS.test(path) ? { path, external: true } : undefined,
    );
  },
};
await build({
  ...common,
  entryPoints: [join(entries, "goalctl.ts")],
  outfile: join(root, "dist/status.cjs"),
  format: "cjs",
  plugins: [onlyStatus, rawText],
});

/** The names in the `grammars` table of each ecosystem. */
function grammarsInUse() {
  const folder = join(root, "src/ecosystems");
  const sources = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".ts"));
  const tables = sources.map((name) => /\bgrammars: \{[^}]*\}/.exec(readFileSync(join(folder, name), "utf8"))?.[0]);
  return [...new Set(tables.join().match(/(?<=: ")[\w-]+/g))];
}
