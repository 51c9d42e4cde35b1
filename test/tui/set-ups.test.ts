import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ALLOW_ALL, ANSWER_CHECK, ANSWER_PROJECT, finish, fixAnswer } from "../support/goals";
import { createSandbox } from "../support/sandbox";
import { bash, inOrder, say } from "../support/script";
import { App, startApp } from "./app";

test("a goal of 22 KB runs in the worktree of -w, under a custom status line, and waits for a detached command", async () => {
  const sandbox = createSandbox(ANSWER_PROJECT);
  const statusLine = { command: "printf 'main ● 3 files\\nWorking dir: app\\n'" };
  writeFileSync(join(sandbox.copilotHome, "settings.json"), JSON.stringify({ statusLine }));
  const build = bash(`until [ -e ${sandbox.root}/go ]; do sleep 0.1; done`, { mode: "async", detach: true });
  const { requests } = await sandbox.startModel(inOrder([build, say("It builds."), fixAnswer, finish(), say("Done.")]));
  const objective = `Make the answer 42.\n${"Keep to the rules.\n".repeat(1200)}`;
  const app = new App(sandbox, ["-w", "side", "--goal", objective, ...ANSWER_CHECK, "--inspector=never", ...ALLOW_ALL]);
  sandbox.onCleanUp(() => sandbox.write("../go", ""));

  await app.untilPane("Waiting for the agent's background work");
  await app.until("Working dir: app");
  expect(requests).toHaveLength(2);
  sandbox.write("../go", "");
  await app.untilStatus("complete");

  const worktree = join(sandbox.root, "project.worktrees/side");
  expect(app.goal).toMatchObject({ cwd: worktree, progress: { passes: 1 } });
  expect([sandbox.read("answer.txt"), sandbox.read(join(worktree, "answer.txt"))]).toEqual(["41\n", "42\n"]);
  const pastes = JSON.stringify(requests.at(-1).body.messages).match(/(?<=<pasted_content file=\\")[^\\]+/g);
  expect(pastes.filter(existsSync)).toHaveLength(1);
});

test("the goal dialog warns while Copilot asks before every tool, and not once it no longer does", async () => {
  const { app } = await startApp(() => say("Hello"), []);
  const warning = "Copilot will ask before each edit";
  await app.ready();
  app.chord("g");
  await app.until(warning);
  app.press("escape");
  await app.until((text) => !text.includes("New goal"));
  await app.submit("/allow-all");
  await app.until("· Allow All");
  app.chord("g");
  await app.until("TERMS");
  expect(app.text()).not.toContain(warning);
});
