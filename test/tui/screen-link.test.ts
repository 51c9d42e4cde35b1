import { expect, test } from "vitest";
import { SUBMIT } from "../../src/agent/copilot/prompt-input";
import { readScreen } from "../../src/agent/copilot/screen-state";
import { InputDecoder } from "../../src/terminal/input-decoder";
import { CopilotKeyboard } from "../../src/tui/copilot/keyboard";
import { CopilotScreen } from "../../src/tui/copilot/screen";
import { ScreenLink } from "../../src/tui/copilot/screen-link";
import { Typing } from "../../src/tui/copilot/typing";
import { createSandbox } from "../support/sandbox";
import { bash, say } from "../support/script";
import { VirtualTerminal } from "../support/virtual-terminal";
import { gate } from "./app";

const LONG = Array.from({ length: 30 }, (_, n) => `line ${n}`).join("\n");
const SHORT = `One ${"very ".repeat(40)}long line\nand another`;

// The races are forced by tampering with what passes between the link and the real Copilot.
test("the link delivers exactly once and leaves the person's keys, draft and dialogs alone, whatever the timing", async () => {
  const sandbox = createSandbox();
  const ask = gate(bash("touch asked.txt"));
  const { requests } = await sandbox.startModel(({ lastText }) => (lastText.includes("ask me") ? ask() : say("Fine.")));
  const terminal = new VirtualTerminal(sandbox.copilot.command, sandbox.copilot.args, {
    cwd: sandbox.dir,
    env: sandbox.env,
  });
  sandbox.onCleanUp(() => terminal.close());
  const screen = new CopilotScreen();
  const typing = new Typing(screen);
  let tamper = (input: string): string => input;
  let frozen = false;
  const keyboard = new CopilotKeyboard(
    { writeToChild: (input) => terminal.type(tamper(String(input))), sendToChild: ({ raw }) => terminal.type(raw) },
    typing,
  );
  const link = new ScreenLink(screen, typing, keyboard);
  const shown = () => {
    const { x, y, hidden } = terminal.cursor;
    return { lines: terminal.text().split("\n"), cursorX: x, cursorY: y, cursorHidden: hidden };
  };
  /** A whole frame, with the cursor in a box that holds this draft. */
  const frameWith = async (draft: RegExp) => {
    await terminal.until(() => readScreen(shown()).state !== "unknown" && draft.test(readScreen(shown()).draft));
    return shown();
  };
  const refresh = setInterval(
    () => frozen || terminal.xterm.modes.synchronizedOutputMode || screen.update(shown()),
    10,
  );
  sandbox.onCleanUp(() => clearInterval(refresh));
  const type = (keys: string) => {
    for (const token of new InputDecoder().push(Buffer.from(keys))) keyboard.pass(token);
  };
  const free = () =>
    terminal.until(() => link.read().state === "idle" && !link.read().draft && screen.now.draft === "");
  const send = (prompt: string, signal = new AbortController().signal) => link.send(prompt, () => false, signal);
  await free();

  // Two submits are swallowed, and the person types meanwhile.
  let swallowed = 0;
  tamper = (input) => (input === SUBMIT && swallowed++ < 2 ? "" : input);
  const sending = send(LONG);
  type("mine");
  await sending;
  expect(link.read().draft).toBe(true);
  await terminal.until((text) => text.includes("Fine.") && screen.now.state === "idle" && screen.now.draft === "mine");
  expect(requests).toHaveLength(1);
  expect(requests[0].lastPrompt).toContain(LONG);
  expect(requests[0].lastPrompt).not.toContain("mine");
  await send("Not over a draft");

  // Our Ctrl+C lands on a Copilot that has just gone idle. The person's comes right after it, and they type on.
  const mine = await frameWith(/^mine$/);
  frozen = true;
  screen.update({ ...mine, lines: mine.lines.map((line) => line.replace("Interactive", "◉ Working")) });
  link.interrupt();
  link.interrupt();
  type("\x03");
  await terminal.until("ctrl+c again");
  tamper = (input) => {
    queueMicrotask(() => type("\x7f\x7fld"));
    return input;
  };
  frozen = false;
  await terminal.until(() => screen.now.state === "idle" && screen.now.draft === "mild");
  type("\x15");
  await free();

  for (const prompt of [LONG, SHORT]) {
    const pause = new AbortController();
    tamper = (input) => {
      queueMicrotask(() => pause.abort());
      return input;
    };
    await send(prompt, pause.signal);
    expect(screen.now.draft).toBe("");
  }

  // A dialog opens between the paste and the submit, while the screen that the link has still looks idle.
  tamper = (input) => input;
  const idle = await frameWith(/^$/);
  terminal.paste("ask me");
  terminal.press("enter");
  await terminal.until(() => ask.reached);
  frozen = true;
  screen.update(idle);
  const interrupted = send(SHORT);
  const drafted = await frameWith(/and another/);
  ask.open();
  await terminal.until("Do you want to");
  tamper = (input) => {
    frozen = false;
    return input;
  };
  screen.update({ ...drafted, lines: drafted.lines.map((line) => line.replace(/. Working.*/, "Interactive")) });
  await interrupted;
  expect({ frozen, state: link.read().state }).toEqual({ frozen: false, state: "dialog" });
  terminal.press("escape");
  await free();
  expect(sandbox.exists("asked.txt")).toBe(false);
  expect(requests).toHaveLength(2);
});
