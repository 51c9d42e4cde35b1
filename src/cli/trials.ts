// The doctor's checks that start things: a pty, and the person's own Copilot against the scripted model.
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { copilotCacheEnv } from "../agent/copilot/environment";
import { startTurn } from "../agent/copilot/headless";
import { type CopilotCommand, locateCopilot } from "../agent/copilot/locate";
import { readScreen } from "../agent/copilot/screen-state";
import { formatGoalFlags } from "../config/goal-line";
import { offlineEnv } from "../demo/offline-env";
import { type ModelReply, startScriptedModel } from "../demo/scripted-model";
import { openGoal } from "../engine/open-goal";
import { GoalError } from "../goal/errors";
import type { GoalDraft } from "../goal/settings";
import { oneLine } from "../goal/text";
import { attempt, type Check, noted } from "../integrations/doctor/check";
import { install } from "../integrations/install/install";
import { runGoal } from "../runner/headless/run-goal";
import { stateHome } from "../store/home";
import { listGoals } from "../store/lookup";
import { realPath } from "../store/paths";

export interface TrialOptions {
  env: NodeJS.ProcessEnv;
  cwd: string;
  /** What the doctor has found so far. */
  checks: readonly Check[];
  /** Do not start Copilot. */
  quick: boolean;
}

interface Stage {
  copilot: CopilotCommand;
  project: string;
  env: NodeJS.ProcessEnv;
  /** How many model calls have been made. */
  calls(): number;
}

const TRIAL_MS = 90_000;
const LOOK_MS = 100;
const CREDITS_A_CALL = 1;
const BROKEN = "If Copilot has just updated itself, update goal-shell too, or report this line with Copilot's version.";
const DRAFT: GoalDraft = {
  objective: "Create done.txt",
  options: { check: [`"${process.execPath}" check.cjs`], inspector: "never", maxPasses: 3 },
};

export async function runTrials({ env, cwd, checks, quick }: TrialOptions): Promise<Check[]> {
  const found = (label: string): Check | undefined => checks.find((check) => check.label === label);
  if (found("Copilot CLI") === undefined) return [];
  const pty = await checkPty();
  if (quick || !found("Copilot CLI")?.ok || !found("git")?.ok) return pty;
  const trial = (label: string, run: (stage: Stage) => Promise<string>): Promise<Check[]> =>
    attempt(label, BROKEN, () => onStage(env, cwd, run));
  return [
    ...pty,
    ...(await trial("A goal, end to end", tryHosted)),
    ...(found("Hooks") === undefined ? [] : await trial("A goal in plain Copilot", tryPlain)),
    ...(pty.every(({ ok, info }) => ok && !info) ? await trial("Copilot's screen", tryScreen) : []),
  ];
}

function checkPty(): Promise<Check[]> {
  return attempt("Pty", "Reinstall goal-shell. `goalctl run` works without a pty.", async () => {
    if (/[/\\]runtime-\w+[/\\]/.test(import.meta.url)) return [noted("Pty", "The installed runtime needs none.")];
    const { PtyChild } = await import("../terminal/child");
    const args = ["-e", "process.exitCode = process.stdout.isTTY ? 0 : 1"];
    const { code } = await new PtyChild({ command: process.execPath, args, cols: 80, rows: 24 }).exited;
    if (code !== 0) throw new GoalError(`A program in a pty exited with ${code}.`);
    return "works";
  });
}

