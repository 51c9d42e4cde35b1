import { build } from "esbuild";
import { expect, test } from "vitest";
import { rawText } from "../../scripts/raw-text.js";
import { REPOSITORY } from "../support/copilot-cache";

const BEFORE_COPILOT = ["src/cli/goal-shell.ts", "src/tui/start.ts"];
const BESIDE_COPILOT = ["src/tui/setup.ts", "src/tui/app.ts"];

const { metafile } = await build({
  entryPoints: [...BEFORE_COPILOT, ...BESIDE_COPILOT],
  absWorkingDir: REPOSITORY,
  outdir: "unwritten",
  write: false,
  metafile: true,
  bundle: true,
  splitting: true,
  format: "esm",
  packages: "external",
  platform: "node",
  plugins: [rawText],
});

/** The files and packages that load at once with these. */
function loadedWith(entries) {
  const loaded = new Set(entries);
  for (const path of loaded)
    for (const next of metafile.inputs[path]?.imports ?? []) if (next.kind !== "dynamic-import") loaded.add(next.path);
  return [...loaded];
}

test("Copilot is started before any large package has loaded", () => {
  const packages = loadedWith(BEFORE_COPILOT).filter((path) => !/^node:|\.\w+(\?raw)?$/.test(path));
  expect(packages.sort()).toEqual(["async-mutex", "env-paths", "fastest-levenshtein", "jsonc-parser", "node-pty"]);
});

test("a shell with no goal loads neither the engine nor what runs commands", () => {
  const loaded = loadedWith(BESIDE_COPILOT);
  expect(loaded).toContain("src/runner/host/host.ts");
  expect(loaded.filter((path) => /^(execa|conf|src\/(ecosystems\/.*|engine\/engine\.ts))$/.test(path))).toEqual([]);
});
