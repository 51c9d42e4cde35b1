import { posix } from "node:path";
import { dependencyFileAt } from "../ecosystems/manifests";
import { ecosystemOf } from "../ecosystems/registry";
import type { Tree } from "../workspace/snapshots/trees";

/** Gives files the same name if they are in one language, under the same nearest manifest. */
export function packageNamer({ files }: Tree): (path: string) => string {
  const roots = new Set([...files.keys()].filter(dependencyFileAt).map(posix.dirname));
  return (path) => {
    let folder = posix.dirname(path);
    while (folder !== "." && !roots.has(folder)) folder = posix.dirname(folder);
    return `${ecosystemOf(path)?.name} ${folder}`;
  };
}
