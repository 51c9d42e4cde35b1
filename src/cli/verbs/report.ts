import type { Reply } from "../../engine/requests";
import { UsageError } from "../../goal/errors";
import type { Actor } from "../../goal/records";
import { hasCommands } from "../../goal/settings";
import { NO_CHECK, statusText } from "../../goal/status-text";
import { type Call, callGoal, isHosted } from "../../integrations/requests/goal-service";
import { whatNext } from "../../policy/what-next";
import { callerOf } from "../caller";
import { interruptible } from "../interruptible";
import { EXIT_CODES, note, print, printReply } from "../output";
import { differenceNote } from "../predecessor";
import { type InputFlags, readInput } from "../report-input";
import type { Invocation } from "../verb";

type ReportFlags = InputFlags & { goalFile?: string; force?: true; objective?: string };

const END_YOUR_TURN = "It is not complete until the user approves it. End your turn now with a short summary.";

export async function report(invocation: Invocation<ReportFlags>): Promise<number> {
  const { flags, json, env } = invocation;
  const verb = invocation.verb as Call["verb"];
  const { input, which } = await readInput(flags);
  const caller = callerOf(which, env);
  const { actor } = caller;
  const opening = verb === "open" ? await openingOf(invocation) : {};
  const onProgress = actor === "person" ? note : undefined;
  const reply = await interruptible((signal) => callGoal({ ...caller, ...opening, verb, input, onProgress, signal }));

  // The trail's code is slow to load, and most goals keep no trail.
  if (reply.goal?.settings.commit && !isHosted(env, reply.goal.id)) {
    await (await import("./trail")).followTrail(reply.goal, env);
  }
  const claimed = verb === "finish" || (verb === "close" && input.completionStatus === "complete");
  const difference = differenceNote(reply, claimed && reply.ok && reply.goal?.status === "review");
  if (!reply.ok) return printReply({ ...reply, error: lines(inCommandWords(reply.error), difference) }, json);
  const { goal, action } = reply;
  if (verb === "open" && actor === "person" && goal !== null && !hasCommands(goal.settings)) note(NO_CHECK);
  if (!claimed || goal?.status !== "review")
    return printReply({ ...reply, text: lines(textOf(reply, actor), difference) }, json);

  const advice = actor === "agent" ? END_YOUR_TURN : `It is not complete. ${whatNext(goal)}`;
  const text = lines(textOf(reply, actor), advice, difference);
  print(json, { ok: false, outcome: "review", error: goal.reason, text, goal, action }, text);
  return EXIT_CODES.review;
}

async function openingOf({ operands: [operand], flags, options }: Invocation<ReportFlags>): Promise<Partial<Call>> {
  if (operand !== undefined && flags.objective !== undefined)
    throw new UsageError("Give the objective once, in quotes.");
  const { goalFile, force } = flags;
  if (goalFile === undefined) return { objective: operand, options, force };
  // The code behind `run` is slow to load, and only a goal file needs it here.
  const draft = (await import("./run")).draftOf({ objective: operand ?? flags.objective, goalFile, options });
  return { objective: draft?.objective, options: draft?.options, briefing: draft, force };
}

/** A person's scripts expect the status lines first. The agent pays for every word, and gets only the answer. */
function textOf({ text, goal, action }: Extract<Reply, { ok: true }>, actor: Actor): string {
  if (actor === "agent" || goal === null || action === "open") return text;
  return lines(statusText(goal, actor, Date.now()), text === goal.reason ? undefined : text);
}

/** Replaces tool names with commands, since an agent that uses `goalctl` may have no goal tools. */
function inCommandWords(text: string): string {
  return text.replace(/\bgoal_system_(finish|block|checkpoint)\b/g, "`goalctl $1`");
}

function lines(...texts: (string | undefined)[]): string {
  return texts.filter(Boolean).join("\n");
}
