import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Move, repoint } from "./copy-files";

/** `env`, leading to the copy wherever it led into the real root. `folder` may take build output. */
export function scratchEnvironment(env: NodeJS.ProcessEnv, move: Move, folder: string): NodeJS.ProcessEnv {
  const moved = Object.fromEntries(Object.entries(env).map(([name, value]) => [name, value && repoint(value, move)]));
  const has = (name: string): boolean => existsSync(join(move.to, name));
  // An editable install in an environment outside the project still leads to the real tree.
  if (has("src") && ["pyproject.toml", "setup.py", "setup.cfg"].some(has)) {
    moved.PYTHONPATH = [moved.PYTHONPATH, join(move.to, "src")].filter(Boolean).join(delimiter);
  }
  // In a shared target folder, the next real run could pick up what the replay built.
  if (moved.CARGO_TARGET_DIR !== undefined) moved.CARGO_TARGET_DIR = join(folder, ".cargo-target");
  return moved;
}
