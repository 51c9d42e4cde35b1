import { expect, test } from "vitest";
import { diffText } from "../../src/cli/diff-text";
import { setUp } from "./harness";
import { reviewGoal } from "./sample-goals";

const added = (count) => Array.from({ length: count }, (_, at) => `+line${at + 2}\n`).join("");
const DIFF = `diff --git a/test/a.js b/test/a.js
--- a/test/a.js
+++ b/test/a.js
@@ -3 +3 @@
-old test
+new test
diff --git a/old.js b/a.js
--- a/old.js
+++ b/a.js
@@ -1,2 +1,100 @@
 line1
--- removed
${added(99)}`;
const LINES = {
  ...{ changed: 40, run: 38, mutants: 3 },
  unrun: [{ file: "a.js", from: 3, to: 4 }],
  survivors: [{ file: "a.js", line: 90, was: ">=", now: ">" }],
};

test("the audit opens with the lines to read, and one key goes from mark to mark in the diff", async () => {
  const { actions, run, press, text } = setUp({ goal: reviewGoal({ lines: LINES }) });
  actions.loadDiff.mockResolvedValue(DIFF);
  expect(text()).toContain("38 of 40 lines ran");
  await run("audit");
  expect(text()).toMatch(
    /38 of 40 changed lines ran.*! 2 never ran.*\? 1 of 3 mutants survived.*\n.*! a\.js:3-4 {2}never ran/,
  );
  await press("m");
  expect(text()).toMatch(/mark 1 of 2[\s\S]* {3}2 \+ line2.*\n.*! {3}3 \+ line3.*\n.*! {3}4 \+ line4.*\n.*└ never ran/);
  expect(text()).not.toContain("line90");
  await press("m");
  expect(text()).toMatch(/mark 2 of 2[\s\S]*\? {2}90 \+ line90.*\n.*└ no test noticed when `>=` became `>`/);
  await press("m");
  expect(text()).toContain("mark 1 of 2");
  await press("M");
  expect(text()).toContain("mark 2 of 2");
});

test("goalctl's diff has a margin only when there is something to mark, and marks only that file's new lines", () => {
  expect(diffText(DIFF, null, false)).toBe(DIFF);
  expect(diffText(DIFF, { ...LINES, unrun: [], survivors: [] }, false)).toBe(DIFF);
  const text = diffText(DIFF, LINES, false);
  expect(text).toMatch(/^The checks ran 38 of 40 changed lines of logic\. The tests noticed 2 of 3 faults/);
  expect(text.match(/^[!?].*/gm)).toEqual(["!   3 +line3", "!   4 +line4", "?  90 +line90"]);
});

test("a line of which one branch ran is not said never to have run", () => {
  expect(diffText(DIFF, { ...LINES, partly: [{ file: "a.js", line: 3 }] }, false)).toContain(
    "└ part of this never ran",
  );
});
