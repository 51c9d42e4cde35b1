import { readFileSync } from "node:fs";
import { resolve } from "node:path";

/** An esbuild plugin: an import that ends in `?raw` gives the text of the file. */
export const rawText = {
  name: "raw-text",
  setup(bundler) {
    // With its own ending, a .cjs file would be wrapped as CommonJS. The wrapper inherits from String.prototype, after
    // which V8 no longer inlines string methods, and terminal output is parsed a third more slowly.
    bundler.onResolve({ filter: /\?raw$/ }, ({ path, resolveDir }) => ({ path: resolve(resolveDir, path) }));
    bundler.onLoad({ filter: /\?raw$/ }, ({ path }) => ({
      contents: readFileSync(path.slice(0, -"?raw".length), "utf8"),
      loader: "text",
    }));
  },
};
