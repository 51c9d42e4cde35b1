import { version } from "../../../package.json";
import { userFiles } from "../../agent/copilot/config-files";
import { copilotHome } from "../../agent/copilot/environment";
import { stateHome } from "../../store/home";
import { repositoryOf, targetsNamed } from "../install/install";
import { readRecord, type Target } from "../install/record";
import { launcherPath, runningBundle, runtimeName } from "../install/runtime";
import { attempt, type Check } from "./check";
import { checkCopilotConfig, checkInstallation } from "./installation";
import { checkMachine } from "./machine";

export interface DoctorOptions {
  env: NodeJS.ProcessEnv;
  cwd: string;
  /**
   * This target must be installed: `cli`, `mcp`, `vscode-chat` or `all`. By default whatever is installed is checked.
   */
  target?: string;
  /** The installed runtime should match this build, which by default is the one that is running. */
  bundle?: string;
  /**
   * These further checks come from cli/, since they need code that this folder may not import. They get the earlier
   * results.
   */
  selfTests?: (checks: readonly Check[]) => Promise<Check[]>;
}

export interface DoctorReport {
  packageVersion: string;
  target: string;
  home: string;
  cwd: string;
  paths: Record<string, string>;
  checks: Check[];
  ok: boolean;
}

export interface InstallState {
  state: "missing" | "stale" | "current";
  targets: Target[];
  version: string | null;
  /** Running this file with Node is the same as running `goalctl`. */
  launcher: string;
}

export async function doctor({
  env,
  cwd,
  target,
  bundle = runningBundle(),
  selfTests,
}: DoctorOptions): Promise<DoctorReport> {
  const home = copilotHome(env);
  const wanted = target === undefined ? [] : targetsNamed(target);
  const places = { env, home, repo: repositoryOf(cwd), bundle };
  const unreadable = "Make that file readable.";
  const found = await Promise.all([
    checkMachine(env, cwd, target === undefined || wanted.includes("cli")),
    attempt("Copilot's settings", unreadable, () => checkCopilotConfig(places)),
    attempt("Installed files", unreadable, () => checkInstallation(places, wanted)),
  ]);
  const checks = [...found.flat(), ...((await selfTests?.(found.flat())) ?? [])];
  const { hooks, vscodeHooks, mcpConfig, skill, agent, own } = userFiles(home);
  const launcher = launcherPath(own);
  const paths = { copilotHome: home, state: stateHome(env), launcher, hooks, vscodeHooks, mcpConfig, skill, agent };
  return {
    packageVersion: version,
    target: target ?? "installed",
    home,
    cwd,
    paths,
    checks,
    ok: checks.every(({ ok }) => ok),
  };
}

/** Starts no process, so that an editor can call it while it opens. */
export function installState(env: NodeJS.ProcessEnv, bundle: string = runningBundle()): InstallState {
  const home = copilotHome(env);
  const record = readRecord(home);
  const launcher = launcherPath(userFiles(home).own);
  if (record === undefined) return { state: "missing", targets: [], version: null, launcher };
  const state = record.runtime === runtimeName(bundle) ? "current" : "stale";
  return { state, targets: record.targets, version: record.version, launcher };
}
