// Installed hooks fire in every session, so the engine is loaded only for one that has a goal or asks for one.
import { existsSync } from "node:fs";
import { userFiles } from "../../agent/copilot/config-files";
import { copilotHome } from "../../agent/copilot/environment";
import { formatSay, type InstalledHook, parseInstalledHook, type Say } from "../../agent/copilot/installed-hook";
import { messageOf } from "../../goal/errors";
import { remark } from "../../prompts/template";
import { readMessage } from "../../runner/socket/read-message";
import { goalsDir, stateHome } from "../../store/home";
import { followsFinishedCall, isRaised, lowerFlags } from "./flags";
import { readGoalRequest } from "./goal-request";

export interface HookOptions {
  /** The event, unless the payload names it. */
  event?: string;
  /** The hook is a repository's, and yields to the person's own install. */
  repo?: boolean;
  noNotices?: boolean;
  env: NodeJS.ProcessEnv;
}

/** Answers the hook on stdin. It never throws, since a hook that fails denies its tool. */
export async function runHook(options: HookOptions): Promise<void> {
  process.stdout.on("error", () => {});
  // An orderly exit ends the checks that are running.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => process.exit(0));
  const payload = process.stdin.isTTY ? "" : await readMessage(process.stdin).catch(() => "");
  process.stdout.write(`${await answerHook(payload ?? "", options)}\n`);
}

export async function answerHook(payload: string, { event, repo, noNotices, env }: HookOptions): Promise<string> {
  const hook = parseInstalledHook(event, payload);
  if (hook === undefined) {
    process.stderr.write("goalctl hook: expected a known event, and its payload as one JSON object on stdin.\n");
    return "{}";
  }
  if (env.GOAL_SHELL_SOCKET || env.GOAL_SHELL_CHECK || (repo && isInstalledForUser(hook, env))) return "{}";
  const say = await decide({ ...hook, cwd: hook.cwd || process.cwd() }, env).catch((error: unknown): Say => {
    const notice = `goal-shell is not holding the goal: ${messageOf(error)}`;
    process.stderr.write(`${notice}\n`);
    return hook.event === "agentStop" || hook.event === "userPromptSubmitted" ? { notice } : {};
  });
  return formatSay(hook, say, !noNotices);
}

async function decide(hook: InstalledHook, env: NodeJS.ProcessEnv): Promise<Say> {
  const { event, sessionId, subagent } = hook;
  const goalTool = event === "preToolUse" && hook.call.role === "goal";
  if (goalTool && subagent) return { denial: remark("subagent") };
  const startsOrEndsTurn = event === "userPromptSubmitted" || event === "agentStop";
  if (startsOrEndsTurn && subagent) return {};
  if (!startsOrEndsTurn && !goalTool && !isRaised(env, "turns", sessionId)) return {};
  // The hook after the last call has just applied the limits, so only a look before a write is left to do.
  const limitsHold =
    event === "permissionRequest" && !isRaised(env, "brakes", sessionId) && followsFinishedCall(env, sessionId);
  if (limitsHold && hook.call.role !== "edit" && hook.call.role !== "shell") return {};

  const request = event === "userPromptSubmitted" ? readGoalRequest(hook.prompt) : undefined;
  const anyGoals = existsSync(goalsDir(stateHome(env)));
  const goalId = anyGoals
    ? (await import("../../store/lookup")).findGoalId(stateHome(env), { sessionId, cwd: hook.cwd })
    : undefined;
  if (goalId !== undefined || goalTool || request?.kind === "open" || request?.named) {
    return (await import("./route")).route(hook, env, goalId, request);
  }
  if (startsOrEndsTurn || event === "sessionEnd") lowerFlags(env, sessionId);
  return {};
}

function isInstalledForUser({ event }: InstalledHook, env: NodeJS.ProcessEnv): boolean {
  const { hooks, vscodeHooks } = userFiles(copilotHome(env));
  return existsSync(/^(?:preCompact|subagent)/.test(event) ? vscodeHooks : hooks);
}
