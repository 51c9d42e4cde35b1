import { rmSync } from "node:fs";
import { loadConfig } from "../../config/load";
import { learnSecretsAround } from "../../config/secret-sources";
import { refuseIfIrreplaceable } from "../../engine/authority";
import type { Engine } from "../../engine/engine";
import { openGoal, rootOf } from "../../engine/open-goal";
import { oneOpeningAtATime, withConfig } from "../../engine/opening-rules";
import type { Reply } from "../../engine/requests";
import { checkpointOf } from "../../goal/checkpoint";
import { GoalError } from "../../goal/errors";
import type { Goal } from "../../goal/goal";
import { isFinal } from "../../goal/records";
import { parseReport, type Report } from "../../goal/report";
import type { GoalDraft } from "../../goal/settings";
import { statusText } from "../../goal/status-text";
import { oneLine } from "../../goal/text";
import { withForceHint } from "../../policy/what-next";
import { remark } from "../../prompts/template";
import { goalDir, stateHome } from "../../store/home";
import { type Dispatch, dispatch, follow, localEngine } from "./dispatch";
import { isSubagentShell, lookUp, sessionOf } from "./goal-lookup";

export interface Opening extends Dispatch {
  /** The person's scope and constraints, as from a goal file. */
  briefing?: Pick<GoalDraft, "scope" | "constraints">;
  /** Go on although the baseline cannot be taken. */
  force?: boolean;
  /** It is false where the person has no way to give `--force`. */
  mayForce?: boolean;
}

/** Opens a goal and takes its baseline. If any of that fails, nothing is opened and nothing is replaced. */
export async function open(call: Opening): Promise<Reply> {
  const { actor, env } = call;
  if (actor === "agent") refuseAgentsOpening(call);
  learnSecretsAround(call.cwd, env);
  const report = parseReport(call.input);
  const { completionStatus: status = "active" } = report;
  if (status === "complete" || status === "cancelled")
    throw new GoalError(`A goal cannot be opened as ${status}. Open it as draft, active or blocked.`);
  const cwd = rootOf(call.cwd);
  const draft = await draftOf(call, cwd, report);
  const { id, replaced } = await oneOpeningAtATime(stateHome(env), () => create({ ...call, cwd }, draft, report));

  try {
    const engine = await localEngine(stateHome(env), id, env);
    const { problems, refusals } = checkpointOf(engine.goal, report, actor, null);
    follow(engine, call);
    await takeBaseline(engine, call);
    if (status === "blocked")
      requireDone(await engine.handle({ verb: "block", actor, via: "command", input: {} }, false));
    if (replaced !== undefined) {
      const input = { summary: `replaced by goal ${id}` };
      requireDone(await dispatch({ ...call, input }, replaced, "cancel"));
    }
    const goal = engine.record.view();
    return {
      ok: true,
      text: [statusText(goal, actor, Date.now()), ...problems].join("\n"),
      goal,
      action: "open",
      refusals,
    };
  } catch (error) {
    rmSync(goalDir(stateHome(env), id), { recursive: true, force: true });
    throw error instanceof GoalError
      ? new GoalError(`${error.message} No goal was opened.`, { refusals: error.refusals })
      : error;
  }
}

function refuseAgentsOpening({ env, options }: Opening): void {
  if (isSubagentShell(env)) throw new GoalError(remark("subagent"));
  if (env.GOAL_SHELL_SOCKET) throw new GoalError("Under goal-shell only the user opens a goal, with Ctrl+] g.");
  if (Object.keys(options ?? {}).some((key) => key !== "require")) {
    throw new GoalError(
      "Only the user can set a goal's checks and limits. Open it without them, and suggest `goalctl set` to the user.",
    );
  }
}

async function draftOf(call: Opening, cwd: string, report: Report): Promise<GoalDraft> {
  const objective = call.objective ?? report.objective;
  if (objective === undefined)
    throw new GoalError("open needs an objective (--objective): what should be true when the goal is done.");
  const { options, untrusted } = await loadConfig({ cwd, env: call.env });
  if (untrusted !== null)
    call.onNotice?.(`Warning: ${untrusted.path} is not trusted, so its commands will not run. See \`goalctl trust\`.`);
  return withConfig({ ...call.briefing, objective, options: call.options ?? {} }, options, "open");
}

function create(call: Opening, draft: GoalDraft, report: Report): { id: string; replaced: Goal | undefined } {
  const { actor, cwd, env } = call;
  const replaced = goalInTheWay(call);
  if (replaced !== undefined) {
    refuseIfIrreplaceable(replaced, actor);
    if (!report.replaceExisting) {
      throw new GoalError(
        `Goal ${replaced.id} is still open: ${oneLine(replaced.objective, 80)}\nFinish or cancel it, or replace it with replaceExisting (--replace-existing).`,
      );
    }
  }
  const status = report.completionStatus === "draft" ? "draft" : "active";
  const { id } = openGoal(stateHome(env), { draft, cwd, by: actor, sessionId: sessionOf(call), status, report });
  return { id, replaced };
}

/** An agent has one goal at a time; the person has one in each folder. */
function goalInTheWay(call: Opening): Goal | undefined {
  const goal = lookUp(call, false)?.goal;
  if (goal === undefined || isFinal(goal.status)) return undefined;
  return call.actor === "agent" || call.id !== undefined || goal.cwd === call.cwd ? goal : undefined;
}

async function takeBaseline(
  { evidence }: Engine,
  { actor, force = false, mayForce = true, onNotice }: Opening,
): Promise<void> {
  if (force && actor === "person") evidence.waiveSetupFaults();
  const fault = await evidence.takeBaseline().catch((error: unknown) => {
    if (!(error instanceof GoalError)) throw error;
    // The lists are still of use where the files cannot be read, as without git.
    onNotice?.(
      `Warning: the state before the work could not be recorded, so no check can prove this goal. ${error.message}`,
    );
    return undefined;
  });
  if (fault === undefined) return;
  if (actor === "agent") throw new GoalError(`${fault.reason} Tell the user.`);
  throw new GoalError(mayForce ? withForceHint(fault.reason) : fault.reason, { refusals: ["check-setup"] });
}

function requireDone(reply: Reply): void {
  if (!reply.ok) throw new GoalError(reply.error);
}
