import { once } from "node:events";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { chooseShell } from "../../../src/cli/verbs/attach";
import { configKeepsRunning } from "../../../src/config/keep-running";
import { resolveBindings } from "../../../src/config/keys";
import { loadConfig } from "../../../src/config/load";
import { trustProject } from "../../../src/config/trust";
import { Keeping } from "../../../src/tui/kept/keeping";
import { send } from "../../../src/tui/kept/messages";
import { SocketTerminal } from "../../../src/tui/kept/socket-terminal";
import { createSandbox } from "../../support/sandbox";
import { until } from "../../support/until";

test("a shell is idle only after a whole timeout with no terminal, no open goal and no running turn", async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const parts = {
    terminal: { isAttached: true },
    current: { open: null },
    idleTimeout: 1000,
    isAgentBusy: () => false,
  };
  const keeping = new Keeping(parts);
  const ended = vi.fn();
  void keeping.idle.then(ended);
  const spend = (ms, change = {}) => {
    Object.assign(parts, change);
    keeping.update();
    return vi.advanceTimersByTimeAsync(ms);
  };
  await spend(5000);
  await spend(999, { terminal: { isAttached: false } });
  await spend(5000, { current: { open: {} } });
  await spend(5000, { current: { open: null }, isAgentBusy: () => true });
  await spend(999, { isAgentBusy: () => false });
  expect(ended).not.toHaveBeenCalled();
  await spend(1);
  expect(ended).toHaveBeenCalled();
});

test("a shell that cannot be left running says what to do", () => {
  const notice = vi.fn();
  new Keeping({ terminal: { isAttached: true }, panes: { notice } }).detach();
  expect(notice).toHaveBeenCalledWith(expect.stringContaining("--keep-running --continue"));
});

test("a connection without the secret sees nothing, types nothing and takes nothing over", async () => {
  const path = join(createSandbox({}, { git: false }).root, "s");
  const terminal = new SocketTerminal("right");
  const server = createServer((socket) => terminal.accept(socket)).listen(path);
  onTestFinished(() => void server.close());
  const attaching = { type: "attach", secret: "right", size: { cols: 90, rows: 20 }, colourDepth: 8 };
  const typing = (text) => ({ type: "input", base64: btoa(text) });
  const person = connect(path);
  send(person, attaching);
  send(person, typing("a"));
  await until(() => terminal.isAttached);
  const keys = [];
  const ignore = () => {};
  const events = { onExit: ignore, onSignal: ignore, beforeSwitch: ignore, afterSwitch: ignore };
  terminal.take({ ...events, onTokens: (tokens) => keys.push(...tokens.map(({ key }) => key.name)) });
  onTestFinished(() => terminal.release());

  for (const line of [JSON.stringify({ ...attaching, secret: "wrong" }), JSON.stringify(typing("x")), "null", "{"]) {
    const other = connect(path);
    other.write(`${line}\n`);
    terminal.write("private");
    expect(await other.toArray()).toEqual([]);
  }
  send(person, typing("b"));
  await until(() => keys.length === 2);
  expect(keys).toEqual(["a", "b"]);
  await once(person.destroy(), "close");
  await until(() => !terminal.isAttached);
});

test("attach picks the shell that is named, else the nearest, else the only one", () => {
  const shell = (pid, cwd, id?) => ({ pid, cwd, goal: id ? { id, status: "active", objective: "Do it" } : null });
  const shells = [shell(1, "/work/a", "abc"), shell(2, "/work/a/inner"), shell(3, "/work/b")];
  const choose = (wanted, among = shells) => chooseShell(among, { cwd: "/elsewhere", ...wanted }).pid;
  expect(choose({ cwd: "/work/a/src" })).toBe(1);
  expect(choose({ cwd: "/work/a/inner/src" })).toBe(2);
  expect(choose({ cwd: "/work/a", number: "3" })).toBe(3);
  expect(choose({ id: "ab" })).toBe(1);
  expect(choose({}, [shells[2]])).toBe(3);
  expect(() => choose({})).toThrow(/Several shells.*\n1 +detached {2}\/work\/a {2}active: Do it\n2 /);
  expect(() => choose({ number: "9" })).toThrow('No kept shell matches "9".');
});

test("keepRunning comes from the user's config, or from a project's once it is trusted", async () => {
  const sandbox = createSandbox({ ".goal-shellrc.json": '{ "keepRunning": true }' }, { git: false });
  const project = { cwd: sandbox.dir, env: sandbox.env };
  expect(await configKeepsRunning(project)).toBe(false);
  await trustProject(project);
  expect(await configKeepsRunning(project)).toBe(true);
  sandbox.write("../state/config.json", '{ "idleTimeout": "soon" }');
  await expect(loadConfig(project)).rejects.toThrow('idleTimeout is "soon"; expected a duration');
});

test("a config that already uses d for another action stays valid", () => {
  expect(resolveBindings({ audit: "d" }).actions).toMatchObject({ audit: ["d"], detach: [] });
});
