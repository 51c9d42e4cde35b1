import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { Agent, Answer, Question } from "../agent/port";
import type { AskInspector, Inspected, Verdict } from "../engine/inspection";
import { formatDuration } from "../goal/duration";
import { redact } from "../goal/redact";
import { oneLine, shorten } from "../goal/text";
import { backoff } from "../policy/limits";
import { readVerdict } from "../policy/marker";
import { sleep } from "../process/clock";
import { inspectorPrompt } from "../prompts/prompts";
import type { Copy } from "../workspace/copies/copy";

/** The Inspector can read the files for the rest. */
const LONGEST_DIFF = 60_000;
const LONGEST_FINDINGS = 8000;
const MOST_MODEL_CALLS = 60;
/** This applies where the person set no pass timeout. */
const LONGEST_RUN_MS = 30 * 60_000;

/** The Inspector is a separate read-only run of the agent, within the goal's limits. */
export function inspectorOf(agent: Agent): AskInspector {
  return async (inspected, snapshot, signal) => {
    const { record, project } = inspected;
    const { goal } = record;
    const { inspectorTool: names, inspectorModel, passTimeout } = goal.settings;
    const baseline = goal.evidence.baseline?.snapshot ?? snapshot;
    const diff = shorten(await project.unmaskedDiff(baseline, snapshot, goal.settings), LONGEST_DIFF);
    const changed = (await project.changes(baseline, snapshot)).map(({ path }) => join(goal.cwd, path));
    const ms = passTimeout ?? LONGEST_RUN_MS;
    const ask = (copy?: Copy): Promise<Answer> =>
      askThroughOutages(agent, inspected, {
        prompt: (folder) => inspectorPrompt(goal, diff, folder),
        root: goal.cwd,
        model: inspectorModel,
        about: goal.sessionId,
        tools: copy && { names, changed, copy: { root: copy.root, env: copy.agentEnvironment(agent.env) } },
        timeout: { ms, reason: `it did not end within ${formatDuration(ms)}.` },
        signal,
      });
    if (names.length === 0) return verdictOf(await ask());
    record.show({ inspecting: "copying the project" });
    return verdictOf(await project.lendCopy({ snapshot, settings: goal.settings, signal }, ask));
  };
}

/** An outage is waited out as the Builder's is, within the goal's time limit. Each try has a new session. */
async function askThroughOutages(
  agent: Agent,
  inspected: Inspected,
  question: Omit<Question, "onActivity" | "sessionId">,
): Promise<Answer> {
  const { record, spending, clock } = inspected;
  const { signal } = question;
  for (let outages = 1; ; outages += 1) {
    const answer = await askWithinLimits(agent, inspected, { ...question, sessionId: randomUUID() });
    if (answer.failure?.cause !== "outage" || answer.gaveUp !== undefined || signal.aborted) return answer;
    const ms = Math.max(backoff(outages), answer.failure.resetsInMs ?? 0);
    const text = "The Inspector's model is unavailable; trying again";
    record.show({ waiting: { text, until: clock.now() + ms, needsPerson: false, outage: true } });
    await sleep(clock, ms, signal).finally(spending.keepTime(() => spending.enforceLimits()));
    record.show({ waiting: null });
    if (signal.aborted) return answer;
  }
}

function askWithinLimits(agent: Agent, inspected: Inspected, question: Omit<Question, "onActivity">): Promise<Answer> {
  const { record, spending } = inspected;
  let calls = 0;
  let hasReplied = false;
  const enforceLimits = (): void => {
    const limit = spending.limitReached();
    // A verdict that has been paid for is kept.
    if (limit !== undefined && !hasReplied) inspected.stop(limit);
  };
  const onActivity: Question["onActivity"] = (activity, fromRoot) => {
    if (activity.kind === "message") hasReplied = activity.final;
    if (activity.kind === "usage") {
      spending.add({ ...activity, key: activity.id, source: "inspector" });
      calls += 1;
    }
    // Only a tool call leads to another model call.
    if (activity.kind !== "tool-start" || question.signal.aborted) return undefined;
    const { name, command, path } = activity.call;
    record.show({ inspecting: oneLine(redact(fromRoot(`${name} ${command ?? path ?? ""}`)), 200) });
    enforceLimits();
    return calls >= MOST_MODEL_CALLS ? `it was stopped after ${MOST_MODEL_CALLS} model calls.` : undefined;
  };
  return agent.ask({ ...question, onActivity }).finally(spending.keepTime(enforceLimits));
}

function verdictOf({ reply = "", gaveUp, failure }: Answer): Verdict {
  const fault = gaveUp ?? failure?.message ?? (reply.trim() === "" ? "it said nothing." : undefined);
  if (fault !== undefined) return { verdict: "none", findings: redact(fault) };
  return { verdict: readVerdict(reply) ?? "none", findings: keepEnds(redact(reply)) };
}

/** The end of a long reply is kept too, since it holds the verdict and what must be fixed. */
function keepEnds(text: string): string {
  const half = LONGEST_FINDINGS / 2;
  return text.length <= LONGEST_FINDINGS ? text : `${text.slice(0, half)}\n…\n${text.slice(-half)}`;
}
