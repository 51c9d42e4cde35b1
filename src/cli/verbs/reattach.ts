import { existsSync } from "node:fs";
import { refuseIfPersonOnly } from "../../engine/authority";
import { rootOf } from "../../engine/open-goal";
import { GoalError } from "../../goal/errors";
import type { Goal } from "../../goal/goal";
import { oneLine } from "../../goal/text";
import { isHosted, localEngine } from "../../integrations/requests/dispatch";
import { stateHome } from "../../store/home";
import { findGoal } from "../../store/lookup";
import { goalsWithoutFolder } from "../../store/moved-goals";
import { followMovedProject } from "../../workspace/snapshots/store";
import { callerOf, type WhichFlags } from "../caller";
import { print } from "../output";
import type { Invocation } from "../verb";

/** Points an open goal at the folder to which its project was moved. */
export async function reattach({ flags, json, env }: Invocation<WhichFlags>): Promise<number> {
  const { actor, cwd, id } = callerOf(flags, env);
  refuseIfPersonOnly("reattach", actor);
  const home = stateHome(env);
  const root = rootOf(cwd);
  const goal = (id === undefined ? undefined : findGoal(home, { id, cwd })) ?? onlyLostGoal(home);
  if (existsSync(goal.cwd)) throw new GoalError(`The goal's folder ${goal.cwd} is still there. Go on with it there.`);
  if (isHosted(env, goal.id)) throw new GoalError("The goal is still being run. Close that goal-shell or run first.");

  const { record, session } = await localEngine(home, goal.id, env);
  record.requireOpen();
  await followMovedProject({ root, dir: record.dir, env });
  session.moveTo(root);
  const text = `"${oneLine(goal.objective, 60)}" now belongs to ${root}. \`goalctl run\` or \`goal-shell\` goes on with it.`;
  print(json, { ok: true, text, goal: record.view(), action: "reattach" }, text);
  return 0;
}

function onlyLostGoal(home: string): Goal {
  const goals = goalsWithoutFolder(home);
  const [only] = goals;
  if (only === undefined) throw new GoalError("No open goal has lost its folder. `goalctl list` shows the goals.");
  if (goals.length === 1) return only;
  const rows = goals.map(({ id, cwd, objective }) => `  ${id}  ${oneLine(cwd)}  ${oneLine(objective, 60)}`);
  throw new GoalError(`Several goals have lost their folder; choose one with --id:\n${rows.join("\n")}`);
}
