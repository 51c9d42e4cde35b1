import { expect, test } from "vitest";
import { ANSWER_CHECK, ANSWER_PROJECT, finish, fixAnswer } from "../support/goals";
import { createSandbox } from "../support/sandbox";
import { inOrder, say } from "../support/script";
import { openWorkbench } from "./workbench";

test("the extension installs its runtime, offers to update a stale one, serves MCP, and uninstalls", async () => {
  const sandbox = createSandbox(ANSWER_PROJECT);
  const editor = await openWorkbench(sandbox);
  const recordPath = "../copilot/goal-shell/install.json";
  await editor.run("Goal: Install into Copilot");
  await editor.pick("Copilot Chat and Copilot CLI");
  await editor.shows(editor.dialog, /create agents.goal.agent.md/);
  expect(sandbox.exists(recordPath)).toBe(false);
  await editor.screenshot("install");
  await editor.press(editor.dialog, "Install");
  await editor.notification("goal-shell is installed").waitFor();
  const record = JSON.parse(sandbox.read(recordPath));
  expect(record.targets).toEqual(["cli", "mcp", "vscode-chat"]);

  sandbox.write(recordPath, JSON.stringify({ ...record, version: "0.0.1", runtime: "runtime-old" }));
  await editor.page.reload();
  await editor.press(editor.notification(/installed in Copilot is 0\.0\.1/), "Update");
  await editor.notification("up to date").waitFor();
  expect(JSON.parse(sandbox.read(recordPath))).toEqual(record);

  await editor.run("Goal: Run Doctor");
  await editor.shows(editor.page.locator(".editor-instance"), /✓ Runtime/);
  await editor.screenshot("doctor");

  await editor.run("MCP: List Servers");
  await editor.pick("goal");
  await editor.pick("Start Server");
  await editor.shows(editor.page.locator(".part.panel"), /Discovered 8 tools/);

  await editor.run("Goal: Uninstall from Copilot");
  await editor.press(editor.dialog, "Uninstall");
  await editor.notification("not installed").waitFor();
  expect(sandbox.exists("../copilot/hooks")).toBe(false);
});

test("goal-shell opens in a terminal, where the real Copilot CLI works the goal to its proof", async () => {
  const sandbox = createSandbox(ANSWER_PROJECT);
  await sandbox.startModel(inOrder([fixAnswer, finish(), say("Done.")]));
  await sandbox.goalctl(["open", "Make the answer 42", ...ANSWER_CHECK]);
  const editor = await openWorkbench(sandbox, { settings: { "goalShell.terminalArguments": ["--model", "gpt-4o"] } });
  await editor.run("Goal: Open goal-shell");
  const terminal = editor.page.locator(".editor-instance .xterm-rows");
  await editor.shows(terminal, /Make the answer 42/);
  await editor.page.locator(".xterm-helper-textarea:focus").waitFor({ state: "attached" });
  await editor.page.keyboard.press("Enter");
  await editor.shows(editor.view("Goal"), /Needs you: Permission.*1 of 50 passes/);
  await editor.shows(terminal, /Do you want to run this command/);
  await editor.page.keyboard.press("Enter");
  await editor.shows(editor.statusItem, /Goal: complete, proved/);
  expect(sandbox.read("answer.txt")).toBe("42\n");
  await editor.shows(terminal, /proved.*gpt-4o/i);
  await editor.screenshot("terminal");
  await editor.page.keyboard.press("Control+]");
  await editor.page.keyboard.press("a");
  await editor.shows(terminal, /AUDIT REVIEW/);
  await editor.run("Terminal: Kill All Terminals");
  await terminal.waitFor({ state: "detached" });
});
