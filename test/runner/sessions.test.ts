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
import { inOrder, say } from "../support/script";
import { skipIfQuick } from "../support/tier";

test("--continue and --resume NAME put a headless goal in that earlier session", async () => {
  const sandbox = createSandbox(ANSWER_PROJECT);
  const work = () => [fixAnswer, finish(), say("Done.")];
  const { requests } = await sandbox.startModel(inOrder([say("Noted."), say("Noted."), ...work(), ...work()]));
  await sandbox.runCopilot(["--name", "The First", "-p", "Remember the walrus"]);
  await sandbox.runCopilot(["-p", "Remember the otter"]);

  for (const [flag, remembered, forgotten] of [
    ["--continue", "otter", "walrus"],
    ["--resume=the first", "walrus", "otter"],
  ]) {
    sandbox.write("answer.txt", "41\n");
    const { outcome, stderr } = await startRun(sandbox, GOAL, [...ALLOW_ALL, flag]).result;
    expect(outcome, stderr).toBe("achieved");
    expect(JSON.stringify(requests.at(-1))).toContain(remembered);
    expect(JSON.stringify(requests.at(-1))).not.toContain(forgotten);
  }
});

test.each([
  ["--continue", "Copilot has no session in"],
  ["--resume=lost", 'no session "lost"'],
  ["--resume", "no session to pick"],
  ["--worktree=a..b", "not a valid git branch name"],
])("%s that cannot be honoured is wrong usage, and opens no goal", async (flag, message) => {
  // Copilot itself makes a worktree.
  if (flag.startsWith("--worktree")) skipIfQuick();
  const sandbox = createSandbox(ANSWER_PROJECT);
  const { exitCode, error } = await startRun(sandbox, GOAL, [flag]).result;
  expect({ exitCode, error }).toEqual({ exitCode: 2, error: expect.stringContaining(message) });
  expect(sandbox.exists("../state/goals")).toBe(false);
});

test("a session that --name names is carried on in later passes", async () => {
  const script = inOrder([scribble(1), say("Enough."), fixAnswer, finish(), say("Done.")]);
  const { outcome, goal, stderr } = await runAnswerGoal(script, {
    copilotArgs: [...ALLOW_ALL, "--name", "Answer"],
    files: HOOKS_OFF,
  });
  expect(outcome, stderr).toBe("achieved");
  expect(goal.passes).toBe(2);
});
