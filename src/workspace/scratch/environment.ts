import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { type Move, repoint } from "./copy-files";

/** Rewrites `env` so that each path into the real root points into the copy. Build output may go to `folder`. */
export function scratchEnvironment(env: NodeJS.ProcessEnv, move: Move, folder: string): NodeJS.ProcessEnv {
  const moved = Object.fromEntries(Object.entries(env).map(([name, value]) => [name, value && repoint(value, move)]));
  const has = (name: string): boolean => existsSync(join(move.to, name));
  if (["pyproject.toml", "setup.py", "setup.cfg"].some(has)) {
    // An editable install in an environment outside the project still leads to the real tree.
    moved.PYTHONPATH = [moved.PYTHONPATH, join(move.to, has("src") ? "src" : "")].filter(Boolean).join(delimiter);
    // Whatever environment Poetry or uv uses or makes must be the copy's own, and go when the copy goes.
    moved.POETRY_VIRTUALENVS_IN_PROJECT = "true";
    if (!moved.UV_PROJECT_ENVIRONMENT?.startsWith(move.to) && isAbsolute(moved.UV_PROJECT_ENVIRONMENT ?? "")) {
      moved.UV_PROJECT_ENVIRONMENT = join(move.to, ".venv");
    }
  }
  // In a shared target folder, the next real run could pick up what the replay built.
  if (moved.CARGO_TARGET_DIR !== undefined) moved.CARGO_TARGET_DIR = join(folder, ".cargo-target");
  return moved;
}
