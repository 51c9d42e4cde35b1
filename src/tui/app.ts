import { constants } from "node:os";
import type { Activity } from "../goal/activity";
import { usageText } from "../goal/status-text";
import { oneLine, plainText } from "../goal/text";
import type { GoalView } from "../goal/view";
import { CopilotLife } from "./copilot-life";
import { Display, drawPanes } from "./display";
import { InputRouter } from "./input-router";
import { Narrator } from "./narrator";
import { Notifier } from "./notifications";
import { offerWayPastSetup } from "./resuming";
import { endDeadRuns, followSession, offerCarryingOver, offerGoalsLeftHere } from "./sessions";
import { type Beginning, Shell } from "./shell";
import type { ShellResult } from "./start";

/** The person may sit in Copilot's session picker for as long as they like. */
const CHOOSING_MS = 24 * 3_600_000;

/** Why the shell is ending before Copilot has. */
type Cut = { signal: NodeJS.Signals } | { fault: unknown } | { asked: true };

/** Runs the app around a Copilot that is already starting, and leaves nothing behind however it ends. */
export async function runApp(beginning: Beginning): Promise<ShellResult> {
  const shell = await Shell.start(beginning);
  const { stage, host, options } = shell;
  const life = new CopilotLife(shell);
  const narrator = new Narrator(shell);
  const display = new Display(shell, shell.speaks ? () => narrator.speak() : () => drawPanes(shell));
  const notifier = new Notifier(shell.setup.config.notifications, options.env, (text) => stage.writeOutside(text));
  connectInput(shell, display, notifier);
  connectHost(shell, notifier);

  const cuts = watchForCuts(shell);
  let end: Cut | { code: number };
  let goal: GoalView | null = null;
  try {
    stage.enter();
    const running = life.run();
    shell.attempt(() => begin(shell));
    end = await Promise.race([running, cuts.first]);
  } catch (fault) {
    end = { fault };
  }
  try {
    display.close();
    await shell.close();
    const record = host.engine?.record;
    // The goal first: Copilot's abort on its way out would otherwise look like the person's.
    await host.close(life.startFault);
    goal = record?.view() ?? null;
  } finally {
    const { code } = await life.end();
    if ("asked" in end) end = { code };
    notifier.answered();
    stage.setCovered(false);
    stage.leave();
    cuts.stop();
  }
  if (goal !== null) process.stdout.write(`\n${plainText(farewell(goal))}\n`);
  if (goal?.settings.commit) await printTrail(goal.id, options.env);
  if ("fault" in end) throw end.fault;
  return { exitCode: "code" in end ? end.code : 128 + constants.signals[end.signal], goal };
}

async function begin(shell: Shell): Promise<void> {
  const { launcher, options, host, link, typing, screen } = shell;
  if (launcher.args.autopilot) link.mode = "autopilot";
  if (launcher.args.interactivePrompt !== null) typing.expectInput();
  await endDeadRuns(shell);
  if (launcher.sessionId !== null) host.useSession(launcher.sessionId);
  // Until Copilot has settled on a session, neither its folder nor the goal that it may bring along is known.
  if (launcher.args.resumes || launcher.args.worktree)
    await screen.until(() => screen.started, CHOOSING_MS, shell.closing);
  if (shell.closing.aborted) return;
  if (options.goal !== undefined) await shell.opening.startGiven(options.goal);
  else if (host.engine === null) await offerGoalsLeftHere(shell);
}

function connectInput(shell: Shell, display: Display, notifier: Notifier): void {
  const router = new InputRouter(shell);
  shell.keyboard.replay = (token) => router.replay(token);
  shell.stage.onInput = (token) => {
    if (token.type === "key") notifier.answered();
    if (token.type === "key" && shell.panes.hasKeyboard) display.flush();
    router.route(token);
  };
}

function connectHost(shell: Shell, notifier: Notifier): void {
  const { host, offers } = shell;
  let faultAt = 0;
  host.on("call", (text) => notifier.call(text));
  host.on("session", (sessionId, left) => shell.attempt(() => followSession(shell, sessionId, left)));
  host.on("activity", (activity) => shell.attempt(() => hear(shell, activity)));
  host.on("change", () => {
    offers.review();
    const { goal, setupFault } = host.engine ?? {};
    if (goal?.status === "active" && host.engine?.record.live.waiting === null) notifier.answered();
    if (!setupFault || goal?.reason !== setupFault || goal.times.stoppedAt === faultAt) return;
    faultAt = goal.times.stoppedAt;
    shell.attempt(() => offerWayPastSetup(shell, setupFault));
  });
}

async function hear(shell: Shell, activity: Activity): Promise<void> {
  if (activity.subagent) return;
  if (activity.kind === "mode") shell.link.mode = shell.screen.now.mode ?? activity.mode;
  if (activity.kind === "objective") await shell.opening.adopt(activity.text);
  if (activity.kind !== "moved") return;
  const goal = shell.open?.goal;
  if (goal?.outcome === "interrupted" && goal.times.stoppedAt >= activity.at) {
    await offerCarryingOver(shell, `Copilot is in another folder now, so the goal is paused. It stays in ${goal.cwd}.`);
  }
}

function watchForCuts({ stage, options: { signal } }: Shell): { first: Promise<Cut>; stop(): void } {
  let cut: (cut: Cut) => void = () => {};
  const first = new Promise<Cut>((resolve) => {
    cut = resolve;
  });
  const onFault = (fault: unknown): void => cut({ fault });
  const onAbort = (): void => cut({ asked: true });
  stage.onSignal = (signal) => cut({ signal });
  process.on("uncaughtException", onFault);
  signal?.addEventListener("abort", onAbort);
  if (signal?.aborted) onAbort();
  const stop = (): void => {
    process.off("uncaughtException", onFault);
    signal?.removeEventListener("abort", onAbort);
  };
  return { first, stop };
}

async function printTrail(goalId: string, env: NodeJS.ProcessEnv): Promise<void> {
  const { trailReport } = await import("../trail/trail-report");
  const report = await trailReport(goalId, env);
  if (report !== undefined) process.stdout.write(`${plainText(report.text)}\n`);
}

function farewell(goal: GoalView): string {
  const next = {
    complete: "`goalctl receipt` prints the proof.",
    cancelled: "",
    review: "Start goal-shell here to review it, or see `goalctl diff`.",
  }[goal.status as string];
  const rows = [
    `Goal      ${oneLine(goal.objective, 200)}`,
    `Outcome   ${oneLine(goal.reason)}`,
    `Used      ${usageText(goal)}`,
    next ?? "Start goal-shell here, or `goalctl run`, to go on with it.",
  ];
  return rows.filter(Boolean).join("\n");
}
