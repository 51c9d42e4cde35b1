import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { valuesOf } from "../../ecosystems/registry";
import { readText } from "../../ecosystems/shared/project-tree";

const REPORTERS = valuesOf("reporter");
const SCRIPT_FILES = ["Makefile", "justfile", ...valuesOf("scripts").map(({ file }) => file)];

export interface Reporting {
  root: string;
  command: string;
  /** The folder of the reporters, and the one that they write to. */
  reporters: string;
  results: string;
}

/** `env`, in which the runners load our reporters before whatever the person's own variables load. */
export async function withReporters(env: NodeJS.ProcessEnv, reporting: Reporting): Promise<NodeJS.ProcessEnv> {
  const { reporters, results } = reporting;
  // Each addition ends with its separator. A reporter takes them out again for the processes that tests start.
  const added = Object.fromEntries(REPORTERS.map(({ variable, load }) => [variable, load(reporters)]));
  if (await writeLaunchers(reporting, added, env.PATH ?? "")) added.PATH = join(results, "bin") + delimiter;
  const extended = Object.entries(added).map(([name, text]) => [
    name,
    env[name] ? text + env[name] : text.slice(0, -1),
  ]);
  return {
    ...env,
    ...Object.fromEntries(extended),
    GOAL_SHELL_RESULTS: results,
    GOAL_SHELL_ADDED: JSON.stringify(added),
  };
}

/**
 * A script such as `NODE_OPTIONS=--experimental-vm-modules jest` replaces our variable. Only for such a project, a
 * launcher on PATH adds our part again and starts the real program. Returns whether any was needed.
 */
async function writeLaunchers(
  { root, command, results }: Reporting,
  added: Record<string, string>,
  path: string,
): Promise<boolean> {
  if (process.platform === "win32") return false;
  const scripts = [command, ...(await Promise.all(SCRIPT_FILES.map((name) => readText(root, name))))].join("\n");
  const replaced = REPORTERS.filter(({ variable }) => new RegExp(`\\b${variable} *:?=`).test(scripts));
  const folder = join(results, "bin");
  const isInstalled = (program: string): boolean =>
    path.split(delimiter).some((entry) => existsSync(join(entry, program)));
  for (const { variable, programs } of replaced) {
    await mkdir(folder, { recursive: true });
    const text = launcher(folder, variable, added[variable] ?? "");
    for (const program of programs.filter(isInstalled)) await writeFile(join(folder, program), text, { mode: 0o700 });
  }
  return replaced.length > 0;
}

/** A version manager may look on PATH and find the launcher again. The second time, it takes itself off PATH. */
function launcher(folder: string, variable: string, added: string): string {
  const quote = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;
  const [ours, separator] = [quote(added.slice(0, -1)), quote(added.slice(-1))];
  return `#!/bin/sh
case $${variable} in *${ours}*) ;; *) export ${variable}=${ours}\${${variable}:+${separator}}"$${variable}" ;; esac
real=$(PATH=\${PATH#*${quote(`${folder}:`)}}; command -v "\${0##*/}") || { echo "\${0##*/}: not found" >&2; exit 127; }
[ "$GOAL_SHELL_LAUNCHED" != $$ ] || PATH=\${PATH#*${quote(`${folder}:`)}}
export GOAL_SHELL_LAUNCHED=$$
exec "$real" "$@"
`;
}
