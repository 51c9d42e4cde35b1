import { existsSync, realpathSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { version } from "../../../package.json";
import { userFiles } from "../../agent/copilot/config-files";
import { copilotHome, isInsideCopilot } from "../../agent/copilot/environment";
import { onPath } from "../../agent/copilot/locate";
import { projectDirs } from "../../config/places";
import { GoalError, UsageError } from "../../goal/errors";
import { listSome, oneLine } from "../../goal/text";
import { GOAL_JOURNAL } from "../../store/journal";
import { FLAGS } from "../plain/flags";
import { findPredecessor, planPredecessorRemoval } from "../predecessor/switch-off";
import { type Change, Plan, removeIfEmpty } from "./changes";
import { planMcpEntry, planMcpRemoval } from "./mcp-entry";
import { isCurrent, isForeign, isNeeded, type Part, repoParts, userParts } from "./parts";
import { hashOf, type InstallRecord, readRecord, recordPath, TARGETS, type Target } from "./record";
import { launcherPath, planRuntime, runningBundle, runtimesIn } from "./runtime";

export interface InstallOptions {
  env: NodeJS.ProcessEnv;
  target: string;
  /** Given a folder, the hooks of its repository are changed in place of the person's own config. */
  repo?: string;
  dryRun?: boolean;
  replacePredecessor?: boolean;
  /** This built bundle is copied. By default it is the one that is running. */
  bundle?: string;
  /** Hooks and the MCP server run with this Node. By default it is the one that is running. */
  node?: string;
}

export interface InstallResult {
  /** This is Copilot's home or, with `repo`, the repository. */
  home: string;
  targets: Target[];
  changes: Change[];
  warnings: string[];
  predecessor: string[];
}

/** Adds a target, and brings those already there up to date. Nothing is changed if any part must be refused. */
export function install(options: InstallOptions): InstallResult {
  const { home, repo, asked, plan } = begin("install", options);
  const { replacePredecessor } = options;
  const predecessor = replacePredecessor ? planPredecessorRemoval(plan, home, repo) : findPredecessor(home, repo);
  if (predecessor.length > 0) {
    const remedy = replacePredecessor ? "Take it out of those by hand" : "Add --replace-predecessor to switch it off";
    plan.warnings.push(
      `copilot-goal-system is still on in ${listSome(predecessor)}, so both will steer the agent. ${remedy}.`,
    );
  }
  let targets = asked;
  if (repo === undefined) targets = planUserInstall(plan, home, asked, options);
  else for (const part of repoParts(repo)) if (isNeeded(part, asked)) planPart(plan, part, {});
  if (!options.dryRun) plan.apply();
  return { home: repo ?? home, targets, changes: plan.changes, warnings: plan.warnings, predecessor };
}

/** Takes out what no remaining target needs. Goals are kept. */
export function uninstall(options: InstallOptions): InstallResult {
  const { home, repo, asked, plan } = begin("uninstall", options);
  const record = repo === undefined ? readRecord(home) : undefined;
  const targets = record?.targets.filter((target) => !asked.includes(target)) ?? [];
  const parts = repo === undefined ? userParts(home, record?.node ?? process.execPath) : repoParts(repo);
  // A repository has no record of its targets, so there the shared hooks are removed along with `cli`.
  const goes = (part: Part): boolean =>
    repo === undefined ? !isNeeded(part, targets) : asked.includes("cli") || !part.targets.includes("cli");
  for (const part of parts.filter(goes)) {
    const content = plan.read(part.path);
    if (!isForeign(part, content))
      plan.remove(part.path, isAsWritten(part, content, record?.written) ? null : "backup");
  }
  if (repo !== undefined) {
    const hooks = dirname(parts[0]?.path ?? repo);
    if (plan.changes.length > 0)
      for (const folder of [hooks, dirname(hooks)]) plan.step(folder, () => removeIfEmpty(folder));
  } else planUserRemoval(plan, home, record && { ...record, targets });
  if (!options.dryRun) plan.apply();
  return { home: repo ?? home, targets, changes: plan.changes, warnings: plan.warnings, predecessor: [] };
}

export function targetsNamed(target: string): Target[] {
  const targets = TARGETS.filter((name) => target === "all" || target === name);
  if (targets.length > 0) return targets;
  throw new UsageError(`--target is "${oneLine(target, 60)}"; expected cli, mcp, vscode-chat or all.`);
}

export function repositoryOf(folder: string): string | undefined {
  return projectDirs(folder).find((dir) => existsSync(join(dir, ".git")));
}

export function refuseInsideCopilot(verb: string, env: NodeJS.ProcessEnv): void {
  if (!isInsideCopilot(env)) return;
  throw new GoalError(`Only the user can ${verb}, and this came from inside Copilot. Run it in another terminal.`);
}

function begin(verb: string, options: InstallOptions): { home: string; repo?: string; asked: Target[]; plan: Plan } {
  refuseInsideCopilot(verb, options.env);
  const start = { home: copilotHome(options.env), asked: targetsNamed(options.target), plan: new Plan() };
  if (options.repo === undefined) return start;
  if (options.target === "mcp") throw new UsageError("--repo commits hooks only. Use --target mcp without it.");
  const repo = repositoryOf(options.repo);
  if (repo === undefined) throw new UsageError(`--repo needs a git repository, and ${options.repo} is not in one.`);
  return { ...start, repo, asked: start.asked.filter((target) => target !== "mcp") };
}

function planUserInstall(plan: Plan, home: string, asked: Target[], options: InstallOptions): Target[] {
  const before = readRecord(home);
  const node = options.node ?? stableNodePath(options.env);
  const targets = TARGETS.filter((target) => asked.includes(target) || before?.targets.includes(target));
  const parts = userParts(home, node).filter((part) => isNeeded(part, targets));
  const made = parts
    .flatMap(({ path }) => [dirname(path), dirname(dirname(path)), home])
    .filter((dir) => !existsSync(dir));
  const record: InstallRecord = {
    version,
    journalFormat: GOAL_JOURNAL.format,
    runtime: plan.first(() =>
      planRuntime(plan, userFiles(home).own, options.bundle ?? runningBundle(), node, before?.runtime),
    ),
    node,
    targets,
    written: { ...before?.written },
    mcpBefore: before?.mcpBefore ?? null,
    folders: [...new Set([...(before?.folders ?? []), ...made])],
  };
  planMcpEntry(plan, home, record);
  for (const part of parts) planPart(plan, part, record.written);
  plan.write(recordPath(home), recordText(record), null);
  return targets;
}

function planUserRemoval(plan: Plan, home: string, record: InstallRecord | undefined): void {
  const { own } = userFiles(home);
  if (record !== undefined && record.targets.length > 0) plan.write(recordPath(home), recordText(record), null);
  else {
    planMcpRemoval(plan, home, record);
    // The folder may hold more than this, since GOAL_SHELL_HOME can name it.
    const ours = [
      launcherPath(own),
      ...[...runtimesIn(own), ...FLAGS].map((name) => join(own, name)),
      recordPath(home),
    ];
    if (ours.some(existsSync)) plan.changes.push({ action: "remove", path: own });
    for (const path of ours) plan.step(path, () => rmSync(path, { recursive: true, force: true }));
    plan.step(own, () => removeIfEmpty(own));
  }
  const deepestFirst = record?.folders.toSorted((a, b) => b.length - a.length) ?? [];
  for (const folder of deepestFirst) plan.step(folder, () => removeIfEmpty(folder));
}

function planPart(plan: Plan, part: Part, written: Record<string, string>): void {
  const content = plan.read(part.path);
  if (isForeign(part, content)) {
    plan.warnings.push(`${part.path} is not ours, so it was left as it is. Move it away to get goal-shell's.`);
    return;
  }
  if (!isCurrent(part, content))
    plan.write(part.path, part.text, isAsWritten(part, content, written) ? null : "backup");
  written[part.path] = hashOf(part.text);
}

/** Says whether the file holds nothing of the person's, and so needs no backup. */
function isAsWritten(part: Part, content: Buffer | undefined, written: Record<string, string> = {}): boolean {
  return content === undefined || isCurrent(part, content) || written[part.path] === hashOf(content);
}

/**
 * Prefers a link to Node such as Homebrew's, which survives an upgrade. A version manager's temporary link would not.
 */
function stableNodePath(env: NodeJS.ProcessEnv): string {
  const isStable = (path: string): boolean => !/multishell|node_modules/.test(path);
  return (
    onPath("node", env).find((path) => isStable(path) && realpathSync(path) === process.execPath) ?? process.execPath
  );
}

function recordText(record: InstallRecord): string {
  return `${JSON.stringify(record, null, 2)}\n`;
}
