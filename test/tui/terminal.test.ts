import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ALLOW_ALL, ANSWER_PROJECT, finish, fixAnswer } from "../support/goals";
import { createSandbox, GOAL_SHELL } from "../support/sandbox";
import { inOrder, never, say } from "../support/script";
import { VirtualTerminal } from "../support/virtual-terminal";
import { ANSWER_GOAL, App, COPILOT_COLS, isAlive, startApp } from "./app";

const THROW_ON_SIGNAL = ["--import", 'data:text/javascript,process.on("SIGUSR2",()=>{throw new Error("it broke")})'];

test("keys, mouse and sizes reach the right side, the layout is remembered, and a throw leaves nothing behind", async () => {
  const sandbox = createSandbox(ANSWER_PROJECT);
  const lines = Array.from({ length: 80 }, (_, n) => `- row ${n} 日本語 ❤️ 👩‍👩‍👧 ${"漢".repeat(44)}`).join("\n");
  const { requests } = await sandbox.startModel(inOrder([say(lines), never]));
  sandbox.write("../state/config.json", JSON.stringify({ keys: { prefix: "ctrl+\\" }, notifications: false }));
  const app = new App(sandbox, ALLOW_ALL, { nodeArgs: THROW_ON_SIGNAL });
  const boxWidth = () => /^╻▄*/m.exec(app.text())?.[0].length;
  await app.ready();

  // The old prefix is Copilot's again, and the new one is only text inside a paste.
  app.press("ctrl+]", "g", "shift+enter");
  app.paste("a\x1cg");
  await app.until(() => /^g\na.?g$/.test(app.box));
  app.press("enter");
  await app.until("row 79");
  expect(app.text()).not.toContain("New goal");

  app.press("ctrl+\\", ":");
  app.paste("日本語 ❤️ {bold} $(id) --check false");
  app.press("enter");
  await app.until(() => requests.length === 2 && boxWidth() === COPILOT_COLS);
  app.wheel("up", 120, 10);
  const rowsShown = () =>
    app
      .text({ width: COPILOT_COLS })
      .match(/row \d+/g)
      ?.join();
  const before = rowsShown();
  for (let turns = 0; turns < 5; turns += 1) app.wheel("up", 10, 10);
  await app.until(() => rowsShown() !== before);
  expect(app.box).toBe("");
  expect(app.pane).toContain("{bold} $(id)");
  expect(app.text({ x: COPILOT_COLS, width: 1 }).split("\n")).toEqual(Array(40).fill("│"));

  app.drag({ x: 4, y: 10 }, { x: 20, y: 12 });
  await app.until(() => app.state.clipboard.length > 0);

  app.resize(60, 20);
  await app.until((text) => boxWidth() === 60 && /active.*pass 1\/50/.test(text.split("\n")[19]));
  expect(app.state.clipboard).toHaveLength(1);
  app.resize(160, 50);
  await app.until(() => boxWidth() === 120);
  app.drag({ x: 120, y: 30 }, { x: 110, y: 30 });
  await app.until(() => boxWidth() === 110);
  const preferences = join(sandbox.goalHome, "preferences.json");
  await app.until(
    () => sandbox.exists(preferences) && JSON.parse(readFileSync(preferences, "utf8")).layout.width === 50,
  );

  const pid = app.copilotPid;
  process.kill(app.pid, "SIGUSR2");
  expect(await app.exited).toBe(1);
  expect(app.text()).toContain("it broke");
  expect(app.modes).toEqual(app.untouchedModes);
  expect({ status: app.goal.status, alive: isAlive(pid) }).toEqual({ status: "paused", alive: false });

  // The same objective goes on with the same goal, in the remembered layout; closing the window pauses it.
  const again = new App(sandbox, ["--goal", app.goal.objective, ...ALLOW_ALL], { cols: 160 });
  await again.until((text) => /^╻▄{109}│/m.test(text));
  const { id } = app.goal;
  const second = again.copilotPid;
  await again.close();
  expect(again.exitCode).toBe(129);
  expect(again.modes).toEqual(again.untouchedModes);
  expect({ ...again.goal, alive: isAlive(second) }).toMatchObject({ id, status: "paused", alive: false });
});

test("Ctrl+Z gives the terminal back until fg, and Copilot's death with no goal is ours too", async () => {
  const sandbox = createSandbox();
  await sandbox.startModel(inOrder([]));
  const bash = new VirtualTerminal("bash", ["--norc"], { cwd: sandbox.dir, env: { ...sandbox.env, PS1: "ready$ " } });
  sandbox.onCleanUp(() => bash.close());
  await bash.until("ready$");
  const { modes } = bash;
  bash.type(`"${process.execPath}" "${GOAL_SHELL}"\r`);
  await bash.until("Interactive");
  bash.press("ctrl+z");
  await bash.until(/Stopped[\s\S]*ready\$$/);
  expect(bash.modes).toEqual(modes);
  bash.type('fg; echo "code $?"\r');
  await bash.until("Interactive");
  bash.type("!kill -KILL $PPID");
  await bash.until("kill -KILL");
  bash.press("enter");
  await bash.until(/code 137\nready\$$/);
  expect(bash.modes).toEqual(modes);
});

test("with --screen-reader there are no panes, and a goal can be opened and followed by ear", async () => {
  const script = inOrder([fixAnswer, finish(), say("Fixed.")]);
  const { app } = await startApp(script, ["--screen-reader", ...ANSWER_GOAL.slice(2), ...ALLOW_ALL]);
  await app.until("Interactive");
  app.chord("g");
  await app.until(/^New goal[\s\S]*\[x\] sh check\.sh/);
  app.type("Make the answer 42");
  app.press("enter");
  await app.until(/Fixed\.[\s\S]*Interactive.*\ngoal-shell: Goal complete, proved/);
  expect(app.raw).toContain("Pass 1 of 50.");
  expect(app.raw).not.toContain("GOAL ─");
});
