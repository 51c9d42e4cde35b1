import { statSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { keptShells } from "../../../src/tui/kept/records";
import { ALLOW_ALL, ANSWER_PROJECT, finish, fixAnswer } from "../../support/goals";
import { endKeptShellsAfterTest } from "../../support/kept-shells";
import { createSandbox, GOALCTL } from "../../support/sandbox";
import { bash, inOrder, say } from "../../support/script";
import { until } from "../../support/until";
import { differingCells } from "../../support/virtual-terminal";
import { ANSWER_GOAL, App, gate, isAlive } from "../app";

const attach = (sandbox, options = {}) => new App(sandbox, ["attach"], { ...options, script: GOALCTL });

test("a kept shell finishes its goal with no terminal, comes back cell for cell, and ends with Copilot", async () => {
  const sandbox = createSandbox(ANSWER_PROJECT);
  endKeptShellsAfterTest(sandbox);
  const agentAttaches = gate(bash("env -i GOAL_SHELL_HOME=../state $(which goalctl) attach > ../refusal.txt 2>&1"));
  await sandbox.startModel(inOrder([agentAttaches, fixAnswer, finish(), say("Fixed: **42** 日本語 ❤️")]));
  const shell = () => keptShells(sandbox.env)[0];

  const first = new App(sandbox, ["--keep-running", ...ANSWER_GOAL, ...ALLOW_ALL]);
  await first.until(() => agentAttaches.reached);
  const { copilotPid } = first;
  const { pid, socket } = shell();
  const modes = [socket, dirname(socket), join(sandbox.goalHome, "shells")].map((path) => statSync(path).mode & 0o777);
  expect(modes).toEqual([0o600, 0o700, 0o700]);
  await first.close();
  await until(() => !shell().attached);
  agentAttaches.open();
  await first.untilStatus("complete");
  expect(sandbox.read("../refusal.txt")).toContain("Only the user can attach");
  const listed = await sandbox.goalctl(["attach", "--json"]);
  const goal = { id: first.goal.id, status: "complete", objective: "Make the answer 42" };
  expect(JSON.parse(listed.stdout).shells).toEqual([{ pid, cwd: sandbox.dir, attached: false, goal }]);

  // A second terminal takes over, and the first is left as it was found.
  const second = attach(sandbox);
  await second.until("Fixed: 42");
  await second.ready();
  second.type("half a draft");
  await second.until(() => second.box === "half a draft");
  const before = { cells: second.cells(), cursor: second.cursor, modes: second.modes, title: second.state.title };
  const third = attach(sandbox);
  expect(await second.exited).toBe(0);
  expect(second.text()).toBe("The shell is now shown in another terminal. `goalctl attach` brings it back here.");
  expect(second.modes).toEqual(second.untouchedModes);
  await third.until(() => third.box === "half a draft");
  expect(differingCells(before.cells, third.cells())).toEqual([]);
  expect({ cursor: third.cursor, modes: third.modes, title: third.state.title }).toEqual({
    ...before,
    cells: undefined,
  });

  // A killed terminal changes nothing. The next has another size, and its keys, mouse and resizes work.
  process.kill(third.pid, "SIGKILL");
  const fourth = attach(sandbox, { cols: 160, rows: 30 });
  const boxWidth = () => /^╻▄*/m.exec(fourth.text())?.[0].length;
  await fourth.until(() => boxWidth() === 120);
  fourth.drag({ x: 120, y: 10 }, { x: 110, y: 10 });
  await fourth.until(() => boxWidth() === 110);
  fourth.resize(150, 40);
  await fourth.until(() => boxWidth() === 100);
  fourth.chord("?");
  await fourth.until("Leave the shell running");
  fourth.chord("d");
  expect(await fourth.exited).toBe(0);
  expect(fourth.text()).toBe("The shell is still running. `goalctl attach` brings it back.");
  expect(fourth.modes).toEqual(fourth.untouchedModes);

  const last = attach(sandbox, { cols: 150 });
  await last.until("Leave the shell running");
  last.press("escape");
  await last.until(() => last.box === "half a draft");
  last.press("ctrl+u");
  expect(await last.quit()).toBe(0);
  expect(last.text()).toContain("`goalctl receipt` prints the proof, and `goalctl commit` commits the change.");
  expect(last.modes).toEqual(last.untouchedModes);
  await until(() => !isAlive(pid));
  expect({ shells: keptShells(sandbox.env), copilot: isAlive(copilotPid) }).toEqual({ shells: [], copilot: false });
});

test("the config keeps a shell, which reports a bad start, and ends by itself once it is left idle", async () => {
  const sandbox = createSandbox();
  endKeptShellsAfterTest(sandbox);
  await sandbox.startModel(inOrder([]));
  sandbox.write("../state/config.yaml", "keepRunning: true\r\nidleTimeout: 1s\r\n");
  const refused = new App(sandbox, ["--theme", "no-such-theme"]);
  expect(await refused.exited).toBe(2);
  expect(refused.text()).toContain("no-such-theme");

  const app = new App(sandbox, []);
  await app.ready();
  const [{ pid }] = keptShells(sandbox.env);
  process.kill(app.pid, "SIGTERM");
  expect(await app.exited).toBe(143);
  expect(app.modes).toEqual(app.untouchedModes);
  await until(() => !isAlive(pid));
  const { exitCode, stderr } = await sandbox.goalctl(["attach"]);
  expect([exitCode, stderr]).toEqual([1, "No shell is being kept running. `goal-shell --keep-running` starts one."]);
});
