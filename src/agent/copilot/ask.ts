import { randomUUID } from "node:crypto";
import type { GoalRecord } from "../../engine/goal-record";
import type { Activity, ToolCall } from "../../goal/activity";
import { formatDuration } from "../../goal/duration";
import type { Inspection } from "../../goal/evidence";
import { redact } from "../../goal/redact";
import { oneLine } from "../../goal/text";
import { limitReached } from "../../policy/limits";
import { readVerdict } from "../../policy/marker";
import type { Desk } from "../../runner/inspector-desk";
import type { Surroundings } from "../../runner/surroundings";
import { explainExit, startTurn } from "./headless";
import { locateCopilot } from "./locate";
import { inspectorEnvironment, missingTool } from "./read-only-flags";
import { Transcript, transcriptPath } from "./transcript";

export type Judgement = Omit<Inspection, "snapshot">;

export interface Question {
  desk: Desk;
  args: string[];
  prompt: string;
  signal: AbortSignal;
}

const LONGEST_FINDINGS = 8000;
const MOST_MODEL_CALLS = 60;
/** Where the person set no pass timeout. */
const LONGEST_RUN_MS = 30 * 60_000;
const TICK_MS = 1000;
/** Copilot names the tools that it lacks before anything else. */
const OPENING_OUTPUT = 16_384;

/** Runs the Inspector's Copilot once, within the goal's limits. Anything but a closing verdict is `none`. */
export async function runInspector(
  record: GoalRecord,
  { env, children }: Surroundings,
  { desk, args, prompt, signal }: Question,
): Promise<Judgement> {
  const { goal } = record;
  const sessionId = randomUUID();
  const transcript = new Transcript(transcriptPath(env, sessionId), { from: "start" });
  let [reply, opening, calls] = ["", "", 0];
  let fault: string | undefined;

  const stop = (): void => void turn.stop();
  const giveUp = (why: string): void => {
    fault ??= why;
    stop();
  };
  const onOutput = (text: string): void => {
    if (calls > 0 || opening.length > OPENING_OUTPUT) return;
    opening += text;
    const missing = missingTool(goal, opening);
    if (missing !== undefined) giveUp(`Copilot has no tool or MCP server "${missing}"; correct --inspector-tool.`);
  };
  const keepLimits = (unrecordedMs: number): void => {
    const limit = limitReached(goal, unrecordedMs);
    // A verdict that has been paid for is kept.
    if (limit !== undefined && reply === "") record.halt(limit);
  };
  const observe = (activity: Activity): void => {
    if (activity.kind === "message") reply = activity.final ? activity.text : "";
    if (activity.kind === "failure") giveUp(activity.message);
    if (activity.kind === "usage") {
      const { id: key, credits, tokens } = activity;
      record.append({ type: "spent", key, credits, tokens, source: "inspector" });
      calls += 1;
    }
    if (activity.kind !== "tool-start" || signal.aborted) return;
    // A tool call means that another model call is coming.
    record.show({ inspecting: describeCall(activity.call, desk) });
    if (calls >= MOST_MODEL_CALLS) giveUp(`it was stopped after ${MOST_MODEL_CALLS} model calls.`);
    keepLimits(0);
  };

  signal.throwIfAborted();
  const copilot = locateCopilot(env, goal.cwd);
  const turn = startTurn({ copilot, cwd: desk.cwd, env: inspectorEnvironment(env), args, sessionId, prompt, onOutput });
  children.add(turn);
  const longest = goal.settings.passTimeout ?? LONGEST_RUN_MS;
  const deadline = setTimeout(() => giveUp(`it did not end within ${formatDuration(longest)}.`), longest);
  const ticker = setInterval(() => keepLimits(Date.now() - goal.times.updatedAt), TICK_MS);
  const unwatch = transcript.watch(() => void transcript.each(observe).catch(stop));
  signal.addEventListener("abort", stop);
  const result = await turn.done;
  signal.removeEventListener("abort", stop);
  clearTimeout(deadline);
  clearInterval(ticker);
  unwatch();
  await transcript.each(observe);

  if (fault !== undefined) return { verdict: "none", findings: redact(fault) };
  if (reply.trim() === "") {
    return {
      verdict: "none",
      findings: result.exitCode === 0 ? "it said nothing." : redact(explainExit(result).message),
    };
  }
  return { verdict: readVerdict(reply) ?? "none", findings: keepEnds(redact(fromRoot(reply, desk))) };
}

function describeCall({ name, command, path }: ToolCall, desk: Desk): string {
  return oneLine(redact(fromRoot(`${name} ${command ?? path ?? ""}`, desk)), 200);
}

/** The Builder gets these words, and a scratch copy's paths would lead it nowhere. */
function fromRoot(text: string, { project }: Desk): string {
  return text.replaceAll(`${project}/`, "").replaceAll(`${project}\\`, "").replaceAll(project, ".");
}

/** What must be fixed, and the verdict, come last. */
function keepEnds(text: string): string {
  const half = LONGEST_FINDINGS / 2;
  return text.length <= LONGEST_FINDINGS ? text : `${text.slice(0, half)}\n…\n${text.slice(-half)}`;
}
