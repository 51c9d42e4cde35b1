import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Resvg } from "@resvg/resvg-js";
import { expect, test } from "vitest";
import { bash, say } from "../support/script";
import { differingCells } from "../support/virtual-terminal";
import { OBJECTIVE, startPair } from "./differential-pair";

const IDLE = /· Interactive ·/;
/** Copilot keeps it in the bottom right corner. */
const MODEL = "gpt-4.1";
const CLUSTERS = "❤️ 👍🏽 👨‍👩‍👧 🇯🇵 1️⃣ 🫠";
const MARKDOWN = `${Array.from({ length: 30 }, (_, n) => `- item ${n + 1}`).join("\n")}

# Heading

**bold**, *italic*, ~~struck~~, \`code\` and [a link](https://example.com/page).

😀 ${CLUSTERS} é ${"漢字かな한글 ✅ ".repeat(12)}

| Name | 値 |
|---|---|
| 🎉 | 二 |

\`\`\`js
const answer = "42"; // 答え
\`\`\`

The end.`;

const ANSWERED = /The end\.[\s\S]*· Interactive ·/;
const CANCELLED = /cancelled by user[\s\S]*· Interactive ·/;
// Esc both refuses a call and aborts the turn. Whichever Copilot handles first decides for good whether it draws
// "Approval check" lines, so no wait makes two that chose differently agree. Only such a pair is started again.
const OTHER_OUTCOME = "Only one of the two Copilots drew its approval lines";
const UNTIL_SAME_OUTCOME = { retry: { count: 5, condition: new RegExp(OTHER_OUTCOME) } };
const hasTmux = spawnSync("tmux", ["-V"]).status === 0;

test(
  "beside the pane, every cell is bare Copilot's from the first prompt to the exit summary",
  UNTIL_SAME_OUTCOME,
  async () => {
    const pair = await startPair(({ lastText }) =>
      lastText.includes("touch a") ? bash("touch a") : say(lastText.includes("exit code") ? "Made it." : MARKDOWN),
    );
    const { bare, ours } = pair;
    const resize = (cols, rows) => {
      pair.resize(cols, rows);
      const fits = (text) => text.split("\n")[rows - 1]?.indexOf(MODEL) === cols - MODEL.length - 1;
      return pair.expectSame(`${cols}×${rows}`, fits);
    };
    await pair.expectSame("idle", IDLE);
    // It grows before anything scrolls: a scroll that crosses a resize pins even bare Copilot to its old height.
    await resize(121, 44);
    await resize(100, 30);

    await pair.both((terminal) => terminal.type("a draft, 下書き 😀"));
    await pair.both((terminal) => terminal.press("shift+enter", "b", "c", "left"));
    await pair.expectSame("a draft", (text) => /下書き 😀\n┃ bc/.test(text) && bare.cursor.x === 3);

    await pair.both((terminal) => terminal.press("enter"));
    await pair.expectSame("Markdown", ANSWERED);
    const unselected = ours.cells({ width: 100 });
    expect(unselected.flat().map(({ link }) => link)).toContain("https://example.com/page");
    expect(ours.text()).toContain("👨‍👩‍👧");

    await pair.both((terminal) => terminal.drag({ x: 5, y: 7 }, { x: 40, y: 12 }));
    await pair.expectSame("a selection", /right-click copy/);
    expect(differingCells(unselected.slice(7, 13), ours.cells({ y: 7 })).length).toBeGreaterThan(100);
    await pair.both((terminal) => terminal.press("ctrl+c"));
    await pair.both((terminal) => terminal.until(() => terminal.state.clipboard.length > 0));

    await pair.both((terminal) => [1, 2, 3].map(() => terminal.wheel("up", 20, 10)));
    await pair.expectSame("scrolled", (text) => text.includes("item 24") && !text.includes("The end"));
    expect(ours.state.clipboard).toEqual(bare.state.clipboard);

    await pair.submit("touch a");
    await pair.expectSame("a dialog", /Do you want to run this command\?/);
    await pair.both((terminal) => terminal.press("enter"));
    await pair.expectSame("after the dialog", /Made it[\s\S]*· Interactive ·/);

    await pair.submit("touch a");
    await pair.expectSame("a second dialog", /Do you want to run this command\?/);
    await pair.both((terminal) => terminal.press("escape"));
    await pair.both((terminal) => terminal.until(CANCELLED));
    const approvals = [bare, ours].map((terminal) => terminal.text().split("Approval check").length);
    expect(approvals[1], OTHER_OUTCOME).toBe(approvals[0]);
    await pair.expectSame("after the cancelled dialog", CANCELLED);

    await resize(121, 26);
    await resize(82, 22);
    expect(ours.state.title).toBe(bare.state.title);
    expect(ours.state.colours).toEqual(bare.state.colours);

    await pair.submit("/exit");
    expect(await pair.both((terminal) => terminal.exited)).toEqual([0, 0]);
    const summary = bare.text().split("\n");
    expect(summary.at(-1)).toContain("--resume=");
    // Each Copilot reports how long it ran itself, and nothing can make those equal.
    const clock = summary.findIndex((line) => line.includes("Duration"));
    const [wanted, found] = [bare, ours].map((terminal) =>
      terminal
        .cells({ width: bare.xterm.cols, height: summary.length })
        .map((row, y) => (y === clock ? row.slice(0, summary[y].search(/\d/)) : row)),
    );
    expect(differingCells(wanted, found)).toEqual([]);
    expect(ours.text({ y: summary.length })).toContain(OBJECTIVE);
    expect(ours.modes).toEqual(bare.modes);
  },
);

