import { posix, relative, resolve, sep } from "node:path";
import type { CopiedFile, Copying } from "../copying";

const PNP_FILE = /\.pnp\.(c?js|data\.json)/;
/** A package with peers has a virtual path, in which a number counts the steps up from `.yarn`. */
const VIRTUAL = /^(\.\/\.yarn\/__virtual__\/[^/]+)\/(\d+)\/(.*)$/;

export const copying: Copying = {
  packageStores: [".yarn"],
  packageLists: [/node_modules(\/(@.*|\.bin|\.pnpm))?/],
  installerFiles: [/node_modules\/(\.bin\/.*|\..*)/, PNP_FILE],
  mendInCopy: (text, file) => (PNP_FILE.test(file.name) ? withPathsFromCopy(text, file) : text),
  copyVariables: {
    // pnpm would install again because the folder has moved.
    pnpm_config_verify_deps_before_run: "false",
    npm_config_verify_deps_before_run: "false",
    // A hard link from pnpm's store is the very file that the person's own packages hold.
    pnpm_config_package_import_method: "clone-or-copy",
    npm_config_package_import_method: "clone-or-copy",
    YARN_NM_MODE: "classic",
    // What is built from altered code must not reach a shared cache, nor the daemon that serves the real folder.
    TURBO_REMOTE_CACHE_READ_ONLY: "true",
    NX_DAEMON: "false",
  },
};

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
