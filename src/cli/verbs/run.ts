import { resolve } from "node:path";
import { readCopilotArgs, refuseRemote, withConfigDir, withoutFlags } from "../../agent/copilot/arguments";
import { createCopilot } from "../../agent/copilot/copilot";
import { launchOf } from "../../agent/copilot/lasting-flags";
import { chosenSession } from "../../agent/copilot/sessions";
import { prepareWorktree } from "../../agent/copilot/worktree";
import { readGoalFile } from "../../config/goal-file";
import { type Config, loadConfig } from "../../config/load";
import { learnSecretsAround } from "../../config/secret-sources";
import { refuseIfPersonOnly } from "../../engine/authority";
import type { Engine } from "../../engine/engine";
import { openGoal, rootOf } from "../../engine/open-goal";
import { oneOpeningAtATime, sameOpenGoal, withConfig, withFlags } from "../../engine/opening-rules";
import { UsageError } from "../../goal/errors";
import { isFinal } from "../../goal/records";
import { type GoalDraft, type GoalOptions, hasCommands } from "../../goal/settings";
import { NO_CHECK } from "../../goal/status-text";
import { listSome } from "../../goal/text";
import { actorOf } from "../../integrations/requests/actor";
import { commandLine } from "../../process/quoting";
import { runGoal } from "../../runner/headless/run-goal";
import { recordLaunch } from "../../runner/record-launch";
import { stateHome } from "../../store/home";
import { findGoal, listGoals, readGoal } from "../../store/lookup";
import { movedFolderHint } from "../../store/moved-goals";
import { clearAbandonedSwarms } from "../../swarm/abandoned";
import { reportWorkers } from "../../swarm/rows";
import { runWorkers } from "../../swarm/swarm";
import { goalFileToResume } from "../../trail/resume-trail";
import { watchForVerdicts } from "../../trail/watch-for-verdicts";
import { Repo } from "../../workspace/repo";
import { reportUnderWay, startInBackground } from "../background";
import { STOP_SIGNALS } from "../interruptible";
import { reportOutcome } from "../outcome";
import { note } from "../output";

export interface RunArguments {
  objective?: string;
  goalFile?: string;
  options: GoalOptions;
  copilotArgs: string[];
  id?: string;
  sessionId?: string;
  cwd?: string;
  force?: boolean;
  background?: boolean;
  json?: boolean;
}

/** Runs a goal with no screen, for `goalctl run` and `goal-shell -p`. Resolves with the exit code. */
export async function run(args: RunArguments, given: NodeJS.ProcessEnv = process.env): Promise<number> {
  refuseIfPersonOnly("run", actorOf(given));
  if (args.background) return startInBackground(args.json ?? false, given);
  const env = withConfigDir(given, args.copilotArgs);
  const copilot = readCopilotArgs(args.copilotArgs, env);
  refuseRemote(copilot);
  const here = rootOf(resolve(args.cwd ?? ".", copilot.directory ?? "."));
  // A new worktree is a path that nobody has trusted yet, so the config is read where the command was given.
  const config = await loadConfig({ cwd: here, env });
  const cwd = copilot.worktree ? rootOf(await prepareWorktree(args.copilotArgs, here, env)) : here;
  if (cwd !== here) note(`Working in the worktree ${cwd}`);
  const sessionId = chosenSession(copilot, cwd, env);
  const agent = createCopilot(env, withoutFlags(args.copilotArgs, ["-C", "--worktree", "--config-dir"]));
  learnSecretsAround(cwd, agent.env);
  for (const warning of await clearAbandonedSwarms(cwd, agent)) note(`Warning: ${warning}`);
  const home = stateHome(env);
  const { goalId, amendment } = await oneOpeningAtATime(home, () => chooseGoal(args, cwd, config, env));
  if (config.untrusted !== null)
    note(`Warning: ${config.untrusted.path} is not trusted, so its commands will not run. See \`goalctl trust\`.`);
  if (!copilot.mayEdit) {
    const { flags = [] } = readGoal(home, goalId).story.launch ?? {};
    const add = readCopilotArgs(flags, env).mayEdit
      ? `Permissions are not kept between runs; the last one had \`-- ${commandLine(flags)}\``
      : "Add, say, `-- --allow-all-tools`";
    note(`Warning: Copilot was given no permission to edit, and cannot ask for it here. ${add}.`);
  }

  const interruption = new AbortController();
  const interrupt = (signal: string): void => interruption.abort(`Interrupted by ${signal}.`);
  for (const signal of STOP_SIGNALS) process.on(signal, interrupt);
  const goal = await runGoal({
    goalId,
    amendment,
    agent,
    sessionId,
    despiteSetup: args.force,
    notify: config.notify,
    signal: interruption.signal,
    onTake: (engine) => {
      watchForVerdicts(engine);
      recordLaunch(engine, launchOf("run", args.copilotArgs));
    },
    runWorkers: (engine) => runWorkers(engine, agent),
    onStart: (engine) => {
      const { record, goal } = engine;
      reportWhenUnderWay(engine);
      note(`Goal ${goal.id}`);
      if (!hasCommands(goal.settings)) note(NO_CHECK);
      reportWorkers(record, note);
    },
    onProgress: note,
  }).finally(() => {
    for (const signal of STOP_SIGNALS) process.off(signal, interrupt);
  });

  if (copilot.worktree) note(`The goal and its work are in ${goal.cwd}. Run later \`goalctl\` commands there.`);
  return reportOutcome(goal, args.json, env);
}

