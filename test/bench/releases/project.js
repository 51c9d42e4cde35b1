import { lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { packagesFolder, releaseFolder } from "./download.js";

export const STEPS_FILE = new URL("steps.json", import.meta.url);

/** No suite may fetch anything. */
export const OFFLINE = {
  GOPROXY: "off",
  GOTOOLCHAIN: "local",
  CARGO_NET_OFFLINE: "true",
  PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1",
};

export function readSteps() {
  return JSON.parse(readFileSync(STEPS_FILE, "utf8"));
}

export function titleOf(step) {
  const upstream = (version) => version.replace(/^\d+:|-[^-]+$/g, "");
  return `${step.package} ${upstream(step.old)} to ${upstream(step.new)}`;
}

/** The content of each file of a release, by path. */
export function filesOf(step, version) {
  const folder = releaseFolder(step, version);
  const paths = readdirSync(folder, { recursive: true }).filter((path) => lstatSync(join(folder, path)).isFile());
  return new Map(paths.map((path) => [path, readFileSync(join(folder, path))]));
}

/** Turns the files `from` into the files `to`, touching only those that differ, as an agent would. */
export function changeFiles(root, from, to) {
  for (const path of from.keys()) if (!to.has(path)) rmSync(join(root, path), { force: true });
  for (const [path, content] of to) {
    if (from.get(path)?.equals(content)) continue;
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
}

/** Writes the old release into `root`, with its packages. */
export function setUp(step, root) {
  changeFiles(root, new Map(), filesOf(step, step.old));
  if (step.language === "JavaScript") symlinkSync(packagesFolder(step), join(root, "node_modules"));
}
