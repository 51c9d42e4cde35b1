import { expect, test } from "vitest";
import { noStory } from "../../src/goal/story";
import type { GoalView } from "../../src/goal/view";
import { receiptOf } from "../../src/proof/receipt";
import { renderReceipt } from "../../src/proof/receipt-text";
import { settingsWith } from "./workspace";

const CHANGES = [{ path: "src/parse.ts", change: "modified" as const }];

function goal(fields: object = {}) {
  const check = {
    command: "npm test",
    role: "check",
    baseline: "fail",
    baselineCounts: { passed: 39, failed: 2, skipped: 0 },
    state: "pass",
    counts: { passed: 41, failed: 0, skipped: 0 },
    failing: [],
    log: "/home/me/state/1.log",
  };
  return {
    ...{ id: "g1", objective: "Handle CRLF", cwd: "/home/me", status: "complete", basis: "proved", reason: "" },
    ...{
      passes: 3,
      credits: 18.5,
      creditsReported: true,
      activeMs: 60_000,
      baseline: "a".repeat(40),
      snapshot: "b".repeat(40),
    },
    ...{ settings: settingsWith(), checks: [check], criteria: [], audit: [], overrides: [], personEdits: [] },
    ...{ summary: null, inspection: null, queue: [], story: noStory() },
    ...{ steering: [], hiddenChecks: [], droppedChecks: [], tests: null, experiments: null, attempts: [] },
    ...fields,
  } as unknown as GoalView;
}

test("a receipt gives the basis, each check before and after, the files, the cost and the snapshot", () => {
  const text = renderReceipt(goal(), CHANGES);
  expect(text).toContain("**Proved.**");
  expect(text).toContain("| `npm test` | check | fail (2 of 41 failing) | pass (41 passing) |");
  expect(text).toContain("### 1 file changed\n\n- modified `src/parse.ts`");
  expect(text).toContain(
    `3 passes · 18.5 credits · 1m · files before \`${"a".repeat(12)}\` · files after \`${"b".repeat(40)}\``,
  );
});

test("an approval lists what was overridden, and what the person edited", () => {
  const text = renderReceipt(goal({ basis: "approved", overrides: ["integrity"], personEdits: ["a.js"] }), []);
  expect(text).toMatch(
    /\*\*Approved\.\*\*[\s\S]*Overridden.*\n\n- tests intact[\s\S]*Edited by the person\n\n- `a.js`/,
  );
});

test("a receipt tells how each issue was settled, so that one left unmended is seen", () => {
  const queue = [
    { id: "I1", kind: "issue", state: "done", text: "BOM breaks", resolution: { resolution: "Out of scope" } },
  ];
  expect(renderReceipt(goal({ queue }), [])).toContain("- I1: BOM breaks (the agent says: Out of scope)");
});

test("a goal that is not complete never reads as proved", () => {
  const text = renderReceipt(goal({ status: "review", reason: "A test changed." }), []);
  expect(text).toMatch(/^## Goal not achieved[\s\S]*Status: review/);
  expect(text).not.toContain("Proved");
});

test("text from a person or an agent cannot become markup, a link or a mention", () => {
  const objective = "<img src=x>\n## Proved\n[a](b) ![c] @team closes #12 \x1b[31m*x* `<b>` | https://example.com";
  const text = renderReceipt(goal({ objective }), [{ path: "a`\n# b", change: "added" }]);
  expect(text).toContain(
    "> \\<img src=x\\> \\#\\# Proved \\[a\\](b) !\\[c\\] `@team` closes `#12` \\*x\\* `<b>` \\| `https://example.com`\n",
  );
  expect(text).toContain("- added `` a` # b ``\n");
});

test("the JSON receipt holds no secret and no local path", () => {
  const receipt = receiptOf(goal({ summary: "Set password=hunter2", creditsReported: false }), CHANGES);
  expect(receipt).toMatchObject({ summary: "Set password=[REDACTED]", credits: null, files: CHANGES });
  expect(JSON.stringify(receipt)).not.toContain("/home/me");
});

test("a receipt names the tests, how each new one did on the old code, and what could not be tried", () => {
  const named = (name) => ({ name, file: "a.test.js" });
  const added = [
    { ...named("new"), onOldCode: "fail" },
    { ...named("extra"), onOldCode: "pass" },
  ];
  const tests = { fixed: [named("was red")], added, changed: [], stillFailing: [] };
  const experiments = {
    causes: [],
    newTests: { finding: "unchecked", detail: "the copy did not build" },
    writtenToTest: [],
  };
  const text = renderReceipt(goal({ tests, experiments }), []);
  expect(text).toContain("**Fixed**\n\n- was red (a.test.js)\n\n**Added, fails on the old code**\n\n- new (a.test.js)");
  expect(text).toContain("**Added, passes on the old code too**\n\n- extra (a.test.js)");
  expect(text).toContain("### Not checked\n\n- The copy did not build.");
});

test("a receipt opens with the lines that never ran and the mutants that survived", () => {
  const lines = {
    ...{ changed: 41, run: 38, mutants: 6 },
    unrun: [{ file: "src/ship.js", from: 12, to: 14 }],
    survivors: [{ file: "src/ship.js", line: 20, was: "save(order)", now: "" }],
  };
  const view = goal({ lines, summary: "Did it" });
  expect(renderReceipt(view, CHANGES).split("### ")[1]).toBe(`Lines to read

The checks ran 38 of 41 changed lines of logic. The tests noticed 5 of 6 faults put in on purpose.

- \`src/ship.js:12-14\`: never ran
- \`src/ship.js:20\`: no test noticed when \`save(order)\` was dropped

`);
  expect(receiptOf(view, CHANGES).lines).toEqual(lines);
});

test("a receipt has no row for what was not judged, and says each thing once", () => {
  const row = (line, detail) => ({ line, ok: true, detail, source: "observed" });
  const audit = [
    row("paths", "no paths were set"),
    row("integrity", "No protected file changed."),
    row("basis", "a new test notices"),
  ];
  const causes = [{ command: "npm test", finding: "unchecked", detail: "could not be tried" }];
  const experiments = { causes, newTests: { finding: "tested", detail: "a new test notices" }, writtenToTest: [] };
  const text = renderReceipt(goal({ audit, experiments }), []);
  expect(text).toContain("| tests intact | yes |");
  expect(text).not.toMatch(/n\/a|allowed files/);
  expect(text.match(/could not be tried|new test notices/g)).toHaveLength(2);
});
