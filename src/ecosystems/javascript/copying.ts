import { existsSync } from "node:fs";
import { dirname, join, posix, relative, resolve, sep } from "node:path";
import type { CopiedFile, CopiedProject, Copying } from "../copying";

const PNP_FILE = /\.pnp\.(c?js|data\.json)/;
/** A package with peers has a virtual path, in which a number counts the steps up from `.yarn`. */
const VIRTUAL = /^(\.\/\.yarn\/__virtual__\/[^/]+)\/(\d+)\/(.*)$/;

export const copying: Copying = {
  packageStores: [".yarn"],
  packageLists: [/node_modules(\/(@.*|\.bin|\.pnpm))?/],
  installerFiles: [/node_modules\/(\.bin\/.*|\..*)/, PNP_FILE],
  mendInCopy: (text, file) => (PNP_FILE.test(file.name) ? withPathsFromCopy(text, file) : text),
  copyVariables: {
    ...pnpmSettings("pnpm_config_"),
    YARN_NM_MODE: "classic",
    // What is built from altered code must not reach a shared cache, nor the daemon that serves the real folder.
    TURBO_REMOTE_CACHE_READ_ONLY: "true",
    NX_DAEMON: "false",
  },
  // Before version 11, pnpm reads npm's variables. npm warns of those that it does not know, in every run.
  findOutside: async (project) => ({ variables: usesPnpm(project) ? pnpmSettings("npm_config_") : {} }),
};

function pnpmSettings(prefix: string): Record<string, string> {
  return {
    // pnpm would install again because the folder has moved.
    [`${prefix}verify_deps_before_run`]: "false",
    // A hard link from pnpm's store is the very file that the person's own packages hold.
    [`${prefix}package_import_method`]: "clone-or-copy",
  };
}

function usesPnpm({ root, files, commands }: CopiedProject): boolean {
  const isAtOrAbove = (folder: string): boolean =>
    ["pnpm-lock.yaml", "node_modules/.modules.yaml"].some((name) => existsSync(join(folder, name))) ||
    (dirname(folder) !== folder && isAtOrAbove(dirname(folder)));
  return [...files, ...commands].some((text) => text.includes("pnpm")) || isAtOrAbove(root);
}

/** Yarn's Plug'n'Play names the archives in its cache by their paths from the project. It only reads them. */
function withPathsFromCopy(text: string, { from, to }: CopiedFile): string {
  return text.replace(/("packageLocation": ?")([^"]+)/g, (whole, start: string, location: string) => {
    const [, virtual, depth, rest] = VIRTUAL.exec(location) ?? [];
    const path = virtual === undefined ? location : posix.join(".yarn", "../".repeat(Number(depth)), rest ?? "");
    if (!path.startsWith("../")) return whole;
    const moved = `${relative(to, resolve(from, path)).replaceAll(sep, "/")}/`;
    const inner = moved.replace(/^(\.\.\/)+/, "");
    return start + (virtual === undefined ? moved : `${virtual}/${(moved.length - inner.length) / 3 + 1}/${inner}`);
  });
}
