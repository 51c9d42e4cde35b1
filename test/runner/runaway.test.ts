import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import {
  ALLOW_ALL,
  ANSWER_PROJECT,
  finish,
  fixAnswer,
  GOAL,
  HOOKS_OFF,
  runAnswerGoal,
  scribble,
  startRun,
} from "../support/goals";
import { createSandbox } from "../support/sandbox";
import { bash, goalTool, inOrder, never, say, task, tool, view } from "../support/script";
import { until } from "../support/until";

const prompts = (requests) => requests.filter(({ lastText }) => /Goal(: work| still open)/.test(lastText));
const copilotsOwnTotal = (sandbox, { sessionId }) => {
  const lines = sandbox.read(`${sandbox.copilotHome}/session-state/${sessionId}/events.jsonl`).split("\n");
  return JSON.parse(lines.findLast((line) => line.includes('"type":"session.shutdown"'))).data.totalNanoAiu / 1e9;
};
const cycle = (...steps) => {
  let turn = 0;
  return () => {
    const round = Math.floor(turn / steps.length);
    const step = steps[turn++ % steps.length];
    return typeof step === "function" ? step(round) : step;
  };
};

test("an agent that says three times that it lacks a device is stopped with its reason, and gets no fourth prompt", async () => {
  const { exitCode, goal, requests } = await runAnswerGoal(() => say("I have no iPhone to test this on."));
  expect({ exitCode, status: goal.status, calls: requests.length }).toEqual({
    exitCode: 5,
    status: "paused",
    calls: 3,
  });
  expect(goal.reason).toContain("I have no iPhone to test this on.");
  expect(requests.map(({ lastText }) => lastText.includes("different approach"))).toEqual([false, false, true]);
});

test("reworded status, one ls and a checkpoint a turn is a stall, also under autopilot", async () => {
  const checkpoint = (n) => goalTool("checkpoint", { historyNote: `Thought number ${n}` });
  const { outcome, goal, requests } = await runAnswerGoal(
    cycle(bash("ls"), checkpoint, (n) => say(`Still going, take ${n}.`)),
    { copilotArgs: [...ALLOW_ALL, "--autopilot"] },
  );
  expect({ outcome, passes: goal.passes, calls: requests.length }).toEqual({ outcome: "stalled", passes: 3, calls: 9 });
  expect(requests[6].lastText).toContain("Thought number 1");
});

test.each([
  ["commits each edit", true, (n) => bash(`echo ${n} > log.txt && git add -A && git commit -qm ${n}`)],
  ["works in a folder that is no git repo", false, scribble],
])("an agent that %s makes progress, until the pass limit", async (_name, git, step) => {
  const { exitCode, goal } = await runAnswerGoal(cycle(step, say("More later.")), { git, args: ["--max-passes", "4"] });
  expect({ exitCode, passes: goal.passes }).toEqual({ exitCode: 4, passes: 4 });
  expect(goal.reason).toContain("--max-passes");
});

test("going back and forth between two states of the files is a stall", async () => {
  const { outcome, goal } = await runAnswerGoal(cycle((n) => scribble(n % 2), say("Trying.")));
  expect({ outcome, passes: goal.passes }).toEqual({ outcome: "stalled", passes: 5 });
});

test("an agent that only ever claims is stalled inside its one turn", async () => {
  const { outcome, requests } = await runAnswerGoal(() => finish());
  expect({ outcome, calls: requests.length }).toEqual({ outcome: "stalled", calls: 3 });
});

