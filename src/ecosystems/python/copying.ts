import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join, posix, resolve } from "node:path";
import { execa } from "execa";
import type { CopiedFile, CopiedProject, Copying, Outside } from "../copying";

const MARKER = "pyvenv.cfg";
/** These tools name an environment after the project's path, so in a copy they would make a new, empty one. */
const KEEPERS = [
  { file: /(^|\/)poetry\.(lock|toml)$/, asks: ["poetry", "env", "info", "--path"] },
  { file: /(^|\/)Pipfile$/, asks: ["pipenv", "--venv"] },
] as const;
const ASK_TIMEOUT_MS = 30_000;
const MANIFEST = /^([^/]+\/){0,2}(pyproject\.toml|setup\.(py|cfg))$/;
const NOT_THE_PRODUCT = /(^|\/)(tests?|testing|examples?|docs?|fixtures|templates?|benchmarks?)\//;
/** Linux before 5.1 reads no more of a script's first line. */
const LONGEST_SHEBANG = 127;

export const copying: Copying = {
  packageMarkers: [MARKER, "conda-meta"],
  installerFiles: [
    /site-packages\/(.*\.(pth|egg-link)|.*editable.*\.py|.*\.dist-info\/direct_url\.json)/,
    /pyvenv\.cfg/,
  ],
  scriptFolders: ["bin", "Scripts"],
  mendInCopy: withRunnableShebang,
  mendProgram: withLauncherRepointed,
  interpreterLinks: [/bin\/(python|pypy).*/],
  copyVariables: {
    // Whatever environment Poetry or Pipenv makes must go when the copy goes.
    POETRY_VIRTUALENVS_IN_PROJECT: "true",
    PIPENV_VENV_IN_PROJECT: "1",
    // A hard link from uv's cache is the very file that the person's own packages hold.
    UV_LINK_MODE: "copy",
  },
  findOutside,
};

async function findOutside(project: CopiedProject): Promise<Outside> {
  const { root, env, files, ignored, commands } = project;
  if (!files.some((path) => path.endsWith(".py"))) return {};
  const words = commands.flatMap((command) => command.split(/[\s;&|()'"=]+/));
  const programs = words.filter((word) => /[/\\](bin|Scripts)[/\\]/.test(word));
  const named = [
    ...[env.VIRTUAL_ENV, env.UV_PROJECT_ENVIRONMENT].flatMap((folder) => folder || []),
    ...[...(env.PATH ?? "").split(delimiter), ...programs.map(dirname)].map(dirname),
  ].map((folder) =>
    resolve(
      root,
      folder.replace(/^(~|\$HOME|\$\{HOME\})/, () => env.HOME ?? homedir()),
    ),
  );
  const hasOwn = ignored.some((path) => posix.basename(path) === MARKER);
  const kept = hasOwn || env.VIRTUAL_ENV ? undefined : await askKeeper(project);
  const packages = [...new Set(named)].concat(kept ?? []).filter((folder) => existsSync(join(folder, MARKER)));
  const variables: Record<string, string> = kept === undefined ? {} : { VIRTUAL_ENV: kept };
  if (env.UV_PROJECT_ENVIRONMENT && !packages.includes(resolve(root, env.UV_PROJECT_ENVIRONMENT)))
    variables.UV_PROJECT_ENVIRONMENT = join(root, ".venv");
  // An interpreter that cannot be copied may have an editable install, and this is searched before that.
  const roots = hasOwn || packages.length > 0 ? [] : importRoots(files).map((folder) => resolve(root, folder));
  if (roots.length > 0) variables.PYTHONPATH = [env.PYTHONPATH || [], ...roots].flat().join(delimiter);
  return { packages, variables };
}

async function askKeeper({ root, env, files }: CopiedProject): Promise<string | undefined> {
  for (const { file, asks } of KEEPERS) {
    const [path] = files.filter((each) => file.test(each)).sort((a, b) => a.length - b.length);
    if (path === undefined) continue;
    const [program, ...args] = asks;
    const options = { cwd: join(root, path, ".."), env, extendEnv: false, timeout: ASK_TIMEOUT_MS };
    const folder = (await execa(program, args, { ...options, reject: false, stdin: "ignore" })).stdout?.trim();
    if (folder && existsSync(join(folder, MARKER))) return folder;
  }
  return undefined;
}

/** For each manifest, the folders that hold its top packages: its own, or one inside it such as `src`. */
function importRoots(files: readonly string[]): string[] {
  const sources = files.filter((path) => path.endsWith(".py") && !NOT_THE_PRODUCT.test(path));
  const packages = new Set(sources.filter((path) => path.endsWith("/__init__.py")).map(posix.dirname));
  const manifests = files.filter((path) => MANIFEST.test(path) && !NOT_THE_PRODUCT.test(path));
  return [...new Set(manifests.map(posix.dirname))].flatMap((folder) => {
    const src = posix.join(folder, "src");
    if (!packages.has(src) && sources.some((path) => path.startsWith(`${src}/`))) return [src];
    const above = [...packages].map(posix.dirname).filter((each) => !packages.has(each));
    const inner = above.filter((each) => each !== folder && posix.dirname(each) === folder);
    return above.includes(folder) || inner.length === 0 ? [folder] : [...new Set(inner)];
  });
}

/** A script's first line cannot quote a path, so where the copy's has a space the script starts as pip's then do. */
function withRunnableShebang(text: string, { copy }: CopiedFile): string {
  return text.replace(/^#!(?:\/bin\/sh\n'''exec' (\/.*) "\$0" "\$@"\n' '''|(.*))/, (start, long, short) => {
    const line: string = long ?? short;
    if (!line.startsWith(copy) || (!/\s/.test(copy) && line.length + 2 <= LONGEST_SHEBANG)) return start;
    const [rest = "", ...flags] = line.slice(copy.length).split(" ");
    const interpreter = `"${(copy + rest).replace(/["$`\\]/g, "\\$&")}"`;
    return `#!/bin/sh\n'''exec' ${[interpreter, ...flags].join(" ")} "$0" "$@"\n' '''`;
  });
}

/** On Windows, pip makes each script a program, followed by the interpreter's path and by an archive. */
function withLauncherRepointed(content: Buffer, repoint: (text: string) => string): Buffer | undefined {
  const match = /#!"?([^"\r\n\0]+\.exe)"?(?=\s+PK)/.exec(content.toString("latin1"));
  if (match === null) return undefined;
  const line = `#!"${repoint(Buffer.from(match[1] as string, "latin1").toString())}"`;
  const { index, 0: old } = match;
  return Buffer.concat([content.subarray(0, index), Buffer.from(line), content.subarray(index + old.length)]);
}
