// Bundles each file in src/cli/entries/ into dist/. Bundling cuts import time to a third.
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build, transform } from "esbuild";
import { rawText } from "./raw-text.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const entries = join(root, "src/cli/entries");

const LAZY_CHUNK = /\bimport\(("\.\/[\w-]+\.js")\)/g;
const OWN_URL = 'const __url=require("node:url").pathToFileURL(__filename).href;';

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

const dist = join(root, "dist");
const { outputFiles } = await build({
  ...common,
  entryPoints: readdirSync(entries).map((name) => join(entries, name)),
  outdir: dist,
  splitting: true,
  format: "esm",
  write: false,
});
rmSync(dist, { recursive: true, force: true });
mkdirSync(dist);
writeFileSync(join(dist, "package.json"), '{ "type": "commonjs" }\n');
await Promise.all(outputFiles.map(async ({ path, text }) => writeFileSync(path, await asCommonJs(text))));

// The grammars lie beside the bundle, so that they go wherever it is copied. See src/ecosystems/shared/parse.ts.
for (const grammar of ["", ...grammarsInUse().map((name) => `-${name}`)]) {
  const name = `tree-sitter${grammar}.wasm`;
  copyFileSync(fileURLToPath(import.meta.resolve(`@vscode/tree-sitter-wasm/wasm/${name}`)), join(dist, name));
}

// So does the Landlock launcher, which npm installs only on Linux. See src/process/confinement/landlock.ts.
const launcher = `landlock-run-linux-${process.arch}`;
const installed = join(root, `node_modules/@deepseek-ai/node-addon-${launcher}/bin/landlock-run`);
if (existsSync(installed)) copyFileSync(installed, join(dist, launcher));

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
  outfile: join(dist, "status.cjs"),
  format: "cjs",
  plugins: [onlyStatus, rawText],
});

/** esbuild shares chunks only between ES modules, but Node loads the same chunks a third faster as CommonJS. */
async function asCommonJs(chunk) {
  // esbuild could rewrite every import(), but tree-sitter has one beside its own variable `require`.
  const requiring = chunk.replace(LAZY_CHUNK, "Promise.resolve().then(()=>require($1))");
  const { code } = await transform(requiring, {
    format: "cjs",
    platform: common.platform,
    target: common.target,
    minifyWhitespace: true,
    define: { "import.meta.url": "__url" },
    banner: `"use strict";${chunk.includes("import.meta.url") ? OWN_URL : ""}`,
  });
  return code;
}

/** The names in the `grammars` table of each ecosystem. */
function grammarsInUse() {
  const folder = join(root, "src/ecosystems");
  const sources = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".ts"));
  const tables = sources.map((name) => /\bgrammars: \{[^}]*\}/.exec(readFileSync(join(folder, name), "utf8"))?.[0]);
  return [...new Set(tables.join().match(/(?<=: ")[\w-]+/g))];
}
