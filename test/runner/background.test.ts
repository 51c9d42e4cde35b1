import { chmodSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ALLOW_ALL, ANSWER_PROJECT, finish, fixAnswer, GOAL, startRun } from "../support/goals";
import { startReceiver } from "../support/receiver";
import { createSandbox } from "../support/sandbox";
import { bash, inOrder, never, say } from "../support/script";
import { until } from "../support/until";

const json = ({ exitCode, stdout }) => ({ exitCode, ...JSON.parse(stdout) });
const HELD = bash("touch ../held; until [ -e ../go ]; do sleep 0.1; done");

test("a background run keeps the machine awake, survives a kill, posts its end, and is waited for", async () => {
  const sandbox = createSandbox(ANSWER_PROJECT);
  const { url, posts } = await startReceiver();
  await sandbox.startModel(inOrder([{ ...HELD, credits: 2 }, fixAnswer, finish(), say("Done.")]));
  const awake = sandbox.path("../awake");
  for (const name of ["systemd-inhibit", "caffeinate"]) {
    sandbox.write(`../bin/${name}`, `#!/bin/sh\ntouch '${awake}'; cat; rm '${awake}'\n`);
    chmodSync(sandbox.path(`../bin/${name}`), 0o755);
  }
  const env = { PATH: `${sandbox.path("../bin")}:${sandbox.env.PATH}` };
  const start = async (...args) =>
    json(await sandbox.goalctl(["run", "--background", "--json", ...args, "--", ...ALLOW_ALL], { env }));
  const wait = async () => json(await sandbox.goalctl(["wait", "--json"]));

  const first = await start(...GOAL, "--notify-url", `${url}/secret`);
  expect(first).toMatchObject({ exitCode: 0, ok: true, goal: { status: "active", passes: 1 } });
  await until(() => sandbox.exists("../held") && sandbox.exists("../awake"));
  process.kill(first.pid, "SIGKILL");
  expect(await wait()).toMatchObject({ exitCode: 1, outcome: "error", goal: { cause: "process-died", credits: 2 } });
  await until(() => !sandbox.exists("../awake"));

  sandbox.write("../go", "");
  const second = await start();
  expect(await wait()).toMatchObject({ exitCode: 0, ok: true, outcome: "achieved", goal: { basis: "proved" } });
  expect(readFileSync(second.log, "utf8")).toContain("Pass ");
  expect(await sandbox.goalctl(["wait"])).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("Proved") });
  expect(JSON.parse(posts.at(-1).body)).toMatchObject({ objective: GOAL[0], outcome: "achieved", credits: 2 });
  expect(posts.map((post) => JSON.parse(post.body).outcome)).toEqual(["error", "achieved"]);
  await until(() => !sandbox.exists("../awake"));
});

test("a background run that cannot be set up returns that error, and so does the wait", async () => {
  const sandbox = createSandbox(ANSWER_PROJECT);
  const { requests } = await sandbox.startModel(() => say("Hello"));
  const failure = { exitCode: 2, stderr: expect.stringContaining("cannot start") };
  expect(await sandbox.goalctl(["run", "Fix it", "--check", "no-such-program", "--background"])).toMatchObject(failure);
  expect(await sandbox.goalctl(["wait"])).toMatchObject(failure);
  expect(requests).toEqual([]);
});

test("an edit that the agent made just before goal-shell was killed counts when the goal goes on", async () => {
  const sandbox = createSandbox(ANSWER_PROJECT);
  const edit = bash("echo 42 > answer.txt; touch ../held; until [ -e ../go ]; do sleep 0.1; done");
  let respond = inOrder([edit], never);
  await sandbox.startModel((request) => respond(request));
  const killed = startRun(sandbox, GOAL);
  await until(() => sandbox.exists("../held"));
  killed.child.kill("SIGKILL");
  await killed.result;
  sandbox.write("../go", "");
  await sandbox.goalctl(["wait"]);

  const resumed = inOrder([finish(), say("Done.")]);
  respond = (request) => (request.lastText.includes("exit code") ? never() : resumed(request));
  const { goal, stderr } = await startRun(sandbox, []).result;
  expect(goal.basis, stderr).toBe("proved");
  expect(stderr).not.toContain("sent back");
});
