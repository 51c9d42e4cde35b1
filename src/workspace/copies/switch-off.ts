import { lstat, mkdir, rm, writeFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { allOf } from "../../ecosystems/registry";
import type { Copy } from "./copy";

const DOES_NOTHING = "#!/bin/sh\nexit 0\n";

/** Makes `programs` do nothing in the copy, until it is filled again. Returns the PATH to use. */
export async function switchOff(
  programs: readonly string[],
  copy: Copy,
  path: string | undefined,
): Promise<string | undefined> {
  if (programs.length === 0 || process.platform === "win32") return path;
  const stubs = join(copy.scratch, "switched-off");
  await mkdir(stubs, { recursive: true });
  for (const place of [stubs, ...allOf("programFolders").map((name) => join(copy.root, name))]) {
    for (const file of programs.map((program) => join(place, program))) {
      if (place !== stubs && (await lstat(file).catch(() => null)) === null) continue;
      await rm(file, { force: true });
      await writeFile(file, DOES_NOTHING, { mode: 0o755 });
    }
  }
  return [stubs, path].filter(Boolean).join(delimiter);
}
