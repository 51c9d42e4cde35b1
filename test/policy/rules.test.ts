import { expect, test } from "vitest";
import { DEFAULT_SETTINGS } from "../../src/goal/settings";
import { backoff } from "../../src/policy/limits";
import { waitBeforePass } from "../../src/policy/next-step";
import { needsNewApproach } from "../../src/policy/progress";
import { wallIn } from "../../src/policy/walls";
import { gapsOf } from "../../src/prompts/goal-text";
import { passPrompt, refusalText } from "../../src/prompts/prompts";
import { baseline, goalAfter } from "../support/journal-events";

const wall = (command, output, exitCode = 1) =>
  wallIn(
    { name: "bash", role: "shell", path: null, command, args: "" },
    { ok: true, denied: false, exitCode, output },
    { ...DEFAULT_SETTINGS, check: ["./verify"] },
  );
const pass = (more) => [
  { type: "pass-started" },
  { type: "pass-ended", note: "", progress: true, edited: true, wall: null, gaps: 2, ...more },
];

test.each([
  ["az deploy", "az login required"],
  ["git push", "remote: Permission denied (publickey)."],
  ["curl -f api", "curl: (22) The requested URL returned error: 403"],
  ["cat /etc/shadow", "cat: /etc/shadow: Permission denied"],
])("`%s` failing with %j is a wall", (command, output) => expect(wall(command, output)).toContain(output));

test.each([
  ["curl api", "403 Forbidden", 0],
  ["./verify --fast", "expected 200, got 403 Forbidden", 1],
  ["npm test", "✖ returns 403 Forbidden", 1],
  ["grep -r denied . && false", "auth.js: permission denied", 1],
  ["make", "line 403: syntax error", 2],
])("`%s` printing %j is no wall", (command, output, exitCode) => expect(wall(command, output, exitCode)).toBeNull());

test("an outage is waited out from 5 seconds up to 5 minutes", () => {
  expect([1, 2, 3, 7, 2000].map(backoff)).toEqual([5000, 10_000, 20_000, 300_000, 300_000]);
});

test("the wait between passes is 10 seconds after a wall and none otherwise, unless it is set", () => {
  const walled = pass({ progress: false, wall: "denied" });
  expect(
    [goalAfter({}, walled), goalAfter({}, pass({})), goalAfter({ interval: 1 }, walled)].map(waitBeforePass),
  ).toEqual([10_000, 0, 1]);
});

test("eight passes of edits that close no gap draw the request for a new approach, until one closes", () => {
  const edits = (count) => Array.from({ length: count + 1 }, () => pass({})).flat();
  expect(
    [edits(7), edits(8), [...edits(8), ...pass({ gaps: 1 })]].map((events) => needsNewApproach(goalAfter({}, events))),
  ).toEqual([false, true, false]);
});

test("only time spent active counts, and neither a pause nor a dead engine's silence does", () => {
  const goal = goalAfter(
    {},
    { type: "heartbeat", at: 30_000 },
    { type: "heartbeat", at: 9_000_000 },
    { type: "stopped", outcome: "interrupted", reason: "", at: 9_010_000 },
    { type: "resumed", feedback: null, at: 9_020_000 },
    { type: "heartbeat", at: 9_025_000 },
  );
  expect(goal.spend.activeMs).toBe(45_000);
});

test("a continuation is short, names the gap, brings back only the latest notes, and offers the honest exit", () => {
  const notes = [1, 2, 3, 4].map((n) => ({
    type: "checkpoint",
    by: "agent",
    note: `Tried ${n}`,
    snapshot: null,
    items: [],
    requirements: [],
    notes: {},
  }));
  expect(
    passPrompt(goalAfter({}, baseline("fail"), { type: "restated" }, notes), { kind: "stopped", cutShort: null }),
  ).toBe(
    [
      "Goal still open: you stopped early.",
      "<objective>Make the sum right</objective>",
      "- checks: `npm test` fails.",
      "<check-output>1 !== 2</check-output>",
      "<your-notes>\nTried 2\nTried 3\nTried 4\n</your-notes>",
      "Call goal_system_finish when it is done, or goal_system_block with the reason if you cannot go on.",
      'Without those tools, end your reply with two lines: "GOAL_STATUS: achieved" (or blocked), then "GOAL_REASON: " and why.',
    ].join("\n"),
  );
});

test.each([
  ["task", "T1", "Do each task, then give its id in doneSoFar."],
  ["issue", "I1", "Close each issue with issueResolutions in goal_system_checkpoint."],
])("a refusal over an open %s says how to close that kind alone", (kind, id, wayOut) => {
  const items = [{ id, kind, text: "Quotes; and more", by: "agent", state: "open", resolution: null }];
  const goal = goalAfter(
    {},
    { type: "checkpoint", by: "agent", note: "", snapshot: null, items, requirements: [], notes: {} },
  );
  const gaps = gapsOf(goal).filter(({ line }) => line === "queue");
  expect(refusalText(goal, gaps).split("\n").slice(0, 2)).toEqual([
    `Refused: 1 open: ${id} Quotes`,
    `- queue: 1 open: ${id} Quotes; and more. ${wayOut}`,
  ]);
});

test("a flaky check shows the agent its red run, though the last was green", () => {
  const prompt = passPrompt(goalAfter({}, baseline("fail", "pass")), { kind: "stopped", cutShort: null });
  expect(prompt).toMatch(/is flaky.*<check-output>1 !== 2</s);
});

test("the agent hears once that the person lifted its block", () => {
  const resumed = (outcome) => [
    { type: "stopped", outcome, reason: "" },
    { type: "resumed", feedback: null },
  ];
  const prompt = (...events) => passPrompt(goalAfter({}, ...events), { kind: "stopped", cutShort: null });
  expect(prompt(resumed("blocked"))).toContain("the blocker may be gone");
  expect(prompt(resumed("blocked"), { type: "restated" }, resumed("interrupted"))).not.toContain("blocker");
});
