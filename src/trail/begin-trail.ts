import { discoverCommitStyle, discoverConventions } from "../checks/conventions";
import { renderGoalFile } from "../config/render-goal-file";
import type { Engine } from "../engine/engine";
import type { Goal } from "../goal/goal";
import { redactCommand } from "../goal/redact";
import { listSome, oneLine } from "../goal/text";
import { remark } from "../prompts/template";
import { fields } from "../workspace/git";
import type { Repo } from "../workspace/repo";
import { type InterruptedTrail, interruptedTrailOf, newTrailName, TRAILS } from "./folder";
import { builderOf, inspectorOf } from "./messages";
import type { TrailState } from "./state";

export async function beginTrail(engine: Engine, repo: Repo): Promise<TrailState> {
  const { goal, display, person, env, defaultModel: model } = engine;
  const found = await interruptedTrailOf(goal.cwd, goal.objective);
  const name = found?.name ?? newTrailName(goal.cwd, goal.objective);
  const start = await repo.head();
  const initial = (await ancestorNamed(repo, found?.status.initial_sha)) ?? start;

  const conventions = await discoverConventions(goal.cwd, env);
  const goalText = found?.goalText ?? describeGoal(goal, conventions);
  if (goal.times.closedAt === null)
    person.amend({ constraints: [...conventions, remark("trail"), ...resumptionNotes(found)] });
  const dirty = await uncommittedFiles(repo);
  if (dirty.length > 0) display.warn(`Your uncommitted changes stay out of the goal's commits: ${listSome(dirty)}.`);

  const status = {
    goal_id: name,
    status: "building",
    iteration: 1,
    builder_model: builderOf(goal, { model }),
    inspector_model: inspectorOf(goal, { model }),
    initial_sha: initial,
    created_at: new Date(goal.times.createdAt).toISOString(),
    ...found?.status,
  };
  const { form, capitalised } = await discoverCommitStyle(goal.cwd, env);
  return {
    ...{ name, goalText, status, initial, start, model },
    earlier: found?.judged ?? 0,
    branch: await repo.branch(),
    staged: await repo.stagedPaths(),
    style: { form, capitalised },
    ...{ scope: null, unwatched: [], leftOut: [], commits: 0, landing: null },
  };
}

function describeGoal({ objective, requirements, briefing, settings }: Goal, conventions: string[]): string {
  const require = requirements.filter(({ by }) => by === "person").map(({ text }) => text);
  const constraints = [...new Set([...briefing.constraints, ...conventions])];
  const commands = [
    ...settings.check.map((command) => ({ command: redactCommand(command), role: "check" as const })),
    ...settings.guard.map((command) => ({ command: redactCommand(command), role: "guard" as const })),
  ];
  return renderGoalFile({ objective, options: { require }, scope: briefing.scope, constraints }, commands);
}

/** Tells the agent about the trail's earlier work, which the diff from this goal's baseline does not show. */
function resumptionNotes(found: InterruptedTrail | undefined): string[] {
  if (found === undefined) return [];
  const feedback = `${TRAILS}/${found.name}/inspector-feedback-${found.judged}.md`;
  return [remark("trailResumed"), ...(found.judged > 0 ? [remark("trailFeedback", { feedback })] : [])];
}

/** The name is validated because it comes from a file in the repo and will be printed in a command. */
async function ancestorNamed(repo: Repo, name: unknown): Promise<string | undefined> {
  if (typeof name !== "string" || !/^[\da-f]{7,64}$/.test(name)) return undefined;
  const isAncestor = (await repo.try(["merge-base", "--is-ancestor", name, "HEAD"])).ok;
  return isAncestor ? repo.line(["rev-parse", `${name}^{commit}`]) : undefined;
}

async function uncommittedFiles(repo: Repo): Promise<string[]> {
  const entries = fields(await repo.git(["status", "--porcelain", "-z", "--no-renames"]));
  return entries
    .map((entry) => oneLine(entry.slice(3)))
    .filter((path) => !path.startsWith(`${repo.place.prefix}${TRAILS}/`));
}
