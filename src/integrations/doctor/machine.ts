import { mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { devDependencies, engines } from "../../../package.json";
import { locateCopilot } from "../../agent/copilot/locate";
import { resolveBindings } from "../../config/keys";
import { loadConfig } from "../../config/load";
import { loadTheme } from "../../config/theme-files";
import { GoalError } from "../../goal/errors";
import { listSome, oneLine, plural } from "../../goal/text";
import { explainWriteFailure, makePrivateDir } from "../../store/files";
import { stateHome } from "../../store/home";
import { listGoals } from "../../store/lookup";
import { gitVersionFault, OLDEST_GIT } from "../../workspace/git-version";
import { attempt, type Check, failedCheck, infoCheck, passedCheck } from "./check";
import { checkConfinement } from "./confinement";

const OLDEST_NODE = engines.node.replace(">=", "");
const TESTED_COPILOT = devDependencies["@github/copilot"];
/** From this release on, a stop hook is told that it has refused before. */
const OLDEST_COPILOT = "1.0.72";
const ANSWER_MS = 60_000;

export async function checkMachine(env: NodeJS.ProcessEnv, cwd: string, needsCopilot: boolean): Promise<Check[]> {
  const found = await Promise.all([
    [checkNode(process.versions.node)],
    attempt("git", `Put git ${OLDEST_GIT} or later on PATH. goal-shell uses it to see which files change.`, () =>
      checkGit(env),
    ),
    needsCopilot ? attempt("Copilot CLI", "Run `npm install -g @github/copilot`.", () => checkCopilot(env, cwd)) : [],
    attempt("Config", "Correct that file; docs/reference/config.md lists the settings.", () => checkConfig(env, cwd)),
    attempt("State", "Set GOAL_SHELL_HOME to a folder that you may write to.", () => checkState(stateHome(env))),
    attempt("Confinement", "Set TMPDIR to a folder that you may write to.", () => checkConfinement(env)),
  ]);
  return found.flat();
}

export async function versionOf(command: string, args: string[], env: NodeJS.ProcessEnv): Promise<string> {
  const options = { env, extendEnv: false, stdin: "ignore", timeout: ANSWER_MS, reject: false } as const;
  const { failed, stdout, stderr, shortMessage } = await execa(command, [...args, "--version"], options);
  const version = /\d+\.\d+\.\d+/.exec(stdout ?? "")?.[0];
  if (failed || version === undefined)
    throw new GoalError(oneLine(stderr || shortMessage || "It names no version.", 300));
  return version;
}

function checkNode(version: string): Check {
  return isOlder(version, OLDEST_NODE)
    ? failedCheck("Node", `${version} is too old.`, `Install Node ${OLDEST_NODE} or later.`)
    : passedCheck("Node", version);
}

async function checkGit(env: NodeJS.ProcessEnv): Promise<string> {
  const version = await versionOf("git", [], env);
  const fault = gitVersionFault(version);
  if (fault !== undefined) throw new GoalError(fault);
  return version;
}

async function checkCopilot(env: NodeJS.ProcessEnv, cwd: string): Promise<Check[]> {
  const { command, args } = locateCopilot(env, cwd);
  // Without COPILOT_OFFLINE, Copilot asks the network for a newer release.
  const version = await versionOf(command, args, { ...env, COPILOT_OFFLINE: "true" });
  if (isOlder(version, OLDEST_COPILOT)) {
    return [failedCheck("Copilot CLI", `${version} is older than ${OLDEST_COPILOT}.`, "Run `copilot update`.")];
  }
  const tested = version === TESTED_COPILOT ? "" : ` (goal-shell was tested with ${TESTED_COPILOT})`;
  return [passedCheck("Copilot CLI", version + tested)];
}

async function checkConfig(env: NodeJS.ProcessEnv, cwd: string): Promise<Check[]> {
  const { untrusted, keys, theme, themesDir } = await loadConfig({ cwd, env });
  // goal-shell does not start if the keys or the theme are invalid, so both are loaded here.
  resolveBindings(keys);
  loadTheme(theme, themesDir);
  if (untrusted === null) return [passedCheck("Config", "valid")];
  return [infoCheck("Config", `${untrusted.path} is not trusted, so its commands do not run.`, "See `goalctl trust`.")];
}

function checkState(home: string): Check[] {
  makePrivateDir(home);
  try {
    rmSync(mkdtempSync(join(home, "doctor-")), { recursive: true });
  } catch (error) {
    throw explainWriteFailure(error, home);
  }
  const { goals, unreadable } = listGoals(home);
  if (unreadable.length === 0) return [passedCheck("State", `${plural(goals.length, "goal")} in ${home}`)];
  const paths = listSome(unreadable.map(({ path }) => path));
  return [failedCheck("State", `Cannot read ${paths}.`, "Restore those from a backup, or move their folders away.")];
}

function isOlder(version: string, than: string): boolean {
  return version.localeCompare(than, "en", { numeric: true }) < 0;
}
