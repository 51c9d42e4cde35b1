import { readFileSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { readCopilotArgs } from "../../agent/copilot/arguments";
import { readList } from "../../backlog/lists/read-list";
import { COMMITS_ANYWAY, withChecks } from "../../backlog/open-backlog";
import { defaultBranch } from "../../backlog/paths";
import { readGoalFile } from "../../config/goal-file";
import { loadConfig } from "../../config/load";
import { rootOf, termsOf } from "../../engine/open-goal";
import { GoalError, UsageError } from "../../goal/errors";
import { quotedCommand, redactCommand } from "../../goal/redact";
import { DEFAULT_SETTINGS, type GoalOptions, hasCommands } from "../../goal/settings";
import { listSome } from "../../goal/text";
import { actorOf } from "../../integrations/requests/actor";
import {
  type BacklogRequest,
  planBacklogWorkflow,
  renderBacklogWorkflow,
} from "../../integrations/workflow/backlog-workflow";
import { parseInstallSource, pathInRepository } from "../../integrations/workflow/install-source";
import { flagsOf, planWorkflow, type WorkflowRequest } from "../../integrations/workflow/plan-workflow";
import { renderProveWorkflow } from "../../integrations/workflow/prove-workflow";
import { hiddenCheckSecrets, renderWorkflow, type Workflow } from "../../integrations/workflow/render-workflow";
import { realPath } from "../../store/paths";
import { findRepository } from "../../workspace/snapshots/repository";
import { writeFiles } from "../../workspace/write-files";
import { goalToRead } from "../caller";
import { note, print } from "../output";
import type { Invocation } from "../verb";
import { boundsOf } from "./backlog/list-options";
import { proofOptions } from "./prove/settings";

type WorkflowFlags = Pick<WorkflowRequest, "triage" | "name" | "schedule" | "auth" | "runners" | "label"> & {
  goalFile?: string[];
  prove?: true;
  backlog?: string;
  acceptChecks?: true;
  totalCredits?: string;
  totalTime?: string;
  setup?: string[];
  install?: string;
  id?: string;
  cwd?: string;
  write?: true;
  force?: true;
};

const PROVE_FLAGS = ["prove", "name", "setup", "install", "cwd", "write", "force", "json"];
const PR_TOKEN_ADVICE =
  "A pull request that the workflow's own token opens starts no other workflow. To have your CI run on it, set the secret GOAL_SHELL_PR_TOKEN to a token that may write pull requests.";

export async function workflow(invocation: Invocation<WorkflowFlags>): Promise<number> {
  const { flags, copilotArgs, json, env } = invocation;
  const cwd = rootOf(resolve(flags.cwd ?? "."));
  const top = rootOf((await findRepository(cwd, env))?.top ?? cwd);
  if (flags.prove) return proveWorkflow(invocation, cwd, top);
  if (invocation.options.commit && flags.backlog !== undefined) note(`Warning: ${COMMITS_ANYWAY}`);
  else if (invocation.options.commit)
    throw new UsageError("A workflow keeps a patch and pushes nothing. Leave --commit out.");
  const { goals, options: stored } = goalsOf(invocation, cwd, top);
  // The workflow's machine trusts no project config, so the settings that are trusted here are written into the
  // workflow.
  const configured = (await loadConfig({ cwd, env })).options;
  const { commit: _, ...options } = { ...configured, ...stored, ...invocation.options };
  if (options.hiddenCheck?.length && actorOf(env) === "agent") {
    throw new GoalError("This goal has a hidden check, so only the user can write a workflow for it.");
  }
  const backlog = await backlogOf(flags, cwd, top);
  const request = { ...flags, goals, options, copilotArgs, ...preparationOf(flags, cwd, top) };
  const objectives = goals.flatMap((goal) => ("objective" in goal ? goal.objective : []));
  refuseSecrets(options, flags, [...objectives, ...copilotArgs]);
  const plan = backlog ? planBacklogWorkflow(request, backlog) : planWorkflow(request);
  const text = backlog ? renderBacklogWorkflow(plan, backlog) : renderWorkflow(plan);
  const path = flags.write ? write(top, plan.name, text, invocation) : null;
  for (const line of advice(
    plan,
    backlog?.acceptChecks ? { check: backlog.items.flatMap(({ checks }) => checks), ...options } : options,
  ))
    note(line);
  if (backlog) note(PR_TOKEN_ADVICE);
  for (const line of hiddenCheckAdvice(plan)) note(line);
  return show(json, text, path);
}

async function proveWorkflow(invocation: Invocation<WorkflowFlags>, cwd: string, top: string): Promise<number> {
  const { flags, operands, copilotArgs, json, env } = invocation;
  const stray = Object.keys(flags).find((key) => !PROVE_FLAGS.includes(key));
  if (stray !== undefined || operands.length + copilotArgs.length > 0) {
    const what = stray ? `--${stray.replace(/[A-Z]/g, "-$&").toLowerCase()}` : "objective and no flag for Copilot";
    throw new UsageError(`--prove judges each pull request with no agent, so it takes no ${what}.`);
  }
  const options = proofOptions((await loadConfig({ cwd, env })).options, invocation.options);
  refuseSecrets(options, flags);
  const preparation = preparationOf(flags, cwd, top);
  const { name, text } = renderProveWorkflow({ ...preparation, name: flags.name, options });
  const path = flags.write ? write(top, name, text, invocation) : null;
  if (preparation.source === null)
    note(
      "Name a goal-shell tarball or git URL with --install. The repository variable GOAL_SHELL_SOURCE serves too, but may not reach a pull request from a fork.",
    );
  return show(json, text, path);
}

/** A workflow is committed, and so is all that it was given but a hidden check. */
function refuseSecrets(options: GoalOptions, { setup = [], install = "" }: WorkflowFlags, more: string[] = []): void {
  const texts = [...flagsOf({ ...options, hiddenCheck: undefined }), ...setup, install, ...more];
  const holder = texts.find((text) => redactCommand(text) !== text);
  if (holder === undefined) return;
  throw new UsageError(
    `The workflow would hold a token or password, in ${quotedCommand(holder)}. Write a variable such as $API_TOKEN there, and set it from a repository secret under the job's \`env\`. A made-up value is accepted if it says so, as \`dummy-token\` does.`,
  );
}

function preparationOf(flags: WorkflowFlags, cwd: string, top: string): Pick<Workflow, "source" | "folder" | "setUp"> {
  return {
    source: flags.install === undefined ? null : parseInstallSource(flags.install, process.cwd(), top),
    folder: pathInRepository(cwd, top, "--cwd") || ".",
    setUp: flags.setup ?? [],
  };
}

function show(json: boolean, text: string, path: string | null): number {
  print(json, { ok: true, path, workflow: text }, path === null ? text.trimEnd() : `Wrote ${relative(".", path)}.`);
  return 0;
}

async function backlogOf(flags: WorkflowFlags, cwd: string, top: string): Promise<BacklogRequest | undefined> {
  const { backlog: path, acceptChecks = false } = flags;
  if (path === undefined && (acceptChecks || (flags.totalCredits ?? flags.totalTime) !== undefined))
    throw new UsageError("--accept-checks, --total-credits and --total-time are only for --backlog.");
  if (path === undefined) return undefined;
  if (path === "-" || flags.id !== undefined)
    throw new UsageError("--backlog needs a list that is a file in the repo, and takes no --id.");
  const list = await readList(path);
  pathInRepository(realPath(path), top, "--backlog");
  for (const warning of (acceptChecks ? list : withChecks(list, [])).warnings) note(`Warning: ${warning}`);
  const file = relative(cwd, realPath(path)).replaceAll("\\", "/");
  const isPlan = Boolean(list.brief?.objective);
  return { file, items: list.items, isPlan, branch: defaultBranch(path, cwd), acceptChecks, ...boundsOf(flags) };
}

/** Returns the goals that the command names, or else the folder's own goal. */
function goalsOf(
  { operands, flags, env }: Invocation<WorkflowFlags>,
  cwd: string,
  top: string,
): Pick<WorkflowRequest, "goals" | "options"> {
  const files = (flags.goalFile ?? []).map((file) => {
    readGoalFile(file);
    pathInRepository(realPath(file), top, "--goal-file");
    return { file: relative(cwd, realPath(file)).replaceAll("\\", "/") };
  });
  for (const objective of operands) termsOf({ objective, options: {} }, DEFAULT_SETTINGS);
  const goals = [...operands.map((objective) => ({ objective })), ...files];
  if (goals.length > 0 && flags.id !== undefined) throw new UsageError("Give objectives or --id, not both.");
  if (goals.length > 0 || flags.triage || flags.backlog !== undefined) return { goals, options: {} };
  try {
    const { objective, settings, requirements, briefing } = goalToRead({ id: flags.id, cwd }, env);
    const chosen = Object.entries(settings).filter(
      ([key, value]) => JSON.stringify(value) !== JSON.stringify(DEFAULT_SETTINGS[key as keyof typeof settings]),
    );
    const require = requirements.filter(({ by }) => by === "person").map(({ text }) => text);
    const whole = [objective, ...briefing.scope, ...briefing.constraints].join("\n\n");
    return { goals: [{ objective: whole }], options: { ...Object.fromEntries(chosen), require } };
  } catch (error) {
    if (!(error instanceof GoalError)) throw error;
    throw new UsageError(`${error.message} Give an objective, --goal-file or --triage.`);
  }
}

function write(
  top: string,
  workflowName: string,
  text: string,
  { flags, env }: Pick<Invocation<WorkflowFlags>, "flags" | "env">,
): string {
  const name = `.github/workflows/${workflowName}.yml`;
  const path = join(top, name);
  const exists = statSync(path, { throwIfNoEntry: false })?.isFile() === true;
  if (exists && !flags.force && readFileSync(path, "utf8") !== text) {
    throw new UsageError(
      `${relative(".", path)} exists, and differs. Choose another --name, or replace it with --force.`,
    );
  }
  const result = writeFiles(top, env, new Map([[name, { content: Buffer.from(text) }]]));
  if (!result.applied) throw new GoalError(`Cannot write ${path}: ${listSome(result.conflicts)} is in the way.`);
  return path;
}

function advice({ source, auth, goals, triage }: Workflow, options: GoalOptions): string[] {
  const [words = []] = goals;
  return [
    !readCopilotArgs(words.slice(words.indexOf("--") + 1), {}).mayEdit &&
      "Warning: Copilot was given no permission to edit. Add, say, `-- --allow-all-tools`.",
    triage === null &&
      !hasCommands({ ...options, guard: [] }) &&
      "Warning: with no --check, nothing can prove this goal.",
    source === null &&
      "Set the repository variable GOAL_SHELL_SOURCE to a goal-shell tarball or git URL, or name one with --install.",
    auth === "secret" &&
      'Set the secret COPILOT_GITHUB_TOKEN to a fine-grained token with the "Copilot Requests" permission.',
  ].filter((line) => line !== false);
}

function hiddenCheckAdvice(plan: Workflow): string[] {
  return hiddenCheckSecrets(plan).map(
    (name, at) => `Set the secret ${name} to the command of hidden check ${at + 1}. It is left out of the workflow.`,
  );
}