test("the external editor, Ctrl+Z with fg, and an inline image are as in bare Copilot", async () => {
  const pair = await startPair(() => say("The end."), {
    env: { TERM: "xterm-ghostty", TERM_PROGRAM: "ghostty", EDITOR: "edit-draft" },
    within: (command) => ["bash", "-c", 'set -m; "$@"; echo "in the shell"; read line; fg', "bash", ...command],
  });
  const { bare, ours, sandbox } = pair;
  const editor = '#!/bin/sh\nprintf "Your line: "\nread line\nprintf "%s" "$line" > "$1"\n';
  writeFileSync(join(sandbox.root, "bin/edit-draft"), editor, { mode: 0o755 });
  const picture = '<svg xmlns="http://www.w3.org/2000/svg" width="64" height="64"><circle r="60" fill="teal"/></svg>';
  writeFileSync(sandbox.path("p.png"), new Resvg(picture, { font: { loadSystemFonts: false } }).render().asPng());
  await pair.expectSame("idle", IDLE);

  await pair.both((terminal) => terminal.press("ctrl+g"));
  await pair.expectSame("the editor", /Your line:/);
  await pair.both((terminal) => terminal.type("look at @p.png please\n"));
  await pair.expectSame("the edited draft", /┃ look at .*please/);

  await pair.both(async (terminal) => {
    terminal.press("ctrl+z");
    await terminal.until("in the shell");
  });
  expect(ours.modes).toEqual(bare.modes);
  await pair.both((terminal) => terminal.press("enter"));
  await pair.expectSame("after fg", /┃ look at .*please/);

  await pair.both((terminal) => terminal.press("enter"));
  await pair.expectSame("an image", (text) => text.includes("\u{10EEEE}") && ANSWERED.test(text));
  const [sent, passedOn] = [bare, ours].map(({ raw }) => raw.match(/\x1b_G[^\x1b]*\x1b\\/g));
  expect(sent.join()).toContain("a=T");
  expect(passedOn).toEqual(sent);
});

test.runIf(hasTmux)("inside tmux, every cell is that of bare Copilot inside tmux", async () => {
  // tmux counts these clusters differently from Copilot, and no placing of them suits both.
  const pair = await startPair(() => say(MARKDOWN.replace(CLUSTERS, "🎉")), {
    within(command, sandbox, side) {
      const server = ["-u", "-S", join(sandbox.root, `${side}.sock`), "-f", "/dev/null"];
      sandbox.onCleanUp(() => spawnSync("tmux", [...server, "kill-server"]));
      return ["tmux", ...server, "set", "-g", "status", "off", ";", "new-session", ...command];
    },
  });
  await pair.expectSame("idle", IDLE);
  await pair.submit("write 下書き");
  await pair.expectSame("Markdown", ANSWERED);
});
