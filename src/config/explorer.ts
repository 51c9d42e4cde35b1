import { basename } from "node:path";
import { defaultLoadersSync } from "cosmiconfig";
// The public `cosmiconfigSync()` is avoided, because it runs any `.config/config.js` that a cloned repository holds.
import { ExplorerSync } from "cosmiconfig/dist/ExplorerSync.js";
import { messageOf, UsageError } from "../goal/errors";
import { isRecord } from "../goal/is-record";
import { oneLine } from "../goal/text";
import { CONFIG_NAME } from "./places";
import { parseData, readDataFile, readTextFile } from "./read-data";

/** Reads the first of `places` in `dir` that holds any config. No code is run, and no file can import another. */
export function explore(dir: string, places: string[]): { path: string; data: unknown } | undefined {
  const json = withoutImports((path) => readDataFile(path, isPackage(path) ? CONFIG_NAME : undefined));
  const yaml = withoutImports((path) => parseYaml(readTextFile(path), path));
  const found = new ExplorerSync({
    moduleName: CONFIG_NAME,
    searchPlaces: places,
    searchStrategy: "none",
    ignoreEmptySearchPlaces: true,
    cache: false,
    transform: (result) => result,
    loaders: { ".json": json, ".jsonc": json, ".yaml": yaml, ".yml": yaml, noExt: withoutImports(readEither) },
  }).search(dir);
  return found ? { path: found.filepath, data: found.config } : undefined;
}

function withoutImports(read: (path: string) => unknown): (path: string) => object | null {
  return (path) => {
    const data = read(path) as Record<string, unknown> | null | undefined;
    const config = isPackage(path) ? data?.[CONFIG_NAME] : data;
    if (isRecord(config) && "$import" in config) {
      throw new UsageError(`${path}: $import is not supported. Put the settings in this file.`);
    }
    return data ?? null;
  };
}

function isPackage(path: string): boolean {
  return basename(path) === "package.json";
}

function readEither(path: string): unknown {
  const text = readTextFile(path);
  return /^\s*(\{|\/[/*])/.test(text) ? parseData(text, path) : parseYaml(text, path);
}

function parseYaml(text: string, path: string): unknown {
  try {
    return defaultLoadersSync[".yaml"](path, text);
  } catch (error) {
    const { reason = messageOf(error), mark } = error as { reason?: string; mark?: { line: number } };
    const pasted = text.split("\n").findIndex((line) => /^[ \w-]*:?\u00a0/.test(line));
    const hint = pasted === -1 ? "" : ` Line ${pasted + 1} has a no-break space, which YAML does not take for a space.`;
    throw new UsageError(
      `${path} is not valid YAML: ${oneLine(reason, 200)}${mark ? ` at line ${mark.line + 1}` : ""}.${hint}`,
    );
  }
}
