import type { Engine } from "../../engine/engine";
import type { GoalEvent } from "../../goal/events";
import { redact, redactCommand } from "../../goal/redact";
import { listSome, oneLine } from "../../goal/text";
import { LONG_WAIT_MS } from "../../goal/view";
import { experimentWords, roughDuration } from "../../goal/view-words";
import type { Conversation } from "../session/conversation";
import { holdOf } from "./holds";

/** What a goal is waiting for. `work` is under way, and a `fault` or the `person` holds all work up. */
interface Reason {
  text: string;
  command?: string;
  kind: "work" | "fault" | "person";
  plannedMs?: number;
}

/** A model, a command or a check often takes a few minutes, and a call that comes on every pass is soon ignored. */
const SLOW_WORK_MS = 5 * 60_000;
const TICK_MS = 1000;
/** These are written while a goal waits, or each time that it tries again after an outage. */
const NO_MOVE: ReadonlySet<GoalEvent["type"]> = new Set(["heartbeat", "restated"]);

/**
 * Once an active goal has made no move for a minute, shows what it is waiting for, and calls the person once
 * if the wait goes on. Every model call, tool call and check is in the journal, so a move is a new event there.
 * `talk` gives the goal's session, if it has one yet. Returns a function that ends the watch.
 */
export function watchForLongWaits(engine: Engine, talk: () => Conversation | null): () => void {
  const { record, display, goal, clock } = engine;
  let movedAt = clock.now();
  let awaited: string | null = null;
  /** The longest that each piece of work has taken and still ended. */
  const usualMs = new Map<string, number>();
  const callAfterMs = ({ kind, plannedMs = 0 }: Reason, text: string): number =>
    kind === "work" ? Math.max(plannedMs + SLOW_WORK_MS, 2 * (usualMs.get(text) ?? 0)) : LONG_WAIT_MS;
  const moved = (): void => {
    if (awaited !== null) usualMs.set(awaited, Math.max(usualMs.get(awaited) ?? 0, clock.now() - movedAt));
    awaited = null;
    movedAt = clock.now();
    if (record.live.longWait !== null) display.show({ longWait: null });
  };
  const onEvent = ({ type }: GoalEvent): void => {
    // Work that was stopped says nothing of how long it takes.
    if (type === "stopped") awaited = null;
    if (!NO_MOVE.has(type)) moved();
  };
  const tick = (): void => {
    cancel = clock.after(TICK_MS, tick);
    // A permission dialog or a question has called the person already.
    if (goal.status !== "active" || record.live.waiting?.needsPerson) moved();
    const stillMs = clock.now() - movedAt;
    if (stillMs < LONG_WAIT_MS) return;
    const reason = reasonOf(engine, talk());
    awaited = reason.command === undefined ? reason.text : `${reason.text} \`${reason.command}\``;
    const still = `(no activity for ${roughDuration(stillMs)})`;
    // A call may go to a chat service, so it leaves out the command, which can hold the project's code.
    const call =
      record.live.longWait?.call ?? (stillMs >= callAfterMs(reason, awaited) ? `${reason.text} ${still}` : null);
    display.show({ longWait: { text: `${awaited} ${still}`, needsPerson: reason.kind === "person", call } });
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
  if (isOutage && live.waiting !== null) return { text: live.waiting.text, kind: "fault" };
  if (live.running !== null)
    return { text: "Waiting for the check", command: oneLine(redactCommand(live.running), 100), kind: "work" };
  if (live.experiment !== null) return { text: experimentWords(live.experiment), kind: "work" };
  if (live.inspecting !== null) return { text: "Waiting for the Inspector's verdict", kind: "work" };
  if (goal.delegated) {
    const busy = live.workers.filter(({ state }) => state === "starting" || state === "working");
    const details = listSome(busy.map(({ name, detail }) => `${name}: ${detail || "at work"}`));
    const areStuck = busy.length > 0 && busy.every(({ stuck }) => stuck);
    return { text: `Waiting for the workers. ${details}`.trim(), kind: areStuck ? "fault" : "work" };
  }
  if (evidence.busy) return { text: "Waiting for goal-shell to read and test the project's files", kind: "work" };
  if (talk === null)
    return { text: "Waiting for Copilot to open a session. Look at its screen, or send it any prompt", kind: "person" };

  const link = talk.readLink();
  // A draft or a mode holds up only the next prompt, whereas a dialog also holds up the running turn.
  const hold = link.state === "dialog" || (!talk.inTurn && live.waiting?.until == null) ? holdOf(link) : undefined;
  if (hold !== undefined) return { text: hold, kind: "person" };
  if (live.waiting !== null) {
    const { text, until } = live.waiting;
    return until === null ? { text, kind: "fault" } : { text, kind: "work", plannedMs: goal.settings.interval ?? 0 };
  }
  return { ...agentsWork(talk), kind: "work" };
}

function agentsWork({ state }: Conversation): Omit<Reason, "kind"> {
  // The latest call is the one that runs: an earlier one may be the subagent that made it.
  const { call, subagent } = [...state.pending.values()].at(-1) ?? {};
  if (call === undefined)
    return { text: state.turnOpen ? "Waiting for the model's reply" : "Waiting for Copilot to take the next prompt" };
  const command = oneLine(redact(`${call.name} ${call.command ?? call.path ?? ""}`), 100);
  return { text: `Waiting for ${subagent ? "a subagent's" : "the agent's"} tool call`, command };
}
