import { backlogAround } from "../../backlog/paths";
import { formatSetting, parseSetting } from "../../config/goal-options";
import { refuseIfPersonOnly } from "../../engine/authority";
import { UsageError } from "../../goal/errors";
import { quotedCommand } from "../../goal/redact";
import type { GoalOptions } from "../../goal/settings";
import { droppedText } from "../../goal/steering";
import { oneLine } from "../../goal/text";
import type { GoalView } from "../../goal/view";
import { type Call, callGoal, isHosted, lookUp } from "../../integrations/requests/goal-service";
import { whatNext } from "../../policy/what-next";
import { stateHome } from "../../store/home";
import { callerOf, type WhichFlags } from "../caller";
import { printReply } from "../output";
import type { Invocation } from "../verb";

type DecideFlags = WhichFlags & { objective?: string; note?: string; keepTests?: true };
type Change = { objective?: string; options: GoalOptions };

const NOT_RUNNING = "Nothing is running it now: go on with `goalctl run`, or start `goal-shell` in its folder.";
const BACKLOG_GOES_ON =
  "Its backlog takes it up: at once if that is running, or else at the next `goalctl backlog run`.";

/** Runs the verbs that only the person may use: `pause`, `resume`, `set`, `tell`, `approve` and `reject`. */
export async function decide(invocation: Invocation<DecideFlags>): Promise<number> {
  const { flags, operands, json, env } = invocation;
  const verb = invocation.verb as Call["verb"];
  const caller = callerOf(flags, env);
  refuseIfPersonOnly(verb, caller.actor);
  const asItem = verb === "approve" || verb === "reject" ? await decideIfItem(invocation) : undefined;
  if (asItem !== undefined) return asItem;
  const change = verb === "set" ? changeOf(invocation) : undefined;
  const known = change && lookUp(caller, true)?.goal.steering.length;
  const reply = await callGoal({
    ...caller,
    ...change,
    verb,
    note: verb === "reject" || verb === "tell" ? operands.join(" ") : flags.note,
    keepTests: flags.keepTests,
  });
  if (!reply.ok || reply.goal === null) return printReply(reply, json);

  const { goal } = reply;
  // The trail's code is slow to load, and most goals keep no trail.
  if (goal.settings.commit && !isHosted(env, goal.id)) await (await import("./trail")).followTrail(goal, env);
  const inBacklog = backlogAround(stateHome(env), goal.cwd) !== undefined;
  const answered = verb === "tell" && goal.steering.at(-1)?.kind === "resumed";
  const idle = (verb === "resume" || verb === "reject" || answered) && !isHosted(env, goal.id);
  const text = [
    reply.text || `The goal is a ${goal.status}.`,
    ...(change ? [...describe(change, goal), ...droppedText(goal.steering.slice(known))] : []),
    ...(idle ? [inBacklog ? BACKLOG_GOES_ON : NOT_RUNNING] : []),
  ];
  return printReply({ ...reply, text: text.join("\n") }, json);
}

async function decideIfItem(invocation: Invocation<DecideFlags>): Promise<number | undefined> {
  const { flags, env } = invocation;
  const goal = lookUp({ ...callerOf(flags, env), onNotice: undefined }, true)?.goal;
  const backlogId = goal && backlogAround(stateHome(env), goal.cwd);
  return goal && backlogId ? (await import("./backlog/morning")).decideAsItem(backlogId, goal, invocation) : undefined;
}

function changeOf({ operands: [name, ...words], flags, options }: Invocation<DecideFlags>): Change {
  const change: Change = { objective: flags.objective, options: { ...options } };
  if (name !== undefined) {
    if (words.length === 0)
      throw new UsageError(`set ${oneLine(name, 60)} needs a value, as in \`goalctl set max-passes 80\`.`);
    if (name === "objective") change.objective = words.join(" ");
    else Object.assign(change.options, parseSetting(name, words.join(" ")));
  }
  if (change.objective?.trim() === "")
    throw new UsageError("The objective is empty. Say what should be true when the goal is done.");
  if (change.objective === undefined && Object.keys(change.options).length === 0)
    throw new UsageError("Say what to change, as in `goalctl set max-passes 80`. See `goalctl set --help`.");
  return change;
}

function describe({ objective, options }: Change, goal: GoalView): string[] {
  const now: GoalOptions = { ...goal.settings, require: goal.requirements };
  // Detection is done by now, so what it changed is the lists of commands.
  const { detectChecks, ...others } = options;
  const changed = Object.keys(detectChecks ? { ...others, check: [], guard: [] } : options) as (keyof GoalOptions)[];
  const late = goal.checks.filter(
    ({ command, baseline }) => options.check?.includes(command) && baseline === "unknown",
  );
  return [
    ...(objective === undefined ? [] : [`objective: ${oneLine(goal.objective, 600)}`]),
    ...changed.map((key) => `${key}: ${formatSetting(key, now[key])}`),
    ...(goal.baseline === null ? [] : late).map(
      ({ command }) => `${quotedCommand(command)} is new, so it will first be run on the files from before the work.`,
    ),
    ...(goal.outcome === "exhausted" ? [`The goal is still paused. ${whatNext(goal)}`] : []),
  ];
}