/** Reuses an open goal with the same objective, so that a repeated or scheduled run never opens a second one. */
async function chooseGoal(
  args: RunArguments,
  cwd: string,
  config: Config,
  env: NodeJS.ProcessEnv,
): Promise<{ goalId: string; amendment?: Partial<GoalDraft> }> {
  const home = stateHome(env);
  const draft = draftOf(args);
  const { id, sessionId } = args;
  /** With `--commit`, a repository that cannot take a commit is refused before anything is opened or spent. */
  const requireRepo = async (root: string, { commit }: GoalOptions): Promise<void> => {
    if (args.options.commit ?? commit) await Repo.open(root, env);
  };
  if (draft === undefined || id !== undefined) {
    const goal = findGoal(home, { id, sessionId, cwd });
    const goalFile = goal === undefined ? goalFileToResume(cwd) : undefined;
    if (goalFile !== undefined && (args.options.commit ?? config.options.commit)) {
      note(`Resuming the goal in ${goalFile}`);
      return chooseGoal({ ...args, goalFile }, cwd, config, env);
    }
    if (goalFile !== undefined) throw new UsageError(`No goal is open here. To resume ${goalFile}, add --commit.`);
    if (goal === undefined) {
      throw new UsageError(
        `No goal is open here. ${movedFolderHint(home) ?? 'Give one: goalctl run "OBJECTIVE" --check CMD'}`,
      );
    }
    if (isFinal(goal.status))
      throw new UsageError(`Goal ${goal.id} is ${goal.status}. Give an objective for a new one.`);
    await requireRepo(goal.cwd, goal.settings);
    return { goalId: goal.id, amendment: draft ?? { options: args.options } };
  }
  const same = sameOpenGoal(listGoals(home, { cwd }).goals, draft, cwd);
  await requireRepo(cwd, same?.settings ?? config.options);
  if (same !== undefined) return { goalId: same.id, amendment: draft };
  return {
    goalId: openGoal(home, { draft: withConfig(draft, config.options, "run"), cwd, by: "person", sessionId }).id,
  };
}

export function draftOf({
  objective,
  goalFile,
  options,
}: Pick<RunArguments, "objective" | "goalFile" | "options">): GoalDraft | undefined {
  if (goalFile === undefined) return objective === undefined ? undefined : { objective, options };
  if (objective !== undefined) throw new UsageError("Give an objective or --goal-file, not both.");
  const { suggested, ...draft } = readGoalFile(goalFile);
  const unused = suggested.map(({ command }) => command).filter((command) => !options.check?.includes(command));
  if (unused.length > 0)
    note(`${goalFile} suggests ${listSome(unused)}; a command runs only if you pass it to --check.`);
  return withFlags(draft, options);
}

/** The goal is under way once Copilot has its first prompt, or the loop has a reason to wait for it. */
function reportWhenUnderWay({ record, goal }: Engine): void {
  const report = (): void => {
    const text = `Goal ${goal.id} is under way. \`goalctl wait\` waits for it, and \`goalctl pause\` stops it.`;
    reportUnderWay({ dir: record.dir, result: { goal: record.view() }, text });
  };
  record.on("event", (event) => {
    if (event.type === "restated" || (event.type === "pass-started" && goal.delegated)) report();
  });
  record.on("change", () => record.live.waiting !== null && report());
}
