import { join } from "node:path";
import again from "../../config/prompts/inspector-again.md?raw";
import type { Agent, Question } from "../agent/port";
import type { AskInspector, Verdict } from "../engine/inspection";
import { redact } from "../goal/redact";
import { shorten } from "../goal/text";
import { readVerdict } from "../policy/marker";
import { inspectorPrompt } from "../prompts/prompts";
import type { Copy } from "../workspace/copies/copy";
import { coverOriginal } from "../workspace/copies/cover-original";
import { NoReply, SideConversation, type Watch } from "./side-conversation";

/** The Inspector can read the files for the rest. */
export const LONGEST_DIFF = 60_000;
const LONGEST_FINDINGS = 8000;
/** The time applies where the person set no pass timeout. An outage is waited out within their time limit. */
export const INSPECTOR_BOUNDS = { mostCalls: 60, longestMs: 30 * 60_000, patienceMs: Number.POSITIVE_INFINITY };

/** The Inspector is a separate read-only run of the agent, within the goal's limits. */
export function inspectorOf(agent: Agent): AskInspector {
  return async (inspected, snapshot, signal) => {
    const { record, display, project, spending, clock } = inspected;
    const { goal } = record;
    const { inspectorTool: names, inspectorModel, passTimeout } = goal.settings;
    const baseline = goal.evidence.baseline?.snapshot ?? snapshot;
    const diff = shorten(await project.diff(baseline, snapshot, goal.settings), LONGEST_DIFF);
    const changed = (await project.changes(baseline, snapshot)).map(({ path }) => join(goal.cwd, path));
    let conversation: SideConversation | undefined;
    // A limit stops the goal, which aborts the signal. A verdict that has been paid for is kept.
    const enforceLimits = (): undefined => {
      const limit = spending.limitReached();
      if (limit !== undefined && !conversation?.hasReplied) inspected.stop(limit);
    };
    const text = "The Inspector's model is unavailable; trying again";
    const watch: Watch = {
      signal,
      onTool: (inspecting) => display.show({ inspecting }),
      onOutage: (until) =>
        display.show({ waiting: until === null ? null : { text, until, needsPerson: false, outage: true } }),
    };
    const ask = async (copy?: Copy): Promise<Verdict> => {
      if (copy !== undefined) await coverOriginal(copy, agent.env, goal.settings);
      conversation = new SideConversation(agent, {
        ...{ ...INSPECTOR_BOUNDS, longestMs: passTimeout ?? INSPECTOR_BOUNDS.longestMs, clock },
        ...{ root: goal.cwd, model: inspectorModel, about: goal.sessionId, limit: enforceLimits },
        tools: copy && { names, changed, copy: { root: copy.root, env: copy.agentEnvironment(agent.env) } },
        onCall: (call) => spending.add({ ...call, source: "inspector" }),
      });
      const prompt = (folder: string): string => inspectorPrompt(goal, diff, folder);
      const isSpent = (): boolean => spending.limitReached() !== undefined;
      return askForVerdict(conversation, prompt, watch, isSpent).finally(spending.countTime(enforceLimits));
    };
    if (names.length === 0) return ask();
    display.show({ inspecting: "copying the project" });
    return project.lendCopy({ snapshot, settings: goal.settings, signal }, ask);
  };
}

/** A reply with no verdict is followed up once, since the reading has been paid for. */
export async function askForVerdict(
  conversation: SideConversation,
  prompt: Question["prompt"],
  watch: Watch,
  isSpent: () => boolean = () => false,
): Promise<Verdict> {
  const reply = await conversation.ask(prompt, watch);
  const first = verdictOf(reply);
  if (first.verdict !== "none" || watch.signal.aborted || isSpent()) return first;
  const added = await conversation
    .ask(() => again.trim(), watch)
    .catch((error: unknown) => (error instanceof NoReply ? "" : Promise.reject(error)));
  const verdict = readVerdict(added);
  return verdict === undefined ? first : { ...verdictOf(`${reply}\n${added}`.trim()), verdict };
}

function verdictOf(reply: string): Verdict {
  if (reply.trim() === "") return { verdict: "none", findings: "it said nothing." };
  return { verdict: readVerdict(reply) ?? "none", findings: shortenInMiddle(redact(reply)) };
}

/** The end of a long reply is kept too, since it holds the verdict and what must be fixed. */
function shortenInMiddle(text: string): string {
  const half = LONGEST_FINDINGS / 2;
  return text.length <= LONGEST_FINDINGS ? text : `${text.slice(0, half)}\n…\n${text.slice(-half)}`;
}
