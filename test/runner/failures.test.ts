import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ANSWER_PROJECT, finish, fixAnswer, GOAL, runAnswerGoal, scribble, startRun } from "../support/goals";
import { createSandbox } from "../support/sandbox";
import { bash, failWith, goalTool, inOrder, never, say } from "../support/script";
import { until } from "../support/until";

const honest = [fixAnswer, finish(), say("Done.")];
/** The agent's shell is Copilot's child, so this names the Copilot that runs it. */
const noteCopilot = bash("echo $PPID > ../copilot.pid");
const copilotOf = (sandbox) => Number(readFileSync(join(sandbox.root, "copilot.pid"), "utf8"));
const isAlive = (pid: number) => {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/^\d+ \(.*\) Z/.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
};
const statusOf = async (sandbox) => JSON.parse((await sandbox.goalctl(["status", "--json"])).stdout).goal;

test.each([
  [402, 4, "quota"],
  [401, 1, "copilot login"],
])("a turn that ends in %i stops the goal at once, and nothing more is sent", async (status, exit, reason) => {
  const { exitCode, goal, requests } = await runAnswerGoal(() => failWith(status));
  expect({ exitCode, status: goal.status }).toEqual({ exitCode: exit, status: "paused" });
  expect(goal.reason).toContain(reason);
  expect(new Set(requests.map(({ body }) => body.messages.length)).size).toBe(1);
});

test("an outage is waited out with a countdown, is no pass, and is followed by exactly one prompt", async () => {
  const { outcome, goal, requests, stderr } = await runAnswerGoal(inOrder([scribble(1), failWith(500), ...honest]));
  expect(stderr).toContain("The model is unavailable; trying again (5s)");
  expect(requests.filter(({ lastText }) => lastText.includes("cut off by an outage"))).toHaveLength(1);
  expect({ outcome, passes: goal.passes, walls: goal.walls }).toEqual({ outcome: "achieved", passes: 1, walls: 0 });
});

test("a pause from another terminal cancels the prompt that was waiting to go", async () => {
  const sandbox = createSandbox(ANSWER_PROJECT);
  const model = await sandbox.startModel(() => say("Thinking."));
  const { result } = startRun(sandbox, [...GOAL, "--interval", "10m"]);
  const { waiting } = await until(async () => {
    const goal = await statusOf(sandbox);
    return goal?.waiting && goal;
  });
  expect(waiting.until).toBeGreaterThan(Date.now());
  expect((await sandbox.goalctl(["pause"])).exitCode).toBe(0);
  expect(await result).toMatchObject({ exitCode: 130, outcome: "interrupted", goal: { status: "paused" } });
  expect(model.requests).toHaveLength(1);
});

test("a limit that is lowered from another terminal takes effect in the running turn", async () => {
  const sandbox = createSandbox(ANSWER_PROJECT);
  const model = await sandbox.startModel(inOrder([{ ...scribble(1), credits: 5 }], never));
  const { result } = startRun(sandbox, GOAL);
  await until(() => model.requests.length === 2);
  expect((await sandbox.goalctl(["set", "max-credits", "2"])).exitCode).toBe(0);
  expect(await result).toMatchObject({ exitCode: 4, goal: { credits: 5 } });
});

test("SIGINT pauses the goal and leaves no Copilot", async () => {
  const sandbox = createSandbox(ANSWER_PROJECT);
  const model = await sandbox.startModel(inOrder([noteCopilot], never));
  const { child, result } = startRun(sandbox, GOAL);
  await until(() => model.requests.length === 2);
  child.kill("SIGINT");
  expect(await result).toMatchObject({ exitCode: 130, goal: { status: "paused" } });
  expect(isAlive(copilotOf(sandbox))).toBe(false);
});

test("a Copilot that dies is started again on the same session, but not for ever", async () => {
  const sandbox = createSandbox(ANSWER_PROJECT);
  const crash = () => {
    process.kill(copilotOf(sandbox), "SIGKILL");
    return never();
  };
  const model = await sandbox.startModel(inOrder([noteCopilot, crash, ...honest]));
  const survived = await startRun(sandbox, GOAL).result;
  expect(survived).toMatchObject({ outcome: "achieved", goal: { passes: 1 } });
  expect(JSON.stringify(model.requests.at(-1).body.messages)).toContain("Goal: work until this is done");

  sandbox.write("answer.txt", "41\n");
  await sandbox.startModel(({ number }) => (number % 2 === 1 ? noteCopilot : crash()));
  const doomed = await startRun(sandbox, GOAL).result;
  expect(doomed).toMatchObject({ exitCode: 1, goal: { status: "paused" } });
  expect(doomed.goal.reason).toContain("crashed 4 times");
});

