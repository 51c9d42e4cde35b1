import { expect, test, vi } from "vitest";
import { resolveBindings } from "../../src/config/keys";
import { announce } from "../../src/panes/announce";
import { setUp } from "./harness";
import { activeGoal, check, item, line, NOW, reviewGoal } from "./sample-goals";

test("drawing installs no process handler", () => {
  const counts = () =>
    ["SIGINT", "SIGTERM", "SIGQUIT", "uncaughtException", "exit"].map((name) => process.listenerCount(name));
  const before = counts();
  expect(setUp({ goal: activeGoal() }).text()).toContain("GOAL");
  expect(counts()).toEqual(before);
});

test("with no goal there is one line of hint, Copilot has the full width, and nothing ticks", () => {
  const { panes, text } = setUp();
  expect(text().trim()).toMatch(/^No goal yet: type \/goal to set one\. +ctrl\+\] {2}g set a goal {2}\? help$/);
  expect(panes).toMatchObject({ childSize: { cols: 140, rows: 39 }, ticking: false, hasKeyboard: false, cursor: null });
  panes.run("togglePanes");
  expect(panes).toMatchObject({ childSize: { cols: 140, rows: 40 }, surfaces: [] });
});

test("the side pane shows the goal, its checks, its queue and its credits", () => {
  const todos = [{ id: "1", title: "Handle quotes", status: "in_progress" }];
  const shown = setUp({ goal: activeGoal({ todos, warnings: ["Hooks are silent"] }) }).text();
  const expected = [/GOAL ─+ ● active/, /pass 3\/50 · 12m of 8h/, /✗ npm test +2 of 41 failing/, /! Hooks are silent/];
  expected.push(/2 tool calls since its note 40s ago/, /QUEUE ─+ 2 left/, /I1 BOM breaks/, /◐ Handle quotes/);
  expected.push(/18\.5 of 50/, /37%/, /per pass ▃▇▅/, /1\.5 a minute +cap in ~20m/);
  for (const pattern of expected) expect(shown).toMatch(pattern);
});

test("a countdown and the clock move with time alone", () => {
  const waiting = { text: "Rate limited", until: NOW + 90_000, needsPerson: false };
  const { panes, clock, text } = setUp({ goal: activeGoal({ waiting }) });
  expect(text()).toContain("Rate limited (1m30s)");
  clock.now += 61_000;
  expect(text()).toMatch(/13m of 8h.*Rate limited \(29s\)/s);
  expect(panes.ticking).toBe(true);
  panes.show(activeGoal({ status: "paused" }));
  expect(panes.ticking).toBe(false);
});

test("where no credits are reported it shows tokens, and says that the cap cannot work", () => {
  const shown = setUp({ goal: activeGoal({ creditsReported: false }), layout: { width: 60 } }).text();
  expect(shown).toMatch(/167k tokens.*the cap cannot work/s);
});

test("each worker has a row", () => {
  const workers = [{ name: "w1", state: "lost", passes: 2, credits: 4, detail: "deleted a test" }];
  expect(setUp({ goal: activeGoal({ workers }) }).text()).toMatch(/w1 +lost.*pass 2 · 4 credits · deleted/s);
});

test("a long queue folds so that the credits stay in view", () => {
  const queue = Array.from({ length: 60 }, (_, index) => item(`T${index}`, `Task ${index}`));
  expect(setUp({ goal: activeGoal({ queue }), rows: 30 }).text()).toMatch(/and \d+ more.*CREDITS.*a minute/s);
});

test("without colour every check state reads differently, and no colour is sent", () => {
  const states = ["unrun", "running", "pass", "fail", "flaky", "timeout", "stale"];
  const { panes } = setUp({ goal: activeGoal({ checks: states.map((state) => check("make", state)) }), colours: 1 });
  const [{ rows }] = panes.surfaces;
  expect(new Set(rows.filter((row) => row.includes("make"))).size).toBe(states.length);
  expect(rows.join("").replace(/\x1b\[0(;1)?(;7)?m/g, "")).not.toContain("\x1b");
});

test.each([
  [4, "0;31m"],
  [8, "0;38;5;203m"],
  [24, "0;38;2;248;81;73m"],
])("at %i bits a failing check is red in that depth's own terms", (colours, sgr) => {
  expect(setUp({ goal: activeGoal(), colours }).panes.surfaces[0].rows.join("")).toContain(`\x1b[${sgr}✗`);
});

test("Copilot keeps 80 columns; below that the panes fold into one line, and can be opened over it", async () => {
  const { panes, text, run } = setUp({ goal: activeGoal(), cols: 110 });
  expect(panes.childSize).toEqual({ cols: 80, rows: 40 });
  panes.resize(100, 30);
  expect(panes.childSize).toEqual({ cols: 100, rows: 29 });
  expect(text()).toMatch(/^ ● active · pass 3\/50 · ✗ 1\/2 checks · 18.5 of 50 credits[^\n]*$/);
  await run("togglePanes");
  expect(text()).toContain("BOM breaks the header");
});

test("the pane is resized by keys and by its divider, and the layout is saved", () => {
  const { panes, actions } = setUp({ goal: activeGoal() });
  panes.run("wider");
  expect(actions.saveLayout).toHaveBeenLastCalledWith({ width: 44, hidden: false });
  expect(panes.contains(95, 5)).toBe(false);
  panes.mouse({ kind: "press", x: 96, y: 5 });
  expect(panes.contains(10, 5)).toBe(true);
  panes.mouse({ kind: "drag", x: 10, y: 5 });
  panes.mouse({ kind: "release", x: 10, y: 5 });
  expect(panes.childSize.cols).toBe(80);
  expect(actions.saveLayout).toHaveBeenLastCalledWith({ width: 60, hidden: false });
});

test("the wheel scrolls the pane, and a click on a hint acts", async () => {
  const { panes, actions, text, click } = setUp({ goal: activeGoal(), rows: 10 });
  expect(text()).not.toContain("CREDITS");
  for (let turn = 0; turn < 9; turn++) panes.mouse({ kind: "wheel-down", x: 120, y: 3 });
  expect(text()).toContain("CREDITS");
  await click("pause");
  expect(actions.pause).toHaveBeenCalledOnce();
});

test("review shows what fails by itself, without the keyboard and without widening", () => {
  const { panes, text } = setUp({ goal: reviewGoal() });
  expect(text()).toMatch(/ctrl\+\] a to approve or reject.*✗ tests intact/s);
  expect(panes).toMatchObject({ hasKeyboard: false, surfaces: [{ width: 40 }] });
});

