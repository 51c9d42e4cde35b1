import { setTimeout as sleep } from "node:timers/promises";
import { GoalError } from "../../goal/errors";
import { plainText } from "../../goal/text";
import type { GoalView } from "../../goal/view";
import { type Caller, callGoal, isHosted } from "../../integrations/requests/goal-service";
import { fileStamp } from "../../store/files";
import { goalDir, stateHome } from "../../store/home";
import { JOURNAL_FILE } from "../../store/journal-format";
import { backlogHere } from "../backlog-here";
import { EXIT_CODES, note, printReply } from "../output";

/** Live state, such as the running check, is in no file that could be watched, so it is polled. */
const POLL_MS = 500;
/** A process that is exiting does not answer, and the next poll reads the journal instead. */
const MOST_FAILURES = 3;

/** Prints the goal whenever it changes, until it stops; with `json`, one object a line. Exits as `run` would. */
export async function watch(caller: Caller, json: boolean): Promise<number> {
  if (caller.actor === "agent") throw new GoalError("--watch would wait for the agent that runs it. Leave it out.");
  const first = await callGoal({ ...caller, verb: "status" });
  if (!first.ok) return printReply(first, json);
  const backlog = backlogHere(caller, first.goal);
  if (backlog?.leads) return (await import("./backlog/wait")).waitForBacklog(backlog.journal, caller.env, json, true);
  if (first.goal === null) return printReply(first, json);

  const { id } = first.goal;
  const journal = `${goalDir(stateHome(caller.env), id)}/${JOURNAL_FILE}`;
  if (first.goal.outcome === null && !isHosted(caller.env, id))
    note("Neither goal-shell nor `goalctl run` is running this goal. Ctrl+C ends the watch.");
  const show = json ? showJson() : showChangedLines();
  let { goal, text } = first;
  let stamp: string | undefined;
  let failures = 0;
  for (show(goal, text); goal.outcome === null; ) {
    await sleep(POLL_MS);
    if (!process.stdout.writable) return 0;
    const latest = fileStamp(journal);
    if (latest === stamp && latest !== undefined && !isHosted(caller.env, id)) continue;
    const reply = await callGoal({ ...caller, id, verb: "status", onNotice: undefined });
    if (!reply.ok || reply.goal === null) {
      if (++failures === MOST_FAILURES) return printReply(reply, json);
      continue;
    }
    [goal, text, stamp, failures] = [reply.goal, reply.text, latest, 0];
    show(goal, text);
  }
  return EXIT_CODES[goal.outcome];
}

type Show = (goal: GoalView, text: string) => void;

function showJson(): Show {
  let last = "";
  return (goal, text) => {
    const state = JSON.stringify({ ...goal, updatedAt: null, activeMs: null });
    if (state !== last) process.stdout.write(`${JSON.stringify({ ok: true, text, goal })}\n`);
    last = state;
  };
}

function showChangedLines(): Show {
  let last: string[] = [];
  return (_, text) => {
    const lines = plainText(text).split("\n");
    const changed = lines.filter((line) => !last.includes(line));
    if (changed.length > 0) process.stdout.write(`${changed.join("\n")}\n`);
    last = lines;
  };
}
