import { constants, existsSync } from "node:fs";
import { copyFile, lstat, mkdir, readdir, readFile, realpath, writeFile } from "node:fs/promises";
import { basename, isAbsolute, join } from "node:path";
import { execa } from "execa";
import { link, type Move, relink, repoint } from "./links";

const EDITABLE_INSTALL = /\.(pth|egg-link)$|^__editable__.*\.py$/;
const MAX_SCRIPT_BYTES = 64 * 1024;
const POETRY_TIMEOUT_MS = 30_000;

/** Copies a Python environment. Its scripts and editable installs point into the copy. */
export async function copyEnvironment(project: Move, environment: Move): Promise<void> {
  const mirror = async (source: string, target: string): Promise<void> => {
    await mkdir(target, { recursive: true });
    const inPackages = basename(source) === "site-packages";
    for (const entry of await readdir(source, { withFileTypes: true })) {
      const [from, to] = [join(source, entry.name), join(target, entry.name)];
      if (entry.name === "__pycache__") continue;
      if (entry.isDirectory()) await mirror(from, to);
      else if (entry.isSymbolicLink()) {
        // An interpreter finds its own library only from where it was installed.
        if (!(await relink(environment, from, to)) && /^(python|pypy)/.test(entry.name))
          await link(await realpath(from), to);
      } else if (inPackages ? EDITABLE_INSTALL.test(entry.name) : !source.includes("site-packages"))
        await copyRepointed([environment, project], from, to);
      else await copyFile(from, to, constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
    }
  };
  await mirror(environment.from, environment.to);
}

/** Gives the copy, as its `.venv`, the environment that Poetry or uv keeps for the project somewhere else. */
export async function copyOutsideEnvironment(move: Move, env: NodeJS.ProcessEnv): Promise<void> {
  const to = join(move.to, ".venv");
  const from = existsSync(to) ? undefined : await findOutsideEnvironment(move.from, env);
  if (from === undefined || !isAbsolute(from) || !existsSync(join(from, "pyvenv.cfg"))) return;
  await copyEnvironment(move, { from, to });
  await writeFile(join(to, ".gitignore"), "*\n");
}

async function findOutsideEnvironment(root: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  if (existsSync(join(root, "uv.lock"))) return env.UV_PROJECT_ENVIRONMENT;
  const manifest = await readFile(join(root, "pyproject.toml"), "utf8").catch(() => "");
  if (!existsSync(join(root, "poetry.lock")) && !manifest.includes("[tool.poetry")) return undefined;
  // Poetry names an environment after the project's path, so in the copy it would make a new, empty one.
  const options = {
    cwd: root,
    env,
    extendEnv: false,
    reject: false,
    stdin: "ignore",
    timeout: POETRY_TIMEOUT_MS,
  } as const;
  return (await execa("poetry", ["env", "info", "--path"], options)).stdout?.trim();
}

async function copyRepointed(moves: readonly Move[], source: string, target: string): Promise<void> {
  const { size, mode } = await lstat(source);
  const content = size > MAX_SCRIPT_BYTES ? null : await readFile(source);
  if (content === null || content.includes(0)) return copyFile(source, target, constants.COPYFILE_FICLONE);
  await writeFile(target, moves.reduce(repoint, content.toString()), { mode });
}
