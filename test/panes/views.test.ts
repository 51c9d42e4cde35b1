import { expect, test } from "vitest";
import { setUp } from "./harness";
import { activeGoal, DIFF, line, reviewGoal } from "./sample-goals";

test("the review widens over Copilot, sets observed apart from claimed, and says what y overrides", async () => {
  const { panes, actions, run, press, text } = setUp({ goal: reviewGoal() });
  await run("audit");
  expect(panes).toMatchObject({ hasKeyboard: true, surfaces: [{ width: 100 }], childSize: { cols: 100 } });
  expect(text()).toMatch(
    /OBSERVED.*✗ tests intact.*parse.test.ts was changed.*✓ PASS.*CLAIMED.*✓ says done.*R1 Old Mac/s,
  );
  expect(text()).toContain("Approving overrides: tests intact");
  panes.press({ name: "paste", text: "y" });
  expect(actions.approve).not.toHaveBeenCalled();
  await press("y");
  expect(actions.approve).toHaveBeenCalledOnce();
  expect(panes.hasKeyboard).toBe(false);
});

test("the review quotes the summary once", async () => {
  const audit = [line("claim", true, "claimed on these files", "claimed", ["Split the lines"])];
  const { run, text } = setUp({ goal: reviewGoal({ audit, summary: "Split the lines" }) });
  await run("audit");
  expect(text().match(/Split the lines/g)).toHaveLength(1);
});

test("a rejection's note survives a failure, and reaches the action", async () => {
  const { panes, actions, run, press, type, text } = setUp({ goal: reviewGoal() });
  actions.reject.mockRejectedValueOnce(new Error("The disk is full."));
  await run("audit");
  await press("n");
  type("Keep my test");
  await press("alt+enter", "!", "enter");
  expect(text()).toMatch(/Keep my test.*The disk is full/s);
  await press("enter");
  expect(actions.reject).toHaveBeenLastCalledWith("Keep my test\n!");
  expect(actions.approve).not.toHaveBeenCalled();
  expect(panes.hasKeyboard).toBe(false);
});

test("the diff is coloured, scrolls, and is loaded again only when the files move", async () => {
  const { panes, actions, run, press, text, settle } = setUp({ goal: reviewGoal(), rows: 20 });
  actions.loadDiff.mockResolvedValue(`${DIFF}${"+more\n".repeat(500)}+the end\n`);
  await run("audit");
  await press("d");
  expect(text()).toMatch(/● test\/parse.test.ts.*- -- an old comment/s);
  expect(panes.surfaces[0].rows.join("")).toContain("\x1b[0;38;2;63;185;80m+ ");
  await press("end");
  expect(text()).toContain("+ the end");
  panes.show(reviewGoal({ snapshot: "s4" }));
  await settle();
  expect(actions.loadDiff.mock.calls).toEqual([
    ["s0", "s3"],
    ["s0", "s4"],
  ]);
});

test("the logs start at the failing check, and one that cannot be read says why", async () => {
  const goal = activeGoal({ checks: activeGoal().checks.toReversed() });
  const { actions, run, press, text } = setUp({ goal });
  actions.loadLog.mockResolvedValueOnce("\x1b[31mnot ok 7\x1b[0m").mockRejectedValueOnce(new Error("The log is gone."));
  await run("audit");
  await press("l");
  expect(text()).toMatch(/npm test.*not ok 7/s);
  await press("l");
  expect(text()).toMatch(/npm run lint.*The log is gone/s);
});

test("a closed goal cannot be approved, and a view closes when its goal goes", async () => {
  const { panes, actions, run, press } = setUp({ goal: reviewGoal({ status: "cancelled" }) });
  await run("audit");
  await press("y");
  expect(actions.approve).not.toHaveBeenCalled();
  panes.show(null);
  expect(panes.hasKeyboard).toBe(false);
});

test("history lists each pass with its cost, and opens its diff", async () => {
  const { actions, run, press, text } = setUp({ goal: activeGoal() });
  actions.loadDiff.mockResolvedValue(DIFF);
  await run("history");
  expect(text()).toMatch(/Pass 3 +6 credits.*Pass 2 +9 credits/s);
  await press("down", "enter");
  expect(actions.loadDiff).toHaveBeenCalledWith("s1", "s2");
  expect(text()).toContain("src/parse.ts");
  await press("escape");
  expect(text()).toContain("❯ Pass 2");
});

test("a checkpoint has no cost of its own to show", async () => {
  const history = [{ ...activeGoal().history[0], kind: "checkpoint", credits: 0 }];
  const { run, text } = setUp({ goal: activeGoal({ history }) });
  await run("history");
  expect(text()).toMatch(/Progress note in pass 1 +\d\d:\d\d/);
});

test("queue items are moved, struck and added", async () => {
  const { actions, run, press, type } = setUp({ goal: activeGoal() });
  await run("queue");
  await press("J", "down", "x", "a");
  type("Update the docs");
  await press("enter");
  expect(actions.reorderItems).toHaveBeenCalledExactlyOnceWith(["T1", "I1", "T2"]);
  expect(actions.strikeItem).toHaveBeenCalledExactlyOnceWith("I1");
  expect(actions.addItem).toHaveBeenCalledExactlyOnceWith("Update the docs");
});
