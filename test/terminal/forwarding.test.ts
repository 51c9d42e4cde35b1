import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { buildHostForThisFile, folder, showScriptedChild } from "./scripted-child";

buildHostForThisFile();

test("the terminal's replies reach the child in order, even while a pane has the keyboard", async () => {
  const { terminal, child } = await showScriptedChild({ background: "#fafafa" });
  terminal.press("ctrl+]");
  await terminal.until("│side");
  child.write("\x1b]11;?\x07\x1b]4;1;?\x1b\\\x1b[?u\x1b[?996n\x1b[>q\x1b[?1007$p\x1b[c");
  expect(await child.read("\x1b[?1;2c")).toBe(
    "\x1b]11;rgb:fafa/fafa/fafa\x1b\\\x1b]4;1;rgb:cdcd/3131/3131\x1b\\\x1b[?0u\x1b[?997;2n" +
      "\x1bP>|VirtualTerminal(1.0)\x1b\\\x1b[?1007;1$y",
  );
  await terminal.until(/was #fafafa\n.*now #fafafa/);
  child.write("\x1b]11;#0D1117\x07\x1b]11;?\x07");
  await child.read("0d0d/1111/1717");
  await terminal.until(/was #fafafa\n.*now #0d1117/);
  child.write("\x1b]111\x07");
  await terminal.until("now #fafafa");
});

test("questions about the screen are answered for the pane, not the terminal", async () => {
  const { child } = await showScriptedChild();
  await child.print("\x1b[3;4H\x1b[6n\x1b[18t\x1b[?2026$p");
  expect(await child.received()).toBe("\x1b[3;4R\x1b[8;10;60t\x1b[?2026;2$y");
});

test.each(["20", "passthrough"])("title, bell, clipboard, links and images arrive once (layout %s)", async (layout) => {
  const { terminal, child } = await showScriptedChild({ layout });
  const image = "\x1b_Ga=T,U=1;AAAA\x1b\\";
  await child.print(
    `\x1b]0;Title\x07\x07\x1b]52;c;aGk=\x07\x1b]9;4;3\x07\x1b]777;notify;a;b\x07${image}\x1b]8;;https://a.test\x07go\x1b]8;;\x07`,
  );
  expect(terminal.state).toMatchObject({
    title: "Title",
    bells: 1,
    clipboard: ["c;aGk="],
    progress: 3,
    notifications: ["notify;a;b"],
  });
  expect(terminal.raw.split(image)).toHaveLength(2);
  expect(terminal.cells()[0][1]).toMatchObject({ char: "o", link: "https://a.test" });
});

test("input reaches the child byte for byte, with the prefix inert inside a paste", async () => {
  const { terminal, child } = await showScriptedChild();
  await child.print("\x1b[?2004h\x1b[?1004h\x1b[=1;1u");
  terminal.press("shift+enter");
  terminal.paste("a\x1d\x1b[93;5u\nb");
  terminal.type(Buffer.from("\xff\x1b[O!\x1b[13;", "latin1"));
  expect(await child.read("!")).toBe("\x1b[13;2u\x1b[200~a\x1d\x1b[93;5u\rb\x1b[201~\xff\x1b[O");
  terminal.type("2u\x1b");
  expect(await child.read("2u\x1b")).toBe("\x1b[13;");
  expect(terminal.text()).toContain("│child");
});

test("a child that never asked for bracketed paste gets the bare text", async () => {
  const { terminal, child } = await showScriptedChild();
  terminal.paste("a\x1db");
  expect(await child.received()).toBe("a\x1db");
});

test("the wheel never becomes arrow keys, and the mouse is clipped to the pane", async () => {
  const { terminal, child } = await showScriptedChild();
  terminal.wheel("up", 5, 5);
  expect(await child.received()).toBe("");
  await child.print("\x1b[?1003h\x1b[?1006h");
  expect(terminal.modes.mouseTrackingMode).toBe("any");
  terminal.wheel("up", 5, 5);
  terminal.drag({ x: 1, y: 1 }, { x: 70, y: 2 });
  expect(await child.received()).toBe("\x1b[<64;6;6M\x1b[<0;2;2M\x1b[<32;60;3M\x1b[<0;60;3m");
  await child.print("\x1b[?1003l\x1b[?1006l");
  terminal.wheel("down", 5, 5);
  expect(await child.received()).toBe("");
});

test("keyboard flags follow the child's screen and its stack", async () => {
  const { terminal, child } = await showScriptedChild();
  const flags = [];
  for (const output of ["\x1b[?1049h\x1b[>1u", "\x1b[>5u", "\x1b[<u", "\x1b[?1049l"]) {
    await child.print(output);
    flags.push(terminal.modes.kittyFlags);
  }
  expect(flags).toEqual([1, 5, 1, 0]);
});

test("the child always matches its pane", async () => {
  const { terminal } = await showScriptedChild({ cols: 160, rows: 50 });
  terminal.resize(60, 20);
  await terminal.until(/^40x20 {35}│child/);
  terminal.resize(160, 50);
  await terminal.until(/^140x50 {134}│child/);
});

test("in passthrough the child has the whole normal screen, and a notification waits for its sequence to end", async () => {
  const { terminal, child } = await showScriptedChild({ layout: "passthrough" });
  expect(terminal.modes).toMatchObject({ screen: "normal", mouseTrackingMode: "none" });
  await child.print("\x1b[6n");
  expect(await child.received()).toBe("\x1b[1;1R");
  child.write("\x1b[3");
  await terminal.until(() => terminal.raw.endsWith("\x1b[3"));
  terminal.press("ctrl+]", "n", "ctrl+]");
  await child.received();
  await child.print("1mred");
  await terminal.until(() => terminal.state.notifications.includes("done"));
  expect(terminal.cells()[0][0]).toMatchObject({ char: "r", fg: 1 });
  terminal.resize(50, 12);
  await terminal.until("50x12");
});

const hasTmux = spawnSync("tmux", ["-V"]).status === 0;

test.runIf(hasTmux)("inside tmux, a copy reaches the outer terminal once", async () => {
  const [socket, config] = [join(folder, "tmux.sock"), join(folder, "tmux.conf")];
  writeFileSync(config, "set -g allow-passthrough on\nset -g set-clipboard on\n");
  onTestFinished(() => void spawnSync("tmux", ["-S", socket, "kill-server"]));
  const { terminal, child } = await showScriptedChild({
    within: (command) => ["tmux", "-u", "-S", socket, "-f", config, "new-session", ...command],
  });
  expect(child.tmux).toContain(socket);
  await child.print("\x1bPtmux;\x1b\x1b]52;c;b25l\x07\x1b\\\x1b]52;c;dHdv\x07");
  await terminal.until(() => terminal.state.clipboard.length >= 2);
  expect(terminal.state.clipboard.map((body) => atob(body.split(";")[1]))).toEqual(["one", "two"]);
});
