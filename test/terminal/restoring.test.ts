import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { VirtualTerminal } from "../support/virtual-terminal";
import { buildHostForThisFile, env, host, isAlive, showScriptedChild } from "./scripted-child";

buildHostForThisFile();

const TAKE_OVER =
  "\x1b[?1049h\x1b[?1003;1006;1004;2004;12;2031;1h\x1b[?1007l\x1b[?25l\x1b=\x1b[>4;2m\x1b[=1;1u\x1b[5 q" +
  "\x1b]10;#F0F6FC\x07\x1b]11;#0D1117\x07\x1b]4;3;#123456\x07\x1b]9;4;3\x07\x1b[22;0t\x1b]0;Child\x07";

const PATIENT = { timeout: 60_000 };

const stateOf = (pid: number) => execFileSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).trim()[0];

/** A child that nobody is left to reap stays listed. */
function hasEnded(pid: number) {
  try {
    return stateOf(pid) === "Z";
  } catch {
    return !isAlive(pid);
  }
}

describe.each(["20", "passthrough"])("with layout %s", (layout) => {
  test.each([
    ["the child exits", 7, ({ child }) => child.exit()],
    ["the child is killed", 137, ({ child }) => process.kill(child.pid, "SIGKILL")],
    ["the app throws", 1, ({ terminal }) => terminal.press("ctrl+]", "t")],
    ["SIGTERM comes", 143, ({ child }) => process.kill(child.hostPid, "SIGTERM")],
    ["SIGHUP comes", 129, ({ child }) => process.kill(child.hostPid, "SIGHUP")],
  ])("when %s, every mode and colour is restored and no process is left", async (_, code, end) => {
    const { terminal, child, untouched } = await showScriptedChild({ layout });
    await child.print(TAKE_OVER);
    expect(terminal.modes).toMatchObject({
      ...{ kittyFlags: 1, modifyOtherKeys: 2, cursorShape: 5, sendFocusMode: true, applicationCursorKeysMode: true },
      colours: { 10: "#F0F6FC", 11: "#0D1117", "4;3": "#123456" },
    });
    end({ terminal, child });
    expect(await terminal.exited).toBe(code);
    expect(terminal.modes).toEqual(untouched);
    expect(terminal.state.title).toBe("");
    await terminal.until(() => hasEnded(child.pid));
  });

  test("Ctrl+Z hands a clean terminal to the shell, and fg brings everything back, at the size it has now", async () => {
    const script = 'set -m; "$@"; echo stopped; read line; fg; read line; fg';
    const { terminal, child, untouched } = await showScriptedChild({
      layout,
      within: (command) => ["bash", "-c", script, "bash", ...command],
    });
    await child.print(`${TAKE_OVER}hello`);
    const [modes, cells] = [terminal.modes, terminal.cells()];
    terminal.press("ctrl+z");
    await terminal.until("stopped");
    expect(terminal.modes).toEqual(untouched);
    await expect.poll(() => [stateOf(child.pid), stateOf(child.hostPid)], PATIENT).toEqual(["T", "T"]);
    terminal.press("enter");
    const shown = () => [terminal.modes, terminal.cells(), terminal.state.title];
    await expect.poll(shown, PATIENT).toEqual([modes, cells, "Child"]);
    expect(await child.received()).toBe("");

    terminal.press("ctrl+z");
    await terminal.until(() => stateOf(child.hostPid) === "T");
    terminal.resize(70, 12);
    terminal.press("enter");
    await terminal.until(layout === "passthrough" ? "70x12" : "50x12");
  });

  test("a replacement child starts with none of the old one's settings", async () => {
    const { terminal, child, nextChild } = await showScriptedChild({ layout });
    const fresh = terminal.modes;
    await child.print(`${TAKE_OVER}old`);
    await child.print("\x1b[99;1H\x1b[K");
    terminal.press("ctrl+]", "r", "ctrl+]");
    const replacement = await nextChild();
    await replacement.print("new");
    expect(terminal.text()).toMatch(/^new/);
    expect(terminal.modes).toEqual(fresh);
    expect(await replacement.received()).toBe("");
  });
});

test("with no job-control shell to return to, Ctrl+Z leaves the child running", async () => {
  const { terminal, child } = await showScriptedChild();
  terminal.press("ctrl+z");
  await terminal.until(() => terminal.raw.split("\x1b[?1049h").length === 3);
  expect(await child.received()).toBe("");
});

test("the app's crash report is printed on the normal screen", async () => {
  const { terminal } = await showScriptedChild({ rows: 40 });
  terminal.press("ctrl+]", "t");
  await terminal.exited;
  expect(terminal.text()).toContain("Error: the host broke");
});

test("a child's start-up error stays on screen in colour, however long it is", async () => {
  const script = 'seq 100; printf "\\033[31mno such flag\\033[m\\n"; exit 2';
  const terminal = new VirtualTerminal(process.execPath, [host, "20", "sh", "-c", script], { env, rows: 10 });
  expect(await terminal.exited).toBe(2);
  expect(terminal.text()).toMatch(/100\nno such flag$/);
  expect(terminal.cells()[8][0].fg).toBe(1);
  expect(terminal.xterm.buffer.normal.getLine(0).translateToString(true)).toBe("1");
});
