import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { onPath } from "../../src/agent/copilot/locate";
import { REPOSITORY } from "../support/copilot-cache";

/** The built extension, and the screenshots. */
export const RESULTS = join(REPOSITORY, ".ci/results/editor");
export const VSIX = join(RESULTS, "goal-shell.vsix");

export const CODE_SERVER = find("CODE_SERVER", ["code-server"]);
export const CHROMIUM = find("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]);

/** vitest's global set-up. */
export async function setup() {
  const missing = [
    !CODE_SERVER &&
      "code-server: `micromamba create -p DIR -c conda-forge code-server`, then set CODE_SERVER=DIR/bin/code-server.",
    !CHROMIUM && "Chromium: `apt-get install chromium`, or set CHROMIUM to the path of Chrome or Chromium.",
  ].filter(Boolean);
  if (missing.length > 0) {
    console.error(`The editor test needs a real editor and a browser. Install:\n- ${missing.join("\n- ")}`);
    process.exit(1);
  }
  mkdirSync(RESULTS, { recursive: true });
  await execa(process.execPath, [join(REPOSITORY, "scripts/build-vsix.js"), VSIX]);
}

function find(variable: string, names: string[]) {
  const chosen = process.env[variable];
  return (chosen ? [chosen].filter(existsSync) : names.flatMap((name) => onPath(name, process.env)))[0] ?? "";
}
