import { expect, test } from "vitest";
import { lastError, readScreen } from "../../../src/agent/copilot/screen-state";
import screens from "./fixtures/screens.json";

// The last rows of Copilot 1.0.102's screen. A name is the box's style, the width, and what Copilot was doing.
const EXPECTED = {
  idle: { state: "idle", draft: "", mode: "interactive" },
  after: { state: "idle", draft: "" },
  interrupted: { state: "idle", draft: "" },
  resumed: { state: "idle", draft: "" },
  plan: { state: "idle", draft: "", mode: "plan" },
  autopilot: { state: "idle", draft: "", mode: "autopilot" },
  "allow-all": { state: "idle", draft: "" },
  slash: { state: "idle", draft: expect.stringMatching(/^\//) },
  "draft-home": { state: "idle", draft: "hello" },
  pasted: { state: "idle", draft: "Goal BGSH @notes.txt\n    x" },
  "long-paste": { state: "idle", draft: "[Paste #1 - 40 lines]" },
  shell: { state: "shell", draft: "" },
  busy: { state: "busy", draft: "" },
  "allow-all-busy": { state: "busy", draft: "" },
  "autopilot-spent": { state: "busy", draft: "", mode: "autopilot" },
  "allow-all-busy-draft": { state: "busy", draft: "more" },
  w30: { state: "busy", draft: "more" },
  background: { state: "busy", draft: "", waiting: true },
  "background-draft": { state: "busy", draft: "Goal next", waiting: true },
  queued: { state: "busy", draft: "", waiting: true },
  agent: { state: "busy", draft: "", waiting: true },
  permission: { state: "dialog" },
  "permission-feedback": { state: "dialog" },
  question: { state: "dialog" },
  "other-tab": { state: "dialog" },
  starting: { state: "unknown" },
  "exit-armed": { state: "unknown" },
};

test.each(Object.entries(screens))("the screen %s is recognised", (name, screen) => {
  expect(readScreen(screen)).toMatchObject(EXPECTED[name.replace(/^\w+-/, "")]);
});

const idle = screens["shaded100-idle"];

test("typed spaces are a draft", () => {
  expect(readScreen({ ...idle, cursorX: 4 }).draft).toBe("  ");
});

test.each([
  ["a blank screen", { lines: [] }],
  ["a hidden cursor", { cursorHidden: true }],
  ["a cursor outside the box", { cursorY: 0 }],
  ["a box with no footer", { lines: idle.lines.slice(0, idle.cursorY + 2) }],
  ["a footer that we have never seen", { lines: [...idle.lines.slice(0, idle.cursorY + 2), " Ready"] }],
])("%s is never taken for idle", (_, change) => {
  expect(readScreen({ ...idle, ...change }).state).toBe("unknown");
});

test.each([
  "main ● 3 files",
  "Working dir: app",
  "Plan B · Shell · Loading",
  "-- NORMAL -- stashed",
  "1\n2\n3\n4\n5\n6\n7",
])("a status line that prints %j changes nothing", (status) => {
  for (const [name, screen] of Object.entries(screens)) {
    const lines = [...screen.lines.join("\n").trimEnd().split("\n"), ...status.split("\n")];
    // A dialog with no frame is recognised only by its last rows.
    if (status.includes("\n") && !lines.some((line) => line.startsWith("╰"))) continue;
    expect(readScreen({ ...screen, lines }), name).toEqual(readScreen(screen));
  }
});

test("an error is read whole while it is Copilot's last word, and not after", () => {
  const error = [" ✗ Failed to load models: access denied by   ┃", "   Copilot policy.    ┃", ""];
  const above = (...rows) =>
    lastError({ ...idle, lines: [...rows, ...idle.lines.slice(idle.cursorY - 1)], cursorY: rows.length + 1 });
  expect(above(" ● Tip", ...error)).toBe("Failed to load models: access denied by Copilot policy.");
  expect(above(...error, "  ❯ Go on")).toBeUndefined();
});
