import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { transcriptPath } from "../../src/agent/copilot/transcript";
import { ALLOW_ALL, ANSWER_PROJECT, finish, GOAL, startRun } from "../support/goals";
import { createSandbox } from "../support/sandbox";
import { bash, failWith, inOrder, say } from "../support/script";
import { until } from "../support/until";

test("-w, --trust-folder and --fleet hold over several runs, through a detached command and a limit's reset", async () => {
  const hooks = { userPromptSubmitted: [{ type: "command", bash: "echo prompt >> ../../hooked" }] };
  const sandbox = createSandbox({ ...ANSWER_PROJECT, ".github/hooks/own.json": JSON.stringify({ version: 1, hooks }) });
  writeFileSync(join(sandbox.copilotHome, "config.json"), "{}");
  const build = `until [ -e ${sandbox.root}/go ]; do sleep 0.1; done; echo 42 > answer.txt`;
  const limit = failWith(429, "Please wait for your limit to reset in 6 seconds.");
  const { requests } = await sandbox.startModel(
    inOrder([bash(build, { mode: "async", detach: true }), say("It builds."), limit, finish(), say("Done.")]),
  );
  const run = startRun(sandbox, GOAL, [...ALLOW_ALL, "-w", "side", "--trust-folder", "--fleet"]);
  sandbox.onCleanUp(() => sandbox.write("../go", ""));
  await until(
    () => run.said.text.includes("Waiting for the agent's background work"),
    () => run.said.text,
  );
  const worktree = join(sandbox.root, "project.worktrees/side");
  const { goal: waiting } = JSON.parse((await sandbox.goalctl(["status", "--json"], { cwd: worktree })).stdout);
  await until(() => sandbox.read(transcriptPath(sandbox.env, waiting.sessionId)).includes('"session.shutdown"'));
  expect(requests).toHaveLength(2);

  // A crash leaves half a record, which Copilot removes when it next resumes the session.
  appendFileSync(transcriptPath(sandbox.env, waiting.sessionId), '{"type":"assistant.message","data":{"cont');
  sandbox.write("../go", "");
  const { outcome, goal, stderr } = await run.result;
  expect(outcome, stderr).toBe("achieved");
  expect(goal).toMatchObject({ cwd: worktree, basis: "proved", passes: 2 });
  expect(sandbox.read("answer.txt")).toBe("41\n");
  expect(stderr).toMatch(/check: sh check.sh: pass[\s\S]*Waiting for Copilot's usage limit to reset \(6s\)/);
  expect(requests[3].at - requests[2].at).toBeGreaterThan(6000);
  expect(requests[2].lastPrompt).toContain("fleet mode");
  expect(requests[2].lastPrompt).not.toContain("crash");
  expect(sandbox.read("../hooked")).toBe("prompt\n".repeat(3));
});

test("--cloud is refused under a goal, which says why", async () => {
  const sandbox = createSandbox(ANSWER_PROJECT);
  const { exitCode, error } = await startRun(sandbox, GOAL, ["--cloud"]).result;
  expect({ exitCode, error }).toEqual({ exitCode: 2, error: expect.stringContaining("on another machine") });
});
