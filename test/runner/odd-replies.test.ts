// Replies of the kinds that a small live model gave, scripted here.
import { expect, test } from "vitest";
import { describeCall } from "../../src/agent/copilot/tool-calls";
import { costText } from "../../src/backlog/report";
import { SideConversation } from "../../src/runner/side-conversation";
import { itemFor, runPlayed } from "../backlog/played-items";
import { finish, fixAnswer, HOOKS_OFF, runAnswerGoal } from "../support/goals";
import { createSandbox } from "../support/sandbox";
import { inOrder, say } from "../support/script";
import { fixAndFinish, runScripted } from "./scripted-agent";

test("a block before any look at the project is questioned, although the check is red", async () => {
  let answer = {};
  const { goal } = await runScripted(async (turn) => {
    turn.spend(1);
    answer = await turn.tool("block", { blockers: ["blocked_by_importer"] });
    return fixAndFinish(turn);
  });
  expect(answer.error).toContain("Not blocked yet");
  expect(goal.status).toBe("complete");
});

test("an empty reply is an early stop and no failure, with hooks off too", async () => {
  const { goal, stderr } = await runAnswerGoal(inOrder([say(""), fixAnswer, finish(), say("Done.")]), {
    files: HOOKS_OFF,
  });
  expect(stderr).toMatch(/agent: \(an empty reply\)\n.*stopped early/s);
  expect(goal).toMatchObject({ status: "complete", passes: 2 });
});

test("a stall quotes the last words in a whole sentence", async () => {
  const { goal } = await runScripted(() => "and so on");
  expect(goal.reason).toMatch(/the agent last said "and so on"\.( |$)/);
});

test("a backlog says that its credit cap cannot work for as long as no call reports credits", async () => {
  const warnings = [];
  const play = ({ engine, spend, stop }) => {
    for (const credits of [null, 1]) {
      spend(credits);
      warnings.push(engine.record.warnings.join());
    }
    stop("no-progress");
  };
  await runPlayed(createSandbox({ start: "" }), itemFor("a"), { play, totalCredits: 20 });
  expect(warnings).toEqual([expect.stringContaining("--total-credits cannot work. Use --total-time"), ""]);
});

test("a backlog whose calls report no credits does not say that it cost none", async () => {
  const play = ({ spend, stop }) => [spend(null), stop("no-progress")];
  const board = await runPlayed(createSandbox({ start: "" }), itemFor("a"), { play });
  expect(costText(board)).toMatch(/^\w+ \(credits not reported\)$/);
});

test.each([
  [["It is all there.", "VERDICT: PASS"], {}, "pass", "It is all there.\nVERDICT: PASS"],
  [["", "No README.\nVERDICT: FAIL"], {}, "fail", "No README.\nVERDICT: FAIL"],
  [["<tool_response>met</tool_response>", "Hmm."], {}, "none", "<tool_response>met</tool_response>"],
  [["It is all there."], { maxCredits: 1 }, "none", "It is all there."],
])("an Inspector that replies %j under %j is asked for a verdict once", async (replies, limits, verdict, findings) => {
  const sessions = [];
  const answer = async ({ sessionId, onActivity }) => {
    onActivity({ kind: "usage", id: `call-${sessions.push(sessionId)}`, credits: 1, tokens: 1 }, String);
    return { reply: replies[sessions.length - 1], failure: null };
  };
  const { journal } = await runScripted(fixAndFinish, { inspector: "always", ...limits }, { answer });
  expect(journal.filter(({ type }) => type === "inspected")).toMatchObject([{ inspection: { verdict, findings } }]);
  expect(sessions).toEqual(replies.map(() => sessions[0]));
});

test.each([
  ["the same result", () => "No such file", 10, "same result 10 times"],
  ["a new result", (n) => `Page ${n}`, 59, "after 60 model calls"],
])("a planner or Inspector that repeats one call with %s is ended", async (_, outputOf, ran, reason) => {
  let ended = 0;
  const ask = async ({ onActivity }) => {
    for (; ; ended += 1) {
      const callId = `c${ended}`;
      onActivity({ kind: "usage", id: callId, credits: 1, tokens: 1 }, String);
      const gaveUp = onActivity({ kind: "tool-start", callId, call: describeCall("grep", { pattern: "x" }) }, String);
      if (gaveUp !== undefined) return { gaveUp, failure: null };
      onActivity({ kind: "tool-end", callId, output: outputOf(ended) }, String);
    }
  };
  const conversation = new SideConversation({ ask }, { mostCalls: 60, longestMs: 1000, limit() {}, onCall() {} });
  await expect(conversation.ask(String, { signal: new AbortController().signal, onTool() {} })).rejects.toThrow(reason);
  expect(ended).toBe(ran);
});
