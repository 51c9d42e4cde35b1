import { basename } from "node:path";
// The public `cosmiconfigSync()` is avoided, because it runs any `.config/config.js` that a cloned repository holds.
import { ExplorerSync } from "cosmiconfig/dist/ExplorerSync.js";
import { UsageError } from "../goal/errors";
import { isRecord } from "../goal/is-record";
import { parseYaml } from "./parse-yaml";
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
