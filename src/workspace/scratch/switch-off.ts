import { lstat, mkdir, realpath, rm, writeFile } from "node:fs/promises";
import { delimiter, join, sep } from "node:path";

/** npm, uv and Poetry look in these folders before they look on PATH. */
const PROGRAM_FOLDERS = ["node_modules/.bin", ".venv/bin"];
const DOES_NOTHING = "#!/bin/sh\nexit 0\n";

/** Makes `programs` do nothing in the scratch copy at `root`. Returns the PATH to use, which leads through `folder`. */
export async function switchOff(
  programs: readonly string[],
  root: string,
  folder: string,
  path: string | undefined,
): Promise<string | undefined> {
  if (programs.length === 0 || process.platform === "win32") return path;
  const stubs = join(folder, ".switched-off");
  await mkdir(stubs);
  for (const place of [stubs, ...PROGRAM_FOLDERS.map((name) => join(root, name))]) {
    // A folder that is only linked into the copy is the person's own.
    if (!(await realpath(place).catch(() => "")).startsWith(folder + sep)) continue;
    for (const file of programs.map((program) => join(place, program))) {
      if (place !== stubs && (await lstat(file).catch(() => null)) === null) continue;
      await rm(file, { force: true });
      await writeFile(file, DOES_NOTHING, { mode: 0o755 });
    }
  }
  return [stubs, path].filter(Boolean).join(delimiter);
}
