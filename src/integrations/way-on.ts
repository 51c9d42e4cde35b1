// What a person types next on a goal that has stopped.
import { readCopilotArgs } from "../agent/copilot/arguments";
import { backlogAround } from "../backlog/paths";
import type { Cause } from "../goal/causes";
import type { GoalView } from "../goal/view";
import { limitFlags, raisedLimits } from "../policy/raised-limits";
import { commandLine } from "../process/quoting";
import { stateHome } from "../store/home";
import { realPath } from "../store/paths";

export interface WayOn {
  /** One line that goes on with the goal. It is null where the goal has ended, or the person must decide. */
  command: string | null;
  text: string;
}

export interface Reader {
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** A goal-shell holds the goal now, so it takes the work up as soon as the goal is resumed. */
  hosted: boolean;
}

/** What must happen before going on can help. */
const LEADS: Partial<Record<Cause, string>> = {
  quota: "Once the quota is back, go on with:",
  "usage-limit": "Once the limit has reset, go on with:",
  "copilot-policy": "Once Copilot is allowed, go on with:",
  "signed-out": "Once Copilot is signed in, go on with:",
  "copilot-missing": "Once Copilot is installed, go on with:",
  "copilot-usage": "Correct the flag that Copilot refused, and go on with:",
  "check-setup": "Once the check works, go on with:",
  "no-progress": 'A hint may help: `goalctl tell "HINT"`. Go on with:',
  "agent-blocked": 'Remove the blocker, or answer with `goalctl tell "ANSWER"`. Then go on with:',
};

export function wayOn(goal: GoalView, reader: Reader): WayOn {
  const { status, cause, settings } = goal;
  const elsewhere = realPath(reader.cwd) !== goal.cwd;
  const goalctl = (verb: string): string => `\`goalctl ${verb}${elsewhere ? ` --id ${shortId(goal)}` : ""}\``;
  const inBacklog = backlogAround(stateHome(reader.env), goal.cwd) !== undefined;
  const advice = (text: string): WayOn => ({ command: null, text });
  if (status === "complete") {
    const commit = settings.commit || inBacklog || goal.changedFiles.count === 0 ? "" : goalctl("commit");
    return advice(`${goalctl("receipt")} prints the proof${commit && `, and ${commit} commits the change`}.`);
  }
  if (status === "review")
    return advice(`See ${goalctl("diff")}, then ${goalctl("approve")} or ${goalctl("reject NOTE")}.`);
  if (status !== "paused" && status !== "blocked") return advice("");
  if (inBacklog) return advice("It is part of a backlog. `goalctl backlog status` says how to go on.");

  const limits = limitFlags(raisedLimits(goal)).flat();
  const command = reader.hosted ? resumeCommand(goal, limits) : startCommand(goal, limits, elsewhere);
  const usual = status === "blocked" ? "Once the blocker is gone, go on with:" : "Go on with:";
  const lead = (cause && LEADS[cause]) ?? (limits.length > 0 ? "To raise the limit and go on:" : usual);
  return { command, text: [lead, `  ${command}`, ...(reader.hosted ? [] : flagNotes(goal, reader.env))].join("\n") };
}

function resumeCommand(goal: GoalView, limits: string[]): string {
  const resume = commandLine(["goalctl", "resume", "--id", shortId(goal)]);
  return limits.length === 0
    ? resume
    : `${commandLine(["goalctl", "set", "--id", shortId(goal), ...limits])} && ${resume}`;
}

/** A goal that ran in the shell goes on there, since its permissions were given by hand. */
function startCommand(goal: GoalView, limits: string[], elsewhere: boolean): string {
  const { by, flags } = goal.story.launch ?? { by: "run", flags: [] };
  if (by === "run") {
    const which = ["--id", shortId(goal), ...(elsewhere ? ["--cwd", goal.cwd] : [])];
    return commandLine(["goalctl", "run", ...which, ...limits, ...(flags.length > 0 ? ["--", ...flags] : [])]);
  }
  const session = goal.sessionId !== null && goal.tokens > 0 ? [`--resume=${goal.sessionId}`] : [];
  const shell = commandLine(["goal-shell", ...(elsewhere ? ["-C", goal.cwd] : []), ...session, ...flags]);
  return `${resumeCommand(goal, limits)} && ${shell}`;
}

function flagNotes({ story: { launch } }: GoalView, env: NodeJS.ProcessEnv): string[] {
  const { by, flags, withheld } = launch ?? { by: "run", flags: [], withheld: [] };
  const allow = `${flags.length > 0 ? "" : "-- "}--allow-all-tools`;
  return [
    ...(by === "run" && !readCopilotArgs(flags, env).mayEdit
      ? [`That gives Copilot no permission to edit. To give it, add \`${allow}\`.`]
      : []),
    ...(withheld.length > 0 ? [`Add your ${withheld.join(" and ")} again: a value with a secret is not kept.`] : []),
  ];
}

/** Imported ids may all start alike, so only our own random ones are shortened. */
export function shortId({ id }: { id: string }): string {
  return /^[\da-f]{8}-[\da-f]{4}-/.test(id) ? id.slice(0, 8) : id;
}
