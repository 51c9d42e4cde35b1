import { repoFiles, SERVER_NAME, userFiles } from "../../agent/copilot/config-files";
import { listSome } from "../../goal/text";
import { readIfThere } from "../install/changes";
import { hookEntries, hookSources } from "../install/hook-entries";
import { JsonText } from "../install/json-text";
import { faultIn, isOurEntry, MCP_ENTRY } from "../install/mcp-entry";
import { isCurrent, isForeign, isNeeded, type Part, repoParts, userParts } from "../install/parts";
import { type InstallRecord, readRecord, type Target } from "../install/record";
import { launcherPath, runtimeName } from "../install/runtime";
import { findPredecessor } from "../predecessor/switch-off";
import { attempt, type Check, failedCheck, infoCheck, passedCheck } from "./check";
import { versionOf } from "./machine";

export interface InstallPlaces {
  env: NodeJS.ProcessEnv;
  home: string;
  repo: string | undefined;
  bundle: string;
}

const CORRECT_IT = "Correct the JSON there, and save it as UTF-8.";
const OUR_HOOK = /goalctl(?:\.m?js)?['"]?\s+hook\b/;

/** Checks that what was installed is whole and up to date. A `wanted` target that is missing is a fault. */
export async function checkInstallation(places: InstallPlaces, wanted: readonly Target[]): Promise<Check[]> {
  const record = readRecord(places.home);
  const missing = wanted.filter((target) => !record?.targets.includes(target));
  const checks = missing.map((target) =>
    failedCheck(`Target ${target}`, "It is not installed.", `Run \`goalctl install --target ${target}\`.`),
  );
  if (record !== undefined) {
    const again = `Run \`goalctl install --target ${record.targets[0]}\`.`;
    const parts = userParts(places.home, record.node).filter((part) => isNeeded(part, record.targets));
    checks.push(...(await attempt("Runtime", again, () => checkRuntime(places, record, again))));
    checks.push(...parts.map((part) => checkPart(part, again)), checkServer(places.home, again));
  } else if (wanted.length === 0) {
    checks.push(
      infoCheck("Plain Copilot", "Nothing is installed; goal-shell needs nothing.", "`goalctl install` adds it."),
    );
  }
  const committed = places.repo === undefined ? [] : repoParts(places.repo).filter(({ path }) => readIfThere(path));
  return [...checks, ...committed.map((part) => checkPart(part, "Run `goalctl install --repo --target all`."))];
}

export function checkCopilotConfig({ home, repo }: InstallPlaces): Check[] {
  const places = [userFiles(home), ...(repo === undefined ? [] : [repoFiles(repo)])];
  const sources = places.flatMap(hookSources).map((path) => ({ path, json: new JsonText(readIfThere(path)) }));
  const where = (test: (json: JsonText) => boolean): string[] =>
    sources.filter(({ json }) => test(json)).map(({ path }) => path);
  const settings = places.flatMap((place) => place.settings);
  const ours = places.flatMap(({ hooks, vscodeHooks }) => [hooks, vscodeHooks]);

  const malformed = sources.flatMap(({ path, json }) => (json.fault === undefined ? [] : `${path} (${json.fault})`));
  const off = where((json) => json.get(["disableAllHooks"]) === true || json.get(["allowManagedHooksOnly"]) === true);
  const copies = where((json) =>
    hookEntries(json).some(({ commands }) => commands.some((line) => OUR_HOOK.test(line))),
  );
  const predecessor = findPredecessor(home);
  const committed = repo === undefined ? [] : findPredecessor(home, repo);
  return [
    finding("Copilot's settings", "readable", malformed, "Malformed:", CORRECT_IT),
    finding(
      "Hooks switched on",
      "yes",
      off.filter((path) => settings.includes(path)),
      "Switched off in",
      "Remove disableAllHooks or allowManagedHooksOnly there. Until then only goal-shell and `goalctl run` hold a goal.",
    ),
    finding(
      "Installed once",
      "no hook fires twice",
      copies.filter((path) => !ours.includes(path)),
      "Our hooks are also in",
      "Remove that copy.",
    ),
    finding(
      "copilot-goal-system",
      "not switched on",
      [...predecessor, ...committed],
      "It also steers the agent, from",
      `Run \`goalctl install --replace-predecessor${predecessor.length === 0 ? " --repo" : ""}\`.`,
    ),
  ];
}

function finding(label: string, allWell: string, files: string[], fault: string, remediation: string): Check {
  return files.length === 0
    ? passedCheck(label, allWell)
    : failedCheck(label, `${fault} ${listSome(files)}.`, remediation);
}

async function checkRuntime(
  { env, home, bundle }: InstallPlaces,
  record: InstallRecord,
  again: string,
): Promise<Check[]> {
  const { own } = userFiles(home);
  const version = await versionOf(record.node, [launcherPath(own)], env);
  if (runtimeName(`${own}/${record.runtime}`) !== record.runtime)
    return [failedCheck("Runtime", "It is damaged.", again)];
  if (runtimeName(bundle) === record.runtime)
    return [passedCheck("Runtime", `${version}, for ${record.targets.join(", ")}`)];
  return [failedCheck("Runtime", `It is from another build (${version}) than this goalctl.`, again)];
}

function checkPart(part: Part, again: string): Check {
  const { label, path } = part;
  const content = readIfThere(path);
  if (isCurrent(part, content)) return passedCheck(label, path);
  if (isForeign(part, content)) return infoCheck(label, `${path} is your own.`, `To get ours, move it away. ${again}`);
  return failedCheck(label, `${path} is ${content === undefined ? "missing" : "stale, or was edited"}.`, again);
}

function checkServer(home: string, again: string): Check {
  const path = userFiles(home).mcpConfig;
  const json = new JsonText(readIfThere(path));
  const fault = faultIn(json);
  if (fault !== undefined) return failedCheck("MCP server", `${path} is malformed (${fault}).`, CORRECT_IT);
  const off = userFiles(home).settings.find((file) =>
    [new JsonText(readIfThere(file)).get(["disabledMcpServers"])].flat().includes(SERVER_NAME),
  );
  if (off)
    return failedCheck("MCP server", `It is switched off in ${off}.`, `Run \`copilot mcp enable ${SERVER_NAME}\`.`);
  return isOurEntry(json.get(MCP_ENTRY))
    ? passedCheck("MCP server", path)
    : failedCheck("MCP server", `It is not in ${path}.`, again);
}