test("a credit cap of any size ends the turn within one model call, and resuming names the limit to raise", async () => {
  const { exitCode, goal, requests, sandbox } = await runAnswerGoal(
    ({ number }) => ({ ...scribble(number), credits: 0.1 }),
    {
      args: ["--max-credits", "0.3"],
    },
  );
  expect({ exitCode, credits: goal.credits, calls: requests.length }).toEqual({ exitCode: 4, credits: 0.3, calls: 3 });

  const again = await sandbox.goalctl(["run", "--", ...ALLOW_ALL]);
  expect({ exitCode: again.exitCode, calls: requests.length }).toEqual({ exitCode: 4, calls: 3 });
  expect(again.stdout).toContain("raise --max-credits");
  const raised = await sandbox.goalctl(["run", "--json", "--max-credits", "0.5", "--", ...ALLOW_ALL]);
  expect(JSON.parse(raised.stdout).goal).toMatchObject({ id: goal.id, credits: 0.5 });
  expect(copilotsOwnTotal(sandbox, goal)).toBe(0.5);
});

test("the time limit interrupts a model call that never returns", async () => {
  const { outcome, goal } = await runAnswerGoal(never, { args: ["--max-time", "3s"] });
  expect(outcome).toBe("exhausted");
  expect(goal.reason).toContain("--max-time");
});

test("a pass timeout ends the pass, and the next prompt says so", async () => {
  const sandbox = createSandbox(ANSWER_PROJECT);
  const { requests } = await sandbox.startModel(inOrder([never, fixAnswer, finish(), say("Done.")]));
  // The check holds the loop between passes, so that the timeout is in force for the first alone.
  const check = "[ ! -e ../hold ] || touch ../held; while [ -e ../hold ]; do sleep 0.05; done; sh check.sh";
  const { result } = startRun(sandbox, ["Make the answer 42", "--check", check]);
  await until(() => requests.length === 1);
  sandbox.write("../hold", "");
  sandbox.write("scratch.txt", "");
  await sandbox.goalctl(["set", "pass-timeout", "1s"]);
  await until(() => sandbox.exists("../held"));
  await sandbox.goalctl(["set", "pass-timeout", "10m"]);
  rmSync(sandbox.path("../hold"));
  expect(await result).toMatchObject({ outcome: "achieved", goal: { passes: 2 } });
  expect(requests[1].lastText).toContain("ran over the pass timeout of 1s");
});

test("drift draws one reminder at 3 calls and one at 5, on tool results, and a checkpoint starts the count again", async () => {
  const calls = (from, count) => Array.from({ length: count }, (_, n) => bash(`echo ${from + n}`));
  const steps = [...calls(0, 6), goalTool("checkpoint", { historyNote: "Echoed" }), ...calls(6, 2), fixAnswer];
  const { outcome, requests } = await runAnswerGoal(inOrder([...steps, finish(), say("Done.")]));
  const reminded = requests.flatMap(
    ({ lastText }, after) =>
      /Goal: (\d) tool calls/
        .exec(lastText)
        ?.slice(1)
        .map((n) => [after, n]) ?? [],
  );
  expect(reminded).toEqual([
    [3, "3"],
    [5, "5"],
    [10, "3"],
  ]);
  expect({ outcome, calls: requests.length }).toEqual({ outcome: "achieved", calls: steps.length + 2 });
});

test("the same call with the same result draws a warning at 5 and ends the pass at 10", async () => {
  const { outcome, requests } = await runAnswerGoal(() => bash("false"), { args: ["--max-passes", "2"] });
  expect(requests.findIndex(({ lastText }) => lastText.includes("same result 5 times"))).toBe(5);
  expect(requests[10].lastText).toContain("one call gave the same result 10 times");
  expect({ outcome, calls: requests.length }).toEqual({ outcome: "exhausted", calls: 20 });
});

test("a repeated call is no loop while the files change", async () => {
  const steps = Array.from({ length: 12 }, () => bash("echo x >> scratch.txt"));
  const { goal, requests } = await runAnswerGoal(inOrder([...steps, fixAnswer, finish(), say("Done.")]));
  expect(requests.some(({ lastText }) => lastText.includes("same result"))).toBe(false);
  expect(goal).toMatchObject({ status: "complete", passes: 1 });
});

test("when every tool call fails, ours too, the engine stops the agent by itself", async () => {
  const { outcome } = await runAnswerGoal(
    cycle(
      (n) => view(`missing-${n}.txt`),
      (n) => tool(`no_such_tool_${n}`),
      goalTool("block"),
    ),
    {
      files: HOOKS_OFF,
    },
  );
  expect(outcome).toBe("stalled");
});

