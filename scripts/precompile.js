import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Script } from "node:vm";
import { build } from "esbuild";

/**
 * Builds an entry again as one script, and saves the code that V8 compiles while it loads the `preloaded` modules.
 * That takes about a third off the time of a goalctl command. dist/NAME.cjs runs the result.
 */
export async function precompile(root, name, preloaded, options) {
  const entry = join(root, "dist", name);
  const imports = preloaded.map((path) => `import("./src/${path}")`);
  await build({
    ...options,
    stdin: {
      contents: `export const main = () => import("./src/cli/entries/${name}"), preload = () => Promise.all([${imports}]);`,
      resolveDir: root,
    },
    outfile: `${entry}.script`,
    format: "iife",
    globalName: "entry",
    // A script that was loaded from compiled code cannot use import().
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "importMetaUrl" },
    banner: { js: '(function (require, importMetaUrl, __filename) { "use strict";' },
    footer: { js: "return entry; })" },
  });
  copyFileSync(join(root, "scripts/precompiled-entry.cjs"), `${entry}.cjs`);
  const url = pathToFileURL(`${entry}.js`).href;
  const script = new Script(readFileSync(`${entry}.script`, "utf8"), { filename: `${name}.script` });
  try {
    await script.runInThisContext()(createRequire(url), url, `${entry}.cjs`).preload();
  } catch (error) {
    // node-pty may have no binary for this machine, and only the shell needs it.
    console.warn(`${name} is not precompiled, and will start more slowly: ${error.message}`);
    return;
  }
  writeFileSync(`${entry}-${process.version}-${process.platform}-${process.arch}.cache`, script.createCachedData());
}
