import type { Engine } from "../../engine/engine";
import type { GoalEvent } from "../../goal/events";
import { redact } from "../../goal/redact";
import { listSome, oneLine } from "../../goal/text";
import { LONG_WAIT_MS } from "../../goal/view";
import { roughDuration } from "../../goal/view-words";
import type { Conversation } from "../session/conversation";
import { holdOf } from "./holds";

/** What a goal is waiting for, and after how long without a move the person is called. */
interface Reason {
  text: string;
  callAfterMs: number;
  needsPerson?: true;
}

/** A model or a command often takes a few minutes, and a call that comes on every pass is soon ignored. */
const SLOW_WORK_MS = 5 * 60_000;
/** Checks, the Inspector and countdowns end by themselves within a limit that the person set. */
const NEVER = Number.POSITIVE_INFINITY;
const TICK_MS = 1000;
/** These are written while a goal waits, or each time that it tries again after an outage. */
const NO_MOVE: ReadonlySet<GoalEvent["type"]> = new Set(["heartbeat", "restated"]);

/**
 * Once an active goal has made no move for a minute, shows what it is waiting for, and calls the person at most once
 * until it moves again. Every model call, tool call and check is in the journal, so a move is a new event there.
 * `talk` gives the goal's session, if it has one yet. Returns a function that ends the watch.
 */
export function watchForLongWaits(engine: Engine, talk: () => Conversation | null): () => void {
  const { record, goal, clock } = engine;
  let movedAt = clock.now();
  const moved = (): void => {
    movedAt = clock.now();
    if (record.live.longWait !== null) record.show({ longWait: null });
  };
  const onEvent = ({ type }: GoalEvent): void => (NO_MOVE.has(type) ? undefined : moved());
  const tick = (): void => {
    cancel = clock.after(TICK_MS, tick);
    // A permission dialog or a question has called the person already.
    if (goal.status !== "active" || record.live.waiting?.needsPerson) moved();
    const stillMs = clock.now() - movedAt;
    if (stillMs < LONG_WAIT_MS) return;
    const { text: what, callAfterMs, needsPerson = false } = reasonOf(engine, talk());
    const text = `${what} (no activity for ${roughDuration(stillMs)})`;
    // A call may go to a chat service, so it leaves out the command, which can hold the project's code.
    const call = record.live.longWait?.call ?? (stillMs >= callAfterMs ? text.replace(/ `.*`/, "") : null);
    record.show({ longWait: { text, needsPerson, call } });
  };
  let cancel = clock.after(TICK_MS, tick);
  record.on("event", onEvent);
  return () => {
    cancel();
    record.off("event", onEvent);
  };
}

function reasonOf({ record: { live }, goal, evidence }: Engine, talk: Conversation | null): Reason {
  const isOutage = live.waiting?.outage && talk?.readLink().state !== "dialog";
  if (isOutage && live.waiting !== null) return { text: live.waiting.text, callAfterMs: LONG_WAIT_MS };
  if (live.running !== null)
    return { text: `Waiting for the check \`${oneLine(live.running, 100)}\``, callAfterMs: NEVER };
  if (live.experiment !== null) return { text: live.experiment.text, callAfterMs: NEVER };
  if (live.inspecting !== null) return { text: "Waiting for the Inspector's verdict", callAfterMs: NEVER };
  if (goal.delegated) {
    const busy = live.workers.filter(({ state }) => state === "starting" || state === "working");
    const details = listSome(busy.map(({ name, detail }) => `${name}: ${detail || "at work"}`));
    const areStuck = busy.length > 0 && busy.every(({ stuck }) => stuck);
    return { text: `Waiting for the workers. ${details}`.trim(), callAfterMs: areStuck ? LONG_WAIT_MS : NEVER };
  }
  if (evidence.busy) return { text: "Waiting for goal-shell to read and test the project's files", callAfterMs: NEVER };
  if (talk === null)
    return forPerson("Waiting for Copilot to open a session. Look at its screen, or send it any prompt");

  const link = talk.readLink();
  // A draft or a mode holds up only the next prompt, whereas a dialog also holds up the running turn.
  const hold = link.state === "dialog" || (!talk.inTurn && live.waiting?.until == null) ? holdOf(link) : undefined;
  if (hold !== undefined) return forPerson(hold);
  if (live.waiting !== null) {
    const { text, until } = live.waiting;
    return { text, callAfterMs: until === null ? LONG_WAIT_MS : NEVER };
  }
  return { text: agentsWork(talk), callAfterMs: SLOW_WORK_MS };
}

function forPerson(text: string): Reason {
  return { text, callAfterMs: LONG_WAIT_MS, needsPerson: true };
}

function agentsWork({ state }: Conversation): string {
  // The latest call is the one that runs: an earlier one may be the subagent that made it.
  const { call, subagent } = [...state.pending.values()].at(-1) ?? {};
  if (call === undefined)
    return state.turnOpen ? "Waiting for the model's reply" : "Waiting for Copilot to take the next prompt";
  const what = oneLine(redact(`${call.name} ${call.command ?? call.path ?? ""}`), 100);
  return `Waiting for ${subagent ? "a subagent's" : "the agent's"} tool call \`${what}\``;
}