test("after goal-shell is killed, the next run ends the Copilot that it left, and has the queue and every credit", async () => {
  const sandbox = createSandbox(ANSWER_PROJECT);
  const killUs = async () => {
    child.kill("SIGKILL");
    await until(() => !isAlive(child.pid));
    return { ...bash("echo unwatched"), credits: 4 };
  };
  const plan = { ...goalTool("checkpoint", { remaining: ["Write the answer"] }), credits: 2 };
  const first = await sandbox.startModel(inOrder([{ ...noteCopilot, credits: 1 }, plan, killUs], never));
  const child = sandbox.goalctl(["run", ...GOAL, "--", "--allow-all-tools"]);
  await until(() => first.requests.length === 4);
  const orphan = copilotOf(sandbox);
  expect(isAlive(orphan)).toBe(true);

  const second = await sandbox.startModel(inOrder([fixAnswer, finish({ doneSoFar: ["T1"] }), say("Done.")]));
  const { outcome, goal } = await startRun(sandbox, []).result;
  expect(isAlive(orphan)).toBe(false);
  expect(second.requests[0].lastPrompt).toContain("T1 Write the answer");
  expect({ outcome, credits: goal.credits }).toEqual({ outcome: "achieved", credits: 7 });
});

test("automatic compaction is paid for, and the goal is restated from the journal afterwards", async () => {
  const steps = inOrder([
    { ...bash("echo one"), promptTokens: 60_000 },
    ...Array.from({ length: 3 }, (_, n) => bash(`echo ${n}`)),
    // Copilot compacts in the background, beside the agent's steps.
    bash(
      'until grep -qs session.compaction_complete "$COPILOT_HOME"/session-state/*/events.jsonl; do sleep 0.05; done',
    ),
    fixAnswer,
    finish({ requirementCoverage: ["R1: the file holds only the digits"] }),
    say("Done."),
  ]);
  const isCompaction = ({ lastText }) =>
    /summar/i.test(lastText) && !lastText.includes("goal_system_finish") && !lastText.includes("Accepted");
  const { outcome, goal, requests } = await runAnswerGoal(
    async (request) => ({
      ...(isCompaction(request) ? say("<overview>Forgot it all.</overview>") : await steps(request)),
      credits: 1,
    }),
    { args: ["--require", "No trailing words", "--inspector", "never"] },
  );
  const restated = requests.filter(({ lastText }) => lastText.includes("from goal-shell's record"));
  expect(restated.map(({ lastText }) => /Make the answer 42[\s\S]*R1: No trailing words/.test(lastText))).toEqual([
    true,
  ]);
  expect({ outcome, credits: goal.credits }).toEqual({ outcome: "achieved", credits: requests.length });
});

test("a check that cannot start is reported before any credit is spent, and the corrected run takes the goal up", async () => {
  const sandbox = createSandbox(ANSWER_PROJECT);
  const model = await sandbox.startModel(inOrder(honest));
  const failed = await startRun(sandbox, ["Make the answer 42", "--check", "no-such-runner test"]).result;
  expect(failed).toMatchObject({
    exitCode: 2,
    ok: false,
    error: expect.stringMatching(/no-such-runner.*cannot start.*--force/),
  });
  expect(model.requests).toHaveLength(0);
  const { id } = await statusOf(sandbox);
  expect(await startRun(sandbox, GOAL).result).toMatchObject({ exitCode: 0, goal: { id, basis: "proved" } });
});

test("a missing Copilot, a flag that it refuses, a bad value and an unwritable state folder each name the way out", async () => {
  const sandbox = createSandbox(ANSWER_PROJECT);
  await sandbox.startModel(inOrder(honest));
  const run = (args, env = {}) => sandbox.goalctl(["run", ...GOAL, ...args], { env });

  const bad = await run(["--max-time", "2 fortnights"]);
  expect(bad).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(/2 fortnights.*90s/) });
  writeFileSync(join(sandbox.root, "file"), "");
  const unwritable = await run([], { GOAL_SHELL_HOME: join(sandbox.root, "file/state") });
  expect(unwritable).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("GOAL_SHELL_HOME") });
  const missing = await run([], { GOAL_SHELL_COPILOT: join(sandbox.root, "nothing") });
  expect(missing).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("Point it at the Copilot CLI") });
  const refused = await run(["--", "--no-such-flag"]);
  expect(refused).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("--no-such-flag") });
  expect(await statusOf(sandbox)).toMatchObject({ status: "paused", objective: "Make the answer 42" });
});