test("a wall blocks the goal at --max-walls, outranking a stall; a file that mentions one does not", async () => {
  const deploy = bash("echo 'ERROR: Please run az login' >&2; exit 1");
  const walled = await runAnswerGoal(cycle(deploy, say("Hmm.")), { args: ["--max-walls", "4", "--interval", "0"] });
  expect(walled).toMatchObject({ exitCode: 3, goal: { status: "blocked", passes: 4 } });
  expect(walled.goal.reason).toContain("az login");

  const files = { "notes.txt": "403 Forbidden: usage limit reached, permission denied\n" };
  const reader = await runAnswerGoal(cycle(bash("cat notes.txt; exit 1"), say("Hmm.")), { files });
  expect(reader.outcome).toBe("stalled");
});

test("a denied permission is a wall, after a warning that Copilot may not edit", async () => {
  const { outcome, goal, stderr, sandbox } = await runAnswerGoal(cycle(fixAnswer, say("I was denied.")), {
    copilotArgs: [],
    args: ["--interval", "0"],
  });
  expect(stderr).toContain("no permission to edit");
  expect({ outcome, answer: sandbox.read("answer.txt") }).toEqual({ outcome: "blocked", answer: "41\n" });
  expect(goal.reason).toContain("permission was denied");
});

test("a block with no failure behind it is questioned once, and the agent gets no more work after it", async () => {
  const block = goalTool("block", { blockers: ["The staging password is missing"] });
  // The turn never ends by itself, so the run ends only if the brake lands.
  const { exitCode, goal, requests } = await runAnswerGoal(inOrder([block, block, scribble(1)], never), {
    files: { "answer.txt": "42\n" },
  });
  expect(requests[1].lastText).toContain("Not blocked yet");
  expect({ exitCode, blockers: goal.blockers }).toEqual({ exitCode: 3, blockers: ["The staging password is missing"] });
  expect(prompts(requests)).toHaveLength(1);
});

test("a stop with a background build running waits for it", async () => {
  const build = bash("while [ ! -e ../go ]; do sleep 0.1; done; echo 42 > answer.txt", { mode: "async" });
  const sandbox = createSandbox(ANSWER_PROJECT);
  const { requests } = await sandbox.startModel(inOrder([build, say("Building."), finish(), say("Done.")]));
  const { result, said } = startRun(sandbox, GOAL);
  await until(() => said.text.includes("Waiting for the agent's background work"));
  sandbox.write("../go", "");
  const { outcome, goal } = await result;
  expect(prompts(requests)).toHaveLength(1);
  expect({ outcome, passes: goal.passes }).toEqual({ outcome: "achieved", passes: 1 });
});

test("a subagent's stop is not judged, its goal calls are refused, and its credits count", async () => {
  const main = inOrder([task("SUB: finish the goal"), fixAnswer, finish(), say("Done.")]);
  const sub = inOrder([
    goalTool("block", { blockers: ["Giving up here"] }),
    goalTool("status"),
    bash("goalctl status"),
    say("Back."),
  ]);
  const isSub = ({ lastPrompt }) => lastPrompt.includes("SUB:");
  const { outcome, goal, requests, sandbox } = await runAnswerGoal(async (request) => ({
    ...(await (isSub(request) ? sub : main)(request)),
    credits: 1,
  }));
  const [, blocked, status, command] = requests.filter(isSub).map(({ lastText }) => lastText);
  expect(blocked).toContain("Only the main agent");
  expect(status).toContain("Only the main agent");
  expect(command).not.toContain("Make the answer 42");
  expect({ outcome, passes: goal.passes, credits: goal.credits }).toEqual({
    outcome: "achieved",
    passes: 1,
    credits: 8,
  });
  expect(copilotsOwnTotal(sandbox, goal)).toBe(8);
});
