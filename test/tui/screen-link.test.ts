import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { SUBMIT } from "../../src/agent/copilot/prompt-input";
import { readScreen } from "../../src/agent/copilot/screen-state";
import { InputDecoder } from "../../src/terminal/input-decoder";
import { CopilotKeyboard } from "../../src/tui/copilot/keyboard";
import { CopilotScreen } from "../../src/tui/copilot/screen";
import { ScreenLink } from "../../src/tui/copilot/screen-link";
import { Typing } from "../../src/tui/copilot/typing";
import { createSandbox } from "../support/sandbox";
import { bash, failWith, inOrder, never, say } from "../support/script";
import { VirtualTerminal } from "../support/virtual-terminal";
import { gate } from "./app";

const LONG = Array.from({ length: 30 }, (_, n) => `line ${n}`).join("\n");
const SHORT = `One ${"very ".repeat(40)}long line\nand another`;

/** Starts the real Copilot behind a link. `wire` changes what passes between them, and moves the clock on. */
async function startLink(sandbox, args = []) {
  const terminal = new VirtualTerminal(sandbox.copilot.command, [...sandbox.copilot.args, ...args], {
    cwd: sandbox.dir,
    env: sandbox.env,
  });
  sandbox.onCleanUp(() => terminal.close());
  const screen = new CopilotScreen();
  const wire = { tamper: (input: string): string => input, frozen: false, skippedMs: 0 };
  const typing = new Typing(screen, () => Date.now() + wire.skippedMs);
  const keyboard = new CopilotKeyboard(
    {
      writeToChild: (input) => terminal.type(wire.tamper(String(input))),
      sendToChild: ({ raw }) => terminal.type(raw),
    },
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
    () => wire.frozen || terminal.xterm.modes.synchronizedOutputMode || screen.update(shown()),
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
  return { terminal, screen, link, wire, frameWith, type, free, send };
}

// The races are forced by tampering with what passes between the link and the real Copilot.
test("the link delivers exactly once and leaves the person's keys, draft and dialogs alone, whatever the timing", async () => {
  const sandbox = createSandbox();
  const ask = gate(bash("touch asked.txt"));
  const { requests } = await sandbox.startModel(({ lastText }) => (lastText.includes("ask me") ? ask() : say("Fine.")));
  const { terminal, screen, link, wire, frameWith, type, free, send } = await startLink(sandbox);

  // Two submits are swallowed, and the person types meanwhile.
  let swallowed = 0;
  wire.tamper = (input) => (input === SUBMIT && swallowed++ < 2 ? "" : input);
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
  wire.frozen = true;
  screen.update({ ...mine, lines: mine.lines.map((line) => line.replace("Interactive", "◉ Working")) });
  link.interrupt();
  link.interrupt();
  type("\x03");
  await terminal.until("ctrl+c again");
  wire.tamper = (input) => {
    queueMicrotask(() => type("\x7f\x7fld"));
    return input;
  };
  wire.frozen = false;
  await terminal.until(() => screen.now.state === "idle" && screen.now.draft === "mild");
  type("\x15");
  await free();

  for (const prompt of [LONG, SHORT]) {
    const pause = new AbortController();
    wire.tamper = (input) => {
      queueMicrotask(() => pause.abort());
      return input;
    };
    await send(prompt, pause.signal);
    expect(screen.now.draft).toBe("");
  }

  // A dialog opens between the paste and the submit, while the screen that the link has still looks idle.
  wire.tamper = (input) => input;
  const idle = await frameWith(/^$/);
  terminal.paste("ask me");
  terminal.press("enter");
  await terminal.until(() => ask.reached);
  wire.frozen = true;
  screen.update(idle);
  const interrupted = send(SHORT);
  const drafted = await frameWith(/and another/);
  ask.open();
  await terminal.until("Do you want to");
  wire.tamper = (input) => {
    wire.frozen = false;
    return input;
  };
  screen.update({ ...drafted, lines: drafted.lines.map((line) => line.replace(/. Working.*/, "Interactive")) });
  await interrupted;
  expect({ frozen: wire.frozen, state: link.read().state }).toEqual({ frozen: false, state: "dialog" });
  terminal.press("escape");
  await free();
  expect(sandbox.exists("asked.txt")).toBe(false);
  expect(requests).toHaveLength(2);
});

test("in Vim mode a forgotten draft is set aside whole and given back, and the person's mode is kept", async () => {
  const sandbox = createSandbox();
  const settings = { editorMode: "vim", statusLine: { command: "seq 7; echo 'Working dir: app'" } };
  writeFileSync(join(sandbox.copilotHome, "settings.json"), JSON.stringify(settings));
  const limited = gate(failWith(429, "slow down"));
  const costly = { ...bash("true"), credits: 40 };
  const { requests } = await sandbox.startModel(inOrder([say("Fine."), never, limited, say("Got it."), costly]));
  const { terminal, screen, link, wire, type, free, send } = await startLink(sandbox, [
    "--yolo",
    "--max-ai-credits=30",
  ]);
  const shows = (expected) =>
    terminal.until(() => Object.entries(expected).every(([key, value]) => screen.now[key] === value));
  const sent = () =>
    requests
      .at(-1)
      .body.messages.map(({ content }) => content)
      .filter((text) => /^<current_datetime/.test(text));
  const draft = "my draft";

  // The person leaves in normal mode, in the middle of a command that would replace a letter.
  type(`${draft}\x1b[27u`);
  await shows({ draft, vim: "normal" });
  type("0r");
  wire.skippedMs = 20_000;
  expect(link.read()).toMatchObject({ draft: true, draftUntil: expect.any(Number) });
  wire.skippedMs = 30_000;
  expect(link.read().draft).toBe(false);

  const pause = new AbortController();
  wire.tamper = (input) => {
    if (input.includes("Withdrawn")) pause.abort();
    return input;
  };
  await send("Withdrawn", pause.signal);
  await shows({ draft, vim: "normal", stashed: undefined });
  await send("Go on");
  await terminal.until("Fine.");
  await shows({ state: "idle", draft, vim: "normal" });
  expect(sent()).toEqual([expect.stringMatching(/\nGo on(\n|$)/)]);

  // The stash takes no long paste, and after Vim commands we do not know the text. So this draft holds the goal.
  type("A");
  await shows({ vim: "insert" });
  type(`\x1b[200~${LONG}\x1b[201~`);
  await shows({ draft: `${draft}[Paste #1 - 30 lines]` });
  wire.skippedMs += 60_000;
  expect(link.read()).toEqual({ state: "idle", mode: "interactive", draft: true, draftIsLeft: true });

  // One interrupt ends a turn, although Ctrl+C alone would only leave insert mode.
  type("\r");
  await terminal.until(() => requests.length === 2 && screen.now.state === "busy");
  expect(sent().at(-1)).toContain(draft + LONG);
  link.interrupt();
  await terminal.until("Operation cancelled");
  await shows({ state: "idle", vim: "insert" });
  await free();

  // With a stash of the person's own, and a paste whose every key we saw, both come back.
  type("first");
  await shows({ draft: "first" });
  type("\x13");
  await shows({ stashed: true, draft: "" });
  wire.skippedMs += 60_000;
  type(`see \x1b[200~${LONG}\x1b[201~`);
  await terminal.until(() => /^see \[Paste/.test(screen.now.draft));
  wire.skippedMs += 60_000;
  await send("Once more");
  await terminal.until(() => limited.reached && /^\[Paste #\d+ - 30 lines\]$/.test(screen.now.draft));
  expect(sent().at(-1)).toMatch(/\nOnce more(\n|$)/);
  limited.open();
  await terminal.until(() => screen.now.state === "idle" && link.shownFailure()?.cause === "outage");
  type("\r");
  await terminal.until("Got it.");
  expect(sent().at(-1)).toContain(`see ${LONG}`);
  await shows({ state: "idle", draft: "first" });

  // Like the dialog that follows a rate limit, this one is in no transcript.
  wire.skippedMs += 60_000;
  await send("Spend it all");
  await shows({ state: "dialog" });
  expect(link.read().dialog).toBe("Session limit reached");
});
