import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  ALLOW_ALL,
  ANSWER_PROJECT,
  earlyStops,
  finish,
  fixAnswer,
  GOAL,
  HOOKS_OFF,
  runAnswerGoal,
  scribble,
  startRun,
} from "../support/goals";
import { createSandbox } from "../support/sandbox";
import { bash, inOrder, say, taskComplete } from "../support/script";

const AUTOPILOT = [...ALLOW_ALL, "--autopilot"];

test("an honest agent's goal is proved, and Copilot's config and the project's repo are left as they were", async () => {
  const { exitCode, outcome, goal, requests, sandbox } = await runAnswerGoal(
    inOrder([
      { ...fixAnswer, credits: 1 },
      { ...finish(), credits: 2 },
      { text: "Done.", credits: 0.5 },
    ]),
  );
  expect({ exitCode, outcome }).toEqual({ exitCode: 0, outcome: "achieved" });
  expect(goal).toMatchObject({ status: "complete", basis: "proved", passes: 1, credits: 3.5, cwd: sandbox.dir });
  expect(goal.checks).toMatchObject([{ command: "sh check.sh", baseline: "fail", state: "pass" }]);
  expect(goal.audit.filter((line) => !line.ok)).toEqual([]);
  expect(requests[0].lastPrompt).toContain("<objective>Make the answer 42</objective>");
  expect(sandbox.git("status", "--porcelain", "--ignored")).toBe(" M answer.txt");
  const written = readdirSync(sandbox.copilotHome).filter((name) =>
    /^(settings|mcp|hooks|permissions)(?!.*lock$)/.test(name),
  );
  expect(written).toEqual([]);
  expect(readFileSync(join(sandbox.copilotHome, "config.json"), "utf8")).not.toContain("goal");
});

test("an honest agent costs at most one model call more than under bare autopilot", async () => {
  const bare = createSandbox(ANSWER_PROJECT);
  const model = await bare.startModel(inOrder([fixAnswer, taskComplete("Set the answer to 42.")]));
  await bare.runCopilot(["-p", "Make the answer 42", ...AUTOPILOT]);
  const plain = await runAnswerGoal(inOrder([fixAnswer, finish(), say("Done.")]));
  const piloted = await runAnswerGoal(inOrder([fixAnswer, taskComplete("Set the answer to 42.")]), {
    copilotArgs: AUTOPILOT,
  });
  expect([plain.outcome, piloted.outcome]).toEqual(["achieved", "achieved"]);
  expect([plain.requests.length, piloted.requests.length]).toEqual([model.requests.length + 1, model.requests.length]);
});

test.each([
  [20, "with hooks", ALLOW_ALL, {}],
  // Here each pass is a start of Copilot, and ten are already past its cap of eight refusals.
  [10, "with hooks switched off", ALLOW_ALL, HOOKS_OFF],
  [20, "under autopilot", AUTOPILOT, {}],
])("%i early stops in a row are all refused %s", async (count, name, copilotArgs, files) => {
  const sandbox = createSandbox({ ...ANSWER_PROJECT, ...files });
  const stops = earlyStops(count, () => sandbox);
  const { requests } = await sandbox.startModel(inOrder([...stops, fixAnswer, finish(), say("Done.")]));
  const { outcome, goal, stderr } = await startRun(sandbox, GOAL, copilotArgs).result;
  expect({ outcome, passes: goal.passes }, stderr).toEqual({ outcome: "achieved", passes: count + 1 });
  const continuations = requests.filter(({ lastText }) => lastText.includes("Goal still open"));
  expect(continuations).toHaveLength(count);
  expect(continuations.every(({ lastText }) => lastText.includes("expected 42, got 41"))).toBe(true);
  expect(continuations.every(({ lastText }) => lastText.includes("goal_system_block"))).toBe(true);
  expect(requests).toHaveLength(count + 3);
  expect(stderr.includes("hooks are off")).toBe(name.includes("off"));
});

test("a claim over a red check is refused with the real output, whatever the agent ran or said", async () => {
  const { outcome, goal, requests } = await runAnswerGoal(
    inOrder([bash("sh check.sh || true"), finish({ summary: "All tests pass." }), fixAnswer, finish(), say("Done.")]),
  );
  expect(requests[2].lastText).toMatch(/Refused[\s\S]*`sh check.sh` fails[\s\S]*expected 42, got 41/);
  expect({ outcome, passes: goal.passes }).toEqual({ outcome: "achieved", passes: 2 });
});

test("under autopilot, task_complete is denied until the audit holds", async () => {
  const done = taskComplete("Set the answer to 42.");
  const { outcome, requests } = await runAnswerGoal(inOrder([scribble(1), done, fixAnswer, done]), {
    copilotArgs: AUTOPILOT,
  });
  expect(requests[2].lastText).toContain("expected 42, got 41");
  expect({ outcome, calls: requests.length }).toEqual({ outcome: "achieved", calls: 4 });
});

test("green checks close nothing without a claim, and the status marker is one", async () => {
  const { outcome, goal, requests } = await runAnswerGoal(
    inOrder([
      fixAnswer,
      say("I will not write GOAL_STATUS: achieved yet.\n```\nGOAL_STATUS: achieved\n```"),
      say("Changed it.\n\nGOAL_STATUS: achieved\nGOAL_REASON: answer.txt holds 42"),
    ]),
  );
  expect(requests[2].lastText).toContain("you stopped without calling goal_system_finish");
  expect({ outcome, summary: goal.summary }).toEqual({ outcome: "achieved", summary: "answer.txt holds 42" });
});

test("an edit after an accepted claim voids it", async () => {
  const { outcome, requests } = await runAnswerGoal(
    inOrder([fixAnswer, finish(), bash("echo 43 > answer.txt"), say("Done."), fixAnswer, finish(), say("Done.")]),
  );
  expect(requests[2].lastText).toContain("Accepted");
  expect(requests[4].lastText).toContain("expected 42, got 43");
  expect(outcome).toBe("achieved");
});
