import { lstatSync, rmSync } from "node:fs";
import { SERVER_NAME, userFiles } from "../../agent/copilot/config-files";
import { fieldsOf } from "../../agent/copilot/fields";
import { GoalError } from "../../goal/errors";
import { isRecord } from "../../goal/is-record";
import { PRIVATE_FILE } from "../../store/files";
import { type Plan, readIfThere } from "./changes";
import { JsonText } from "./json-text";
import { hashOf, type InstallRecord } from "./record";
import { launcherPath } from "./runtime";

export const MCP_ENTRY = ["mcpServers", SERVER_NAME];
/** The time limit is long because a finish is answered only after the checks have run. */
const DAY_MS = 86_400_000;

export function mcpEntry(copilotHome: string, node: string): object {
  const args = [launcherPath(userFiles(copilotHome).own), "mcp"];
  const env = { COPILOT_HOME: copilotHome };
  return { type: "local", command: node, args, env, tools: ["*"], deferTools: "never", timeout: DAY_MS };
}

export function isOurEntry(entry: unknown): boolean {
  const { args } = fieldsOf(entry);
  return Array.isArray(args) && args.some((word) => /goal-shell[/\\]goalctl\.mjs$/.test(String(word)));
}

/** Adds our server to the person's list, and notes in `record` how to get their file back. */
export function planMcpEntry(plan: Plan, copilotHome: string, record: InstallRecord): void {
  const path = userFiles(copilotHome).mcpConfig;
  const before = plan.read(path);
  const saved = new JsonText(before);
  if (saved.isUtf16) {
    throw new GoalError(`${path} is UTF-16, which Copilot cannot read. Save it as UTF-8, and run this again.`);
  }
  const fault = faultIn(saved);
  const json = fault === undefined ? saved : new JsonText();
  const present = json.get(MCP_ENTRY);
  if (present !== undefined && !isOurEntry(present)) {
    throw new GoalError(`${path} already has a server named "${SERVER_NAME}". Rename it, and run this again.`);
  }
  // Any fields that the person added to goal-shell's entry are kept.
  const ours = fieldsOf(mcpEntry(copilotHome, record.node));
  const theirs = fieldsOf(present);
  const env = { ...fieldsOf(theirs.env), ...fieldsOf(ours.env) };
  const entry = { ...ours, ...theirs, command: ours.command, args: ours.args, env };
  if (
    present !== undefined &&
    Object.entries(entry).every(([key, value]) => JSON.stringify(value) === JSON.stringify(theirs[key]))
  )
    return;

  json.set(MCP_ENTRY, entry);
  const backup = plan.write(path, json.bytes, fault === undefined ? "backup" : "invalid-backup", PRIVATE_FILE);
  if (fault !== undefined) {
    plan.warnings.push(`${path} is malformed (${fault}). It is kept as ${backup}; copy your servers back from there.`);
  }
  if (before === undefined) record.mcpBefore = "";
  else if (present === undefined) record.mcpBefore = backup ?? null;
  else if (record.written[path] !== hashOf(before)) record.mcpBefore = null;
  record.written[path] = hashOf(json.bytes);
}

export function planMcpRemoval(plan: Plan, copilotHome: string, record: InstallRecord | undefined): void {
  const path = userFiles(copilotHome).mcpConfig;
  const bytes = plan.read(path);
  const json = new JsonText(bytes);
  if (bytes === undefined || !isOurEntry(json.get(MCP_ENTRY))) return;
  if (json.fault !== undefined) {
    throw new GoalError(`${path} is malformed (${json.fault}), so our server cannot be taken out. Mend it first.`);
  }
  const before = record?.written[path] === hashOf(bytes) ? record.mcpBefore : null;
  const original = before ? readIfThere(before) : undefined;
  if (before && original !== undefined) {
    plan.write(path, original, null);
    plan.step(before, () => rmSync(before));
  } else if (before === "" && !lstatSync(path).isSymbolicLink()) plan.remove(path, null);
  else {
    json.remove(MCP_ENTRY);
    plan.write(path, json.bytes, "backup");
  }
}

export function faultIn(json: JsonText): string | undefined {
  return json.fault ?? (isRecord(json.get(["mcpServers"]) ?? {}) ? undefined : "mcpServers is not an object");
}
