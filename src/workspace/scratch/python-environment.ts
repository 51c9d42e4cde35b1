import { constants, existsSync } from "node:fs";
import { copyFile, lstat, mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { basename, isAbsolute, join } from "node:path";
import { execa } from "execa";
import { link, type Move, relink, repoint } from "./links";

const EDITABLE_INSTALL = /\.(pth|egg-link)$|^__editable__.*\.py$/;
const LEADS_TO_PACKAGES = /^(bin|Scripts|[Ll]ib(64)?|(python|pypy)[\d.]+t?|site-packages)$/;
const MAX_SCRIPT_BYTES = 64 * 1024;
const POETRY_TIMEOUT_MS = 30_000;

/** Builds a Python environment from links to the real one. Its scripts and editable installs point into the copy. */
export async function linkEnvironment(project: Move, environment: Move): Promise<void> {
  // uv and Poetry remove and install packages as they run, and would do so through a link to a whole folder.
  const managed = ["uv.lock", "poetry.lock"].some((name) => existsSync(join(project.from, name)));
  const madeByUv = /^uv =/m.test(await readFile(join(environment.from, "pyvenv.cfg"), "utf8"));
  const linkPackage = managed || madeByUv ? linkEachFile : link;

  const mirror = async (source: string, target: string): Promise<void> => {
    await mkdir(target, { recursive: true });
    const inPackages = basename(source) === "site-packages";
    for (const entry of await readdir(source, { withFileTypes: true })) {
      const [from, to] = [join(source, entry.name), join(target, entry.name)];
      if (entry.name === "__pycache__") continue;
      if (entry.isSymbolicLink()) await relink(environment, from, to);
      else if (entry.isDirectory())
        await (!inPackages && LEADS_TO_PACKAGES.test(entry.name) ? mirror : linkPackage)(from, to);
      else if (inPackages && !EDITABLE_INSTALL.test(entry.name)) await copyFile(from, to);
      else await copyRepointed([environment, project], from, to);
    }
  };
  await mirror(environment.from, environment.to);
}

/** Gives the copy, as its `.venv`, the environment that Poetry or uv keeps for the project somewhere else. */
export async function linkOutsideEnvironment(move: Move, env: NodeJS.ProcessEnv): Promise<void> {
  const to = join(move.to, ".venv");
  const from = existsSync(to) ? undefined : await findOutsideEnvironment(move.from, env);
  if (from === undefined || !isAbsolute(from) || !existsSync(join(from, "pyvenv.cfg"))) return;
  await linkEnvironment(move, { from, to });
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

async function linkEachFile(source: string, target: string): Promise<void> {
  await mkdir(target);
  const entries = (await readdir(source, { withFileTypes: true })).filter(({ name }) => name !== "__pycache__");
  // An installer rewrites its records in place.
  const linkFile = source.endsWith(".dist-info") ? copyFile : link;
  await Promise.all(
    entries.map((entry) =>
      (entry.isDirectory() ? linkEachFile : linkFile)(join(source, entry.name), join(target, entry.name)),
    ),
  );
}

async function copyRepointed(moves: readonly Move[], source: string, target: string): Promise<void> {
  const { size, mode } = await lstat(source);
  const content = size > MAX_SCRIPT_BYTES ? null : await readFile(source);
  if (content === null || content.includes(0)) return copyFile(source, target, constants.COPYFILE_FICLONE);
  await writeFile(target, moves.reduce(repoint, content.toString()), { mode });
}
