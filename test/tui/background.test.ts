import { expect, test } from "vitest";
import { listGoals } from "../../src/store/lookup";
import { finish, fixAnswer } from "../support/goals";
import { inOrder, never, say } from "../support/script";
import { until } from "../support/until";
import { byWorker, copiesLeft, workerOf } from "../support/workers";
import { startApp } from "./app";

test("/goal-swarm leaves the person's Copilot to them, /goal stop ends it, and /goal run finishes its work", async () => {
  let workers = byWorker(inOrder([fixAnswer], never));
  const own = inOrder([finish(), say("Hello there."), never]);
  const { app, sandbox, requests } = await startApp((request) => (workerOf(request) > 0 ? workers : own)(request));
  const parent = () => listGoals(sandbox.goalHome).goals.find((goal) => goal.parent === null);
  await app.ready();
  app.type("/goal-swarm ");
  await app.until("/goal swarm");
  app.type('Make the answer 42 --check "sh check.sh" --workers 2');
  app.press("enter");
  await until(() => requests.length === 3);
  await app.untilPane("2 of 2 working");

  await app.submit("say hello");
  await app.until("Hello there.");
  expect(requests[4].lastText).toContain("Background workers have this goal");
  await app.ready();
  await app.submit("now think for long");
  await until(() => requests.length === 6);
  app.press("ctrl+c");
  await app.until(/cancelled|aborted/i);
  expect(parent()?.status).toBe("active");

  await app.command("stop");
  await app.untilPane("0 of 2 working");
  await until(() => copiesLeft(sandbox).length === 0);
  expect([parent()?.status, sandbox.read("answer.txt")]).toEqual(["paused", "41\n"]);

  workers = byWorker(inOrder([finish(), say("Done.")]));
  await app.command("run");
  await until(
    () => parent()?.status === "complete",
    () => app.text(),
  );
  await app.untilPane("worker-1 won");
  expect([parent()?.completion?.basis, sandbox.read("answer.txt")]).toEqual(["proved", "42\n"]);
  const ownPrompts = requests.filter((request) => workerOf(request) === 0).map(({ lastPrompt }) => lastPrompt);
  expect(ownPrompts.map((prompt) => /say hello|now think/.test(prompt))).toEqual([true, true, true]);
});

test("workers get no permission that the person did not give, and /goal here and /goal run move an open goal", async () => {
  const workers = byWorker(inOrder([fixAnswer], never));
  const { app, requests } = await startApp((request) => (workerOf(request) > 0 ? workers(request) : never()), []);
  await app.ready();
  await app.command('run Make the answer 42 --check "sh check.sh"');
  await app.untilPane("Workers may not edit");
  await until(() => requests.length === 2);
  expect(requests[1].lastText).toMatch(/permission denied/i);

  await app.command("here");
  await until(() => requests.length === 3);
  expect([workerOf(requests[2]), requests[2].lastPrompt]).toEqual([0, expect.stringContaining("Make the answer 42")]);

  await app.command("run");
  await until(() => requests.length === 4);
  expect(workerOf(requests[3])).toBe(1);
  await app.until(/cancelled|aborted/i);
});
