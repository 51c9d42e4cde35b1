// What to do next, for a person at a terminal: the one line that goes on with a goal, with all its flags.
import { readCopilotArgs } from "../agent/copilot/arguments";
import { backlogAround } from "../backlog/paths";
import type { GoalView } from "../goal/view";
import { GOALCTL, limitsToRaise, nextMove, type Voice, whatNext } from "../policy/what-next";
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

export function wayOn(goal: GoalView, reader: Reader): WayOn {
  const elsewhere = realPath(reader.cwd) !== goal.cwd;
  const inBacklog = backlogAround(stateHome(reader.env), goal.cwd) !== undefined;
  const goesOn = goal.status === "paused" || goal.status === "blocked";
  if (inBacklog && goesOn)
    return { command: null, text: "It is part of a backlog. `goalctl backlog status` says how to go on." };

  const limits = limitsToRaise(goal);
  const command = reader.hosted ? resumeCommand(goal, limits) : startCommand(goal, limits, elsewhere);
  const voice: Voice = {
    command: (verb, operand) => GOALCTL.command(elsewhere ? `${verb} --id ${shortId(goal)}` : verb, operand),
    goOn: () => [":", `  ${command}`, ...(reader.hosted ? [] : flagNotes(goal, reader.env))].join("\n"),
  };
  // An item's commit is the backlog's to make.
  const move = inBacklog && goal.status === "complete" ? "read-proof" : nextMove(goal);
  return { command: goesOn ? command : null, text: whatNext(goal, voice, move) };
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