/** A project and a Copilot home of their own, offline, with an agent that first claims too early and then does the work. */
async function onStage(given: NodeJS.ProcessEnv, cwd: string, run: (stage: Stage) => Promise<string>): Promise<string> {
  const root = realPath(mkdtempSync(join(tmpdir(), "goal-doctor-")));
  const project = join(root, "project");
  const script: ModelReply[] = [
    { text: "All done!" },
    { tools: [{ name: "create", args: { path: join(project, "done.txt"), file_text: "done\n" } }] },
    { tools: [{ name: "goal-goal_system_finish", args: { summary: "Created done.txt, as the goal asks." } }] },
  ];
  const model = await startScriptedModel(({ number }) => ({
    ...(script[number - 1] ?? { text: "Finished." }),
    credits: CREDITS_A_CALL,
  }));
  try {
    mkdirSync(project);
    writeFileSync(join(project, "check.cjs"), 'require("node:fs").statSync("done.txt");\n');
    const copilot = locateCopilot(given, cwd);
    const homes = { home: join(root, "home"), copilotHome: join(root, "copilot"), project };
    const env = {
      ...offlineEnv({ modelUrl: model.url, ...homes }, given),
      ...copilotCacheEnv(given),
      GOAL_SHELL_HOME: join(root, "state"),
      GOAL_SHELL_COPILOT: copilot.args[0] ?? copilot.command,
    };
    return await run({ copilot, project, env, calls: () => model.requests.length });
  } finally {
    await model.close();
    await rm(root, { recursive: true, force: true, maxRetries: 5 });
  }
}

async function tryHosted(stage: Stage): Promise<string> {
  const { env, project } = stage;
  const { id: goalId } = openGoal(stateHome(env), { draft: DRAFT, cwd: project, by: "person" });
  const signal = AbortSignal.timeout(TRIAL_MS);
  const { goal } = await runGoal({ goalId, env, copilotArgs: ["--allow-tool=write"], signal });
  if (goal.warnings.length > 0) throw new GoalError(goal.warnings.join(" "));
  return judge(stage);
}

async function tryPlain(stage: Stage): Promise<string> {
  const { copilot, env, project } = stage;
  install({ env, target: "cli" });
  const prompt = `New goal: ${DRAFT.objective} ${formatGoalFlags(DRAFT.options)}`;
  const args = ["--allow-tool=goal", "--allow-tool=write"];
  const turn = startTurn({ copilot, cwd: project, env, args, sessionId: crypto.randomUUID(), prompt });
  const overdue = setTimeout(() => void turn.stop(), TRIAL_MS);
  await turn.done;
  clearTimeout(overdue);
  return judge(stage);
}

function judge({ env, calls }: Stage): string {
  const [goal] = listGoals(stateHome(env)).goals;
  if (goal === undefined) throw new GoalError("The prompt hook opened no goal.");
  const { completion, status, reason } = goal;
  const { passes } = goal.progress;
  const { credits } = goal.spend;
  if (completion?.basis !== "proved") throw new GoalError(`The goal ended ${status}, unproved. ${reason}`);
  if (passes !== 2) throw new GoalError(`It took ${passes} passes, not 2.`);
  const spent = calls() * CREDITS_A_CALL;
  if (credits !== spent)
    throw new GoalError(`The transcript gave ${credits} credits of the ${spent} that were reported.`);
  return "an early stop was refused and the goal proved, offline, with a scripted model";
}

async function tryScreen({ copilot, project, env }: Stage): Promise<string> {
  const [{ PtyChild }, { Emulator }] = await Promise.all([import("../terminal/child"), import("../terminal/emulator")]);
  const size = { cols: 120, rows: 30 };
  const emulator = new Emulator(size.cols, size.rows);
  const child = new PtyChild({ ...copilot, ...size, cwd: project, env: { ...env, TERM: "xterm-256color" } });
  emulator.xterm.onData((answer) => child.write(answer));
  child.read((output) => emulator.write(output));
  try {
    for (const deadline = Date.now() + TRIAL_MS / 3; child.running && Date.now() < deadline; await sleep(LOOK_MS)) {
      const { state, draft } = readScreen(emulator.screenText());
      if (state === "idle" && draft === "") return "its idle prompt is recognised";
    }
    const shown = oneLine(emulator.screenText().lines.filter(Boolean).slice(-2).join(" "), 200);
    throw new GoalError(`Its idle prompt is not recognised, so goal-shell cannot type into it. It ends: ${shown}`);
  } finally {
    await child.end("SIGHUP", 5000);
  }
}
