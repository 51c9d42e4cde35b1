// This switches copilot-goal-system off. Its program and its stored goals stay, for the scripts that call them.
import { join } from "node:path";
import { repoFiles, userFiles } from "../../agent/copilot/config-files";
import { Plan } from "../install/changes";
import { hookEntries, hookSources } from "../install/hook-entries";
import { JsonText } from "../install/json-text";
import { OUR_MARK } from "../install/parts";

const ITS_HOOK = /goal-context\.sh|goal-system[/\\].*hook-runner|extensions[/\\]goal-system[/\\]/;
/** A command line that also does something else was written by the person, so it is left alone. */
const COMPOSITE = /[;&|\n]/;
const ITS_SERVER = ["mcpServers", "goalSystem"];
const SNIPPET = /<!-- copilot-goal-system snippet start -->[\s\S]*?<!-- copilot-goal-system snippet end -->(?:\r?\n)?/g;

/** Lists the person's files, or with `repo` that repository's, in which copilot-goal-system is switched on. */
export function findPredecessor(copilotHome: string, repo?: string): string[] {
  const plan = new Plan();
  const shared = planPredecessorRemoval(plan, copilotHome, repo);
  return [...new Set([...plan.changes.map(({ path }) => path), ...shared])];
}

/** Plans the removal, with a backup of every file. Returns the files where a hook of the person's own still runs it. */
export function planPredecessorRemoval(plan: Plan, copilotHome: string, repo?: string): string[] {
  const files = userFiles(copilotHome);
  const shared = hookSources(repo === undefined ? files : repoFiles(repo)).filter((path) => removeHooks(plan, path));
  if (repo !== undefined) return shared;

  const skill = plan.read(files.skill);
  if (skill && /goal_system_|copilot-goal-system/.test(skill.toString()) && !skill.includes(OUR_MARK)) {
    plan.remove(files.skill, "backup");
  }
  plan.remove(join(copilotHome, "agents", "goal-system.agent.md"), "backup");
  plan.remove(join(copilotHome, "extensions", "goal-system", "extension.mjs"), "backup");

  const servers = new JsonText(plan.read(files.mcpConfig));
  if (servers.fault === undefined && servers.get(ITS_SERVER) !== undefined) {
    servers.remove(ITS_SERVER);
    plan.write(files.mcpConfig, servers.bytes, "backup");
  }
  const instructions = join(copilotHome, "copilot-instructions.md");
  const text = plan.read(instructions)?.toString("latin1");
  if (text !== undefined) plan.write(instructions, Buffer.from(text.replace(SNIPPET, ""), "latin1"), "backup");
  return shared;
}

/** Removes copilot-goal-system's hooks, and returns whether the file still runs it afterwards. */
function removeHooks(plan: Plan, path: string): boolean {
  const json = new JsonText(plan.read(path));
  const all = hookEntries(json);
  const its = all.filter(({ commands }) => commands.some((command) => ITS_HOOK.test(command)));
  const plain = its.filter(({ commands }) => commands.every((line) => ITS_HOOK.test(line) && !COMPOSITE.test(line)));
  if (plain.length === 0 || json.fault !== undefined) return its.length > 0;
  if (plain.length === all.length && path.endsWith("goal-system-vscode.json")) {
    plan.remove(path, "backup");
    return false;
  }
  // Entries are removed from the last to the first, so that the positions of the others stay valid.
  for (const entry of plain.toReversed()) {
    json.remove(entry.path);
    const list = entry.path.slice(0, -1);
    if (list.length === 2 && JSON.stringify(json.get(list)) === "[]") json.remove(list);
  }
  plan.write(path, json.bytes, "backup");
  return its.length > plain.length;
}
