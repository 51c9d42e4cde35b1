import { expect, test } from "vitest";
import { readFailure } from "../../src/agent/copilot/failures";
import { describeCall } from "../../src/agent/copilot/tool-calls";
import { isWait } from "../../src/policy/drift";
import { fixAndFinish, runScripted } from "./scripted-agent";

/** Makes up to `most` calls in the first turn, and counts those made before it was ended. */
async function callsUntilEnded(most, call) {
  let calls = 0;
  const notes = [];
  const run = await runScripted(async (turn) => {
    if (turn.number > 1) return fixAndFinish(turn);
    while (calls < most && turn.running()) notes.push(await call(turn, ++calls));
    return "Stopping.";
  });
  return { ...run, calls, notes };
}

test("sixty different calls that make no progress end the pass, after one warning", async () => {
  const { calls, notes, prompts } = await callsUntilEnded(200, ({ bash }, n) => bash(`echo still thinking ${n}`));
  expect(calls).toBe(60);
  expect(notes.filter((note) => note?.includes("will soon be ended"))).toHaveLength(1);
  expect(prompts[1].text).toContain("60 tool calls in a row made no progress");
});

test.each([1, 10, 35, 41, 59])("after an edit at call %i, at most sixty idle calls follow", async (at) => {
  const { calls } = await callsUntilEnded(200, ({ bash, world }, n) => {
    if (n === at) world.version += 1;
    return bash(`echo ${n}`);
  });
  expect(calls - at).toBeGreaterThanOrEqual(50);
  expect(calls - at).toBeLessThanOrEqual(60);
});

test.each([
  ["new files every 45 calls go on", (n) => Math.floor(n / 45), 200],
  ["going back and forth between two versions is ended", (n) => Math.floor(n / 10) % 2, 60],
])("%s", async (_, versionAt, expected) => {
  const { calls } = await callsUntilEnded(200, ({ bash, world }, n) => {
    world.version = versionAt(n);
    return bash(`echo ${n}`);
  });
  expect(calls).toBe(expected);
});

test.each([
  ["is no repeat while a command runs, but is still bounded", true, 60],
  ["is a repeat once nothing runs", false, 10],
])("waiting %s", async (_, running, expected) => {
  const { calls } = await callsUntilEnded(200, ({ bash, emit }) => {
    emit({ kind: "background", key: "shell:0", running });
    return bash("sleep 30; tail build.log");
  });
  expect(calls).toBe(expected);
  expect(["read_bash", "read_powershell", "read_agent"].every((name) => isWait(describeCall(name, {})))).toBe(true);
});

test.each([
  ["This model's maximum context length is 128000 tokens.", "context"],
  ["prompt token count of 131000 exceeds the limit of 128000", "context"],
  ["prompt is too long: 210000 tokens > 200000 maximum", "context"],
  ["The model is not supported.", "other"],
])("a 400 that says %s has the cause %s", (message, cause) => {
  expect(readFailure({ message, status: 400 }, 0).cause).toBe(cause);
});

test.each([
  [
    {
      message: "Failed to get response from the AI model; retried 5 times Last error: Context size has been exceeded.",
    },
  ],
  [{ message: "Context size has been exceeded.", status: 500 }],
  [{ message: "request (14210 tokens) exceeds the available context size (8192 tokens)", status: 400 }],
  [{ message: "The token count this minute exceeds your rate limit" }, "outage"],
  [{ message: "The token count this minute exceeds 30000", status: 429 }, "outage"],
])("a full context is told from an outage in %j", (error, cause = "context") => {
  expect(readFailure(error, 0).cause).toBe(cause);
});

test("a full context moves the goal to a new session, which is given the whole goal", async () => {
  const { goal, prompts } = await runScripted(async (turn) => {
    if (turn.number > 1) return fixAndFinish(turn);
    await turn.tool("checkpoint", { historyNote: "The parser is not at fault" });
    return turn.fail("context");
  });
  expect(goal.status).toBe("complete");
  expect(goal.sessionId).not.toBe("s");
  expect(prompts[1].text).toMatch(/^Goal: work until this is done[\s\S]*The parser is not at fault/);
});

test("a context that is full in every new session stops the goal", async () => {
  const { goal, prompts } = await runScripted(({ fail }) => fail("context"));
  expect(goal).toMatchObject({ outcome: "error", cause: "context-full" });
  expect(prompts).toHaveLength(4);
});

const OUTAGE = { failure: { cause: "outage", message: "503" } };

test("an outage of the Inspector's model is waited out with the Builder's back-off", async () => {
  const asked = [];
  const answer = async ({ sessionId }) =>
    asked.push(sessionId) < 5 ? OUTAGE : { reply: "VERDICT: PASS", failure: null };
  const { goal } = await runScripted(fixAndFinish, { inspector: "always" }, { answer });
  expect(goal).toMatchObject({ status: "complete", spend: { activeMs: (5 + 10 + 20 + 40) * 1000 } });
  expect(new Set(asked).size).toBe(5);
});

test("the time limit ends the wait for the Inspector, and leaves no verdict behind", async () => {
  const settings = { inspector: "always", maxTime: 600_000 };
  const { goal } = await runScripted(fixAndFinish, settings, { answer: async () => OUTAGE });
  expect(goal).toMatchObject({ cause: "time-limit", spend: { activeMs: 600_000 } });
  expect(goal.evidence.inspections.size).toBe(0);
});