test("a line that is not judged yet is not shown as failed", () => {
  const audit = [
    line("integrity", false, "A test changed"),
    { ...line("inspector", false, "not called"), pending: true },
  ];
  expect(setUp({ goal: reviewGoal({ audit }) }).text()).toMatch(/✗ tests intact.*○ Inspector/s);
});

test("at 80 columns a stopped goal says why once, and shows the key that moves it on", () => {
  const shown = (goal) => setUp({ goal, cols: 80 }).text();
  expect(shown(reviewGoal({ reason: "Needs your review: a test changed." }))).toMatch(
    /review · A test changed\..*a review/,
  );
  expect(shown(activeGoal({ status: "paused", reason: "Paused: by you." }))).toContain("p resume");
});

test.each([80, 140])("at %i columns the baseline, the replay and the Inspector say that they are running", (cols) => {
  const shown = (more) => setUp({ goal: activeGoal(more), cols }).text();
  const audit = [line("claim", true, "claimed"), { ...line("integrity", false, "later"), pending: true }];
  expect(shown({ baseline: null, checks: [check("make", "running")] })).toContain("Running the checks before any work");
  expect(shown({ audit, checks: [check("make", "pass")] })).toContain("Checking that no test was weakened");
  expect(shown({ audit, checks: [check("make", "fail")] })).not.toContain("weakened");
  expect(shown({ inspecting: "reading a.js" })).toContain("Inspector: reading a.js");
});

test("a notice goes away by itself, and the banner stays", () => {
  vi.useFakeTimers();
  const { panes, text, onChange } = setUp({ goal: activeGoal() });
  panes.setBanner("scripted model");
  panes.notice("Carried over");
  expect(text()).toContain("Carried over");
  onChange.mockClear();
  vi.runAllTimers();
  vi.useRealTimers();
  expect(onChange).toHaveBeenCalledOnce();
  expect(text()).not.toContain("Carried over");
  expect(text()).toContain("scripted model");
});

test("the hints and the help show the bindings in force", async () => {
  const bindings = resolveBindings({ prefix: "F2", pause: "z", approve: "Y" });
  const { panes, text, run } = setUp({ goal: activeGoal(), bindings, rows: 60 });
  expect(text()).toContain("f2  z pause");
  panes.setArmed(true);
  expect(text()).toContain("h history");
  await run("help");
  expect(text()).toMatch(/f2, then.*z +Pause or resume.*Y +Audit, board: approve/s);
});

test("a key that needs a goal says how to open one", async () => {
  const { text, run } = setUp();
  await run("pause");
  expect(text()).toContain("No goal is open. ctrl+] g opens one.");
});

test("announcements name only what changed, on plain lines", () => {
  expect(announce(null, activeGoal({ objective: "Fix\n\x1b[31mit" }))).toContain("Goal: Fix it");
  expect(announce(activeGoal(), activeGoal({ activeMs: 1, drift: 4, credits: 19 }))).toEqual([]);
  expect(announce(activeGoal(), reviewGoal())).toEqual([
    "Goal needs review. A test was changed, and only you can tell whether rightly.",
    "Check npm test: 41 passing.",
    "The Inspector's verdict: pass.",
    "Queue: 0 left.",
  ]);
});

test("under a dialog the pause key pauses, but does not resume, which could ask its question twice", async () => {
  const { panes, actions, run, text } = setUp({ goal: activeGoal() });
  void panes.confirm({ title: "Raise the limit?", text: "Limit reached." });
  await run("pause");
  expect(actions.pause).toHaveBeenCalledOnce();
  panes.show(activeGoal({ status: "paused", outcome: "exhausted" }));
  await run("pause");
  expect(actions.resume).not.toHaveBeenCalled();
  expect(text()).toContain("Finish or leave this dialog first.");
});
