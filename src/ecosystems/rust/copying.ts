import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join, posix } from "node:path";
import type { CopiedProject, Copying, Outside } from "../copying";
import { neighboursNamed } from "../shared/neighbours";

export const copying: Copying = {
  keptBuildOutput: [{ name: "target", beside: "Cargo.toml" }],
  findOutside,
};

/** In a target folder that is shared, the person's next build could pick up what was built in the copy. */
async function findOutside(project: CopiedProject): Promise<Outside> {
  const { root, env, files } = project;
  const [manifest] = files.filter((path) => posix.basename(path) === "Cargo.toml").sort((a, b) => a.length - b.length);
  if (manifest === undefined) return {};
  const folders = [env.CARGO_HOME ?? join(env.HOME ?? homedir(), ".cargo"), join(root, ".cargo")];
  const configs = folders.flatMap((folder) => [join(folder, "config.toml"), join(folder, "config")]);
  const text = (await Promise.all(configs.map((file) => readFile(file, "utf8").catch(() => "")))).join("\n");
  const isSet = (variable: string | undefined, setting: string): boolean =>
    variable !== undefined || new RegExp(`^\\s*(build\\.)?${setting}\\s*=\\s*["']([/{]|\\.\\.|\\w:)`, "m").test(text);
  const own = join(root, manifest, "..", "target");
  return {
    packages: await neighboursNamed(project, /(^|\/)Cargo\.toml$/, /\bpath\s*=\s*["'](\.\.\/[^"']+)/g),
    variables: {
      ...(isSet(env.CARGO_TARGET_DIR ?? env.CARGO_BUILD_TARGET_DIR, "target-dir") && { CARGO_TARGET_DIR: own }),
      ...(isSet(env.CARGO_BUILD_BUILD_DIR, "build-dir") && { CARGO_BUILD_BUILD_DIR: own }),
    },
  };
}
