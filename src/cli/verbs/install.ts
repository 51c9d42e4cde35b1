import { join, resolve } from "node:path";
import { createInterface } from "node:readline/promises";
import { listSome } from "../../goal/text";
import { type InstallOptions, type InstallResult, install, uninstall } from "../../integrations/install/install";
import { note, print } from "../output";
import type { Invocation } from "../verb";

interface InstallFlags {
  target?: string;
  repo?: boolean;
  dryRun?: boolean;
  replacePredecessor?: boolean;
  home?: string;
  cwd?: string;
}

const DONE = { create: "Created", update: "Updated", remove: "Removed" };

export async function setUp({ verb, flags, json, env }: Invocation<InstallFlags>): Promise<number> {
  const installs = verb === "install";
  const options: InstallOptions = {
    env: withHome(env, flags.home),
    target: flags.target ?? (installs ? "cli" : "all"),
    repo: flags.repo ? resolve(flags.cwd ?? ".") : undefined,
    dryRun: flags.dryRun,
    replacePredecessor: flags.replacePredecessor,
  };
  if (installs && !json && !flags.dryRun) options.replacePredecessor ??= await offerToReplace(options);
  const result = installs ? install(options) : uninstall(options);
  for (const warning of result.warnings) note(`Warning: ${warning}`);
  const text = [...changeLines(result, flags.dryRun), closingLine(result, options, installs)].join("\n");
  print(json, { ok: true, dryRun: flags.dryRun === true, text, ...result }, text);
  return 0;
}

/** copilot-goal-system's `--home` names the folder above `.copilot`, and COPILOT_HOME overrides it. */
export function withHome(env: NodeJS.ProcessEnv, home: string | undefined): NodeJS.ProcessEnv {
  return home === undefined || env.COPILOT_HOME ? env : { ...env, COPILOT_HOME: join(resolve(home), ".copilot") };
}

async function offerToReplace(options: InstallOptions): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return false;
  const { predecessor } = install({ ...options, dryRun: true });
  if (predecessor.length === 0) return false;
  note(`copilot-goal-system is switched on in ${listSome(predecessor)}.`);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  try {
    return /^\s*y/i.test(await terminal.question("Replace it? Its goals are kept, and each file is backed up. [y/N] "));
  } finally {
    terminal.close();
  }
}

function changeLines({ changes }: InstallResult, dryRun: boolean | undefined): string[] {
  return changes.map(
    ({ action, path, backup }) =>
      `${dryRun ? `Would ${action}` : DONE[action]} ${path}${backup === undefined ? "" : ` (backup: ${backup})`}`,
  );
}

function closingLine({ changes, targets }: InstallResult, { dryRun, repo }: InstallOptions, installs: boolean): string {
  if (changes.length === 0) return installs ? "Already up to date." : "Nothing to take out.";
  if (dryRun) return "Nothing was changed.";
  if (!installs) return "Your goals are kept.";
  if (repo !== undefined) return "Commit these. They do nothing for a teammate who has no goalctl.";
  if (!targets.includes("cli")) return "Restart the client to load it. `goalctl doctor` checks the install.";
  return 'Start `copilot --allow-tool=goal` and say: New goal: OBJECTIVE --check "COMMAND"';
}
