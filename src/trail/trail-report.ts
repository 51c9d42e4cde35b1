import type { Goal } from "../goal/goal";
import { plural } from "../goal/text";
import { posixWord } from "../process/quoting";
import { goalDir, stateHome } from "../store/home";
import { readGoal } from "../store/lookup";
import { Repo } from "../workspace/repo";
import { TRAILS } from "./folder";
import { squashParagraphs } from "./messages";
import { readState, type TrailState } from "./state";
import { heldBackText, leftOutText, unsureText } from "./update-trail";

export interface TrailReport {
  /** This path is relative to the goal's root. */
  folder: string;
  commits: number;
  /** The changes to these files are in no commit. */
  leftOut: string[];
  /** Why a complete goal's commits are not accepted, if they are not. */
  heldBack: string | null;
  /** The person can run this in a POSIX shell to squash the trail. It is null until the trail is complete. */
  squash: string | null;
  text: string;
}

/** Describes a goal's trail for the person. Returns undefined if the goal has none. */
export async function trailReport(goalId: string, env: NodeJS.ProcessEnv): Promise<TrailReport | undefined> {
  const home = stateHome(env);
  const state = readState(goalDir(home, goalId));
  if (state === undefined) return undefined;
  const goal = readGoal(home, goalId);
  const { commits, leftOut } = state;
  const folder = `${TRAILS}/${state.name}`;
  const heldBack = heldBackText(state) ?? null;
  const squash =
    goal.status === "complete" && heldBack === null
      ? await squashOf(goal, state, env).catch(() => undefined)
      : undefined;
  const lines = [
    `The record of the work is in ${folder}, and in ${plural(commits, "commit")}.`,
    ...(leftOut.length > 0 ? [leftOutText(state)] : []),
    ...[unsureText(state) ?? []].flat(),
    ...(heldBack === null ? [] : [heldBack]),
    ...(squash === undefined ? [] : [`To make one commit of it${squash.others}:`, `  ${squash.command}`]),
  ];
  return { folder, commits, leftOut, heldBack, squash: squash?.command ?? null, text: lines.join("\n") };
}

/** Returns undefined unless the branch holds the finished trail and it has not been squashed. */
async function squashOf(
  goal: Goal,
  state: TrailState,
  env: NodeJS.ProcessEnv,
): Promise<{ command: string; others: string } | undefined> {
  const repo = await Repo.open(goal.cwd, env);
  const { initial } = state;
  await repo.git(["merge-base", "--is-ancestor", initial, "HEAD"]);
  const titles = (await repo.line(["log", "--no-show-signature", "--format=%s", `${initial}..HEAD`])).split("\n");
  if (!titles.some((title) => /\[I\] accept /i.test(title))) return undefined;
  const foreign = titles.filter((title) => !/\[[BI]\] /.test(title)).length;
  const message = squashParagraphs(goal, state)
    .map((text) => `-m ${posixWord(text)}`)
    .join(" ");
  // A plain `git commit` would include what the person has staged.
  const command =
    (await repo.stagedPaths()).length === 0
      ? `git reset --soft ${initial} && git commit ${message}`
      : `git reset --soft "$(git commit-tree 'HEAD^{tree}' -p ${initial} ${message})"`;
  return { command, others: foreign > 0 ? `, and of ${plural(foreign, "other commit")} made since it began` : "" };
}
