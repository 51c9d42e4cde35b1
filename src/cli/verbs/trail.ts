import { refuseIfPersonOnly } from "../../engine/authority";
import { GoalError } from "../../goal/errors";
import type { GoalView } from "../../goal/view";
import { actorOf } from "../../integrations/requests/actor";
import { localEngine } from "../../integrations/requests/dispatch";
import { stateHome } from "../../store/home";
import { ownerOf } from "../../store/owner";
import { type TrailReport, trailReport } from "../../trail/trail-report";
import { updateTrail } from "../../trail/update-trail";
import { trailProblem } from "../../trail/watch-for-verdicts";
import { goalToRead, type WhichFlags } from "../caller";
import { EXIT_CODES, note, print } from "../output";
import type { Invocation } from "../verb";

/** Makes the commits that are missing, and prints the squash command. */
export async function trail({ flags, json, env }: Invocation<WhichFlags & { force?: true }>): Promise<number> {
  if (flags.force) refuseIfPersonOnly("commit", actorOf(env));
  const goal = goalToRead(flags, env);
  if (!goal.settings.commit)
    throw new GoalError("This goal does not commit as it goes. `goalctl set commit on` makes it do so.");
  const report = await catchUp(goal.id, env, flags.force);
  if (report === undefined)
    throw new GoalError("This goal has not begun to commit. The side pane, or the output of its run, says why.");
  const ok = report.heldBack === null;
  print(json, { ok, trail: report }, report.text);
  return ok ? 0 : EXIT_CODES.review;
}

/** Updates the trail after another verb has changed the goal. A failure here is only a warning. */
export async function followTrail({ id, status }: GoalView, env: NodeJS.ProcessEnv): Promise<void> {
  try {
    const report = await catchUp(id, env);
    if (report !== undefined && status === "complete") note(report.text);
  } catch (error) {
    note(`Warning: ${error instanceof GoalError ? error.message : trailProblem(error)}`);
  }
}

async function catchUp(id: string, env: NodeJS.ProcessEnv, force?: boolean): Promise<TrailReport | undefined> {
  const engine = await localEngine(stateHome(env), id, env);
  const { dir } = engine.record;
  // While the goal is active, the process that runs it makes the commits.
  if (ownerOf(dir) === undefined || engine.goal.status !== "active") {
    await updateTrail(engine, undefined, force).catch((error: unknown) => {
      throw new GoalError(trailProblem(error));
    });
  }
  return trailReport(id, env);
}
