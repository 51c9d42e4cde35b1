// These are the doctor's checks that start programs: a pty, and the person's own Copilot against a scripted model.
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createCopilot } from "../agent/copilot/copilot";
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
import { attempt, type Check, infoCheck } from "../integrations/doctor/check";
import { install } from "../integrations/install/install";
import { runGoal } from "../runner/headless/run-goal";
import { stateHome } from "../store/home";
import { listGoals } from "../store/lookup";
import { realPath } from "../store/paths";

export interface SelfTestOptions {
  env: NodeJS.ProcessEnv;
  cwd: string;
  /** The doctor has already made these checks. */
  checks: readonly Check[];
  quick: boolean;
}

interface TestProject {
  copilot: CopilotCommand;
  project: string;
  env: NodeJS.ProcessEnv;
  calls(): number;
}

const TIMEOUT_MS = 90_000;
const POLL_MS = 100;
const CREDITS_A_CALL = 1;
const UPDATE_ADVICE =
  "If Copilot has just updated itself, update goal-shell too, or report this line with Copilot's version.";
const DRAFT: GoalDraft = {
  objective: "Create done.txt",
  options: { check: [`"${process.execPath}" check.cjs`], inspector: "never", maxPasses: 3 },
};

export async function runSelfTests({ env, cwd, checks, quick }: SelfTestOptions): Promise<Check[]> {
  const found = (label: string): Check | undefined => checks.find((check) => check.label === label);
  if (found("Copilot CLI") === undefined) return [];
  const pty = await checkPty();
  if (quick || !found("Copilot CLI")?.ok || !found("git")?.ok) return pty;
  const selfTest = (label: string, run: (test: TestProject) => Promise<string>): Promise<Check[]> =>
    attempt(label, UPDATE_ADVICE, () => inTestProject(env, cwd, run));
  return [
    ...pty,
    ...(await selfTest("A goal, end to end", tryHosted)),
    ...(found("Hooks") === undefined ? [] : await selfTest("A goal in plain Copilot", tryPlain)),
    ...(pty.every(({ ok, info }) => ok && !info) ? await selfTest("Copilot's screen", tryScreen) : []),
  ];
}

function checkPty(): Promise<Check[]> {
  return attempt("Pty", "Reinstall goal-shell. `goalctl run` works without a pty.", async () => {
    if (/[/\\]runtime-\w+[/\\]/.test(import.meta.url)) return [infoCheck("Pty", "The installed runtime needs none.")];
    // The installed runtime has no node-pty, so a static import would keep its doctor from starting.
    const { PtyChild } = await import("../terminal/child");
    const args = ["-e", "process.exitCode = process.stdout.isTTY ? 0 : 1"];
    const { code } = await new PtyChild({ command: process.execPath, args, cols: 80, rows: 24 }).exited;
    if (code !== 0) throw new GoalError(`A program in a pty exited with ${code}.`);
    return "works";
  });
}

/**
 * Runs a test in a temporary project and Copilot home. The scripted agent first claims too early, then does the work.
 */
async function inTestProject(
  given: NodeJS.ProcessEnv,
  cwd: string,
  run: (test: TestProject) => Promise<string>,
): Promise<string> {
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

async function tryHosted(test: TestProject): Promise<string> {
  const { env, project } = test;
  const { id: goalId } = openGoal(stateHome(env), { draft: DRAFT, cwd: project, by: "person" });
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const goal = await runGoal({ goalId, agent: createCopilot(env, ["--allow-tool=write"]), signal });
  if (goal.warnings.length > 0) throw new GoalError(goal.warnings.join(" "));
  return requireProved(test);
}

async function tryPlain(test: TestProject): Promise<string> {
  const { copilot, env, project } = test;
  install({ env, target: "cli" });
  const prompt = `New goal: ${DRAFT.objective} ${formatGoalFlags(DRAFT.options)}`;
  const args = ["--allow-tool=goal", "--allow-tool=write"];
  const turn = startTurn({ copilot, cwd: project, env, args, sessionId: crypto.randomUUID(), prompt });
  const overdue = setTimeout(() => void turn.stop(), TIMEOUT_MS);
  await turn.done;
  clearTimeout(overdue);
  return requireProved(test);
}

function requireProved({ env, calls }: TestProject): string {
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

async function tryScreen({ copilot, project, env }: TestProject): Promise<string> {
  const [{ PtyChild }, { Emulator }] = await Promise.all([import("../terminal/child"), import("../terminal/emulator")]);
  const size = { cols: 120, rows: 30 };
  const emulator = new Emulator(size.cols, size.rows);
  const child = new PtyChild({ ...copilot, ...size, cwd: project, env: { ...env, TERM: "xterm-256color" } });
  emulator.xterm.onData((answer) => child.write(answer));
  child.read((output) => emulator.write(output));
  try {
    for (const deadline = Date.now() + TIMEOUT_MS / 3; child.running && Date.now() < deadline; await sleep(POLL_MS)) {
      const { state, draft } = readScreen(emulator.screenText());
      if (state === "idle" && draft === "") return "its idle prompt is recognised";
    }
    const shown = oneLine(emulator.screenText().lines.filter(Boolean).slice(-2).join(" "), 200);
    throw new GoalError(`Its idle prompt is not recognised, so goal-shell cannot type into it. It ends: ${shown}`);
  } finally {
    await child.end("SIGHUP", 5000);
  }
}
