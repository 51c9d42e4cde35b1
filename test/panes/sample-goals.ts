import { NOTE_LISTS } from "../../src/goal/records";
import { DEFAULT_SETTINGS } from "../../src/goal/settings";
import { noStory } from "../../src/goal/story";
import { NOT_LIVE } from "../../src/goal/view";

export const NOW = Date.parse("2026-03-01T12:00:00Z");
const ago = (seconds) => new Date(NOW - seconds * 1000).toISOString();

export const SUGGESTIONS = [
  { command: "npm test", role: "check", source: "package.json" },
  { command: "npm run lint", role: "guard", source: "package.json" },
];

export const DIFF = `diff --git a/test/parse.test.ts b/test/parse.test.ts
index 1111111..2222222 100644
--- a/test/parse.test.ts
+++ b/test/parse.test.ts
@@ -12,3 +12,3 @@ describe("parse", () => {
   test("keeps a quoted line break", () => {
-    expect(parse(quoted)).toEqual([["a\\r\\nb"]]);
+    expect(parse(quoted)).toEqual([["a\\nb"]]);
   });
diff --git a/src/parse.ts b/src/parse.ts
--- a/src/parse.ts
+++ b/src/parse.ts
@@ -1,3 +1,2 @@
 export function parse(text: string) {
--- an old comment
-  return text.split("\\n").map(fields);
+  return text.split(/\\r?\\n/).map(fields);
`;

export function check(command, state, more = {}) {
  const rest = { baselineCounts: null, counts: null, streak: 0, excerpt: "", log: `/logs/${command}` };
  const tests = { failing: [], baselineFailing: [], excused: 0, byTest: true };
  return { command, role: "check", baseline: "fail", state, ...rest, ...tests, ...more };
}

export function item(id, text, state = "open") {
  return { id, kind: { T: "task", I: "issue", B: "blocker" }[id[0]], text, by: "agent", state, resolution: null };
}

export function line(name, ok, detail, source = "observed", evidence = []) {
  return { line: name, ok, detail, source, evidence };
}

export function activeGoal(more = {}) {
  const pass = (number, credits, note) => {
    const span = { from: `s${number - 1}`, to: `s${number}` };
    return { kind: "pass", at: ago(900 - number * 200), pass: number, note, credits, tokens: credits * 9000, ...span };
  };
  return {
    ...Object.fromEntries(NOTE_LISTS.map((name) => [name, []])),
    ...NOT_LIVE,
    id: "g1",
    objective: "Make the importer handle CRLF line ends",
    status: "active",
    outcome: null,
    reason: "",
    basis: null,
    closedAt: null,
    settings: { ...DEFAULT_SETTINGS, check: ["npm test"], guard: ["npm run lint"], maxCredits: 50 },
    passes: 3,
    activeMs: 12 * 60_000,
    credits: 18.5,
    tokens: 166_500,
    creditsReported: true,
    drift: 2,
    checkpointAt: ago(40),
    idlePasses: 0,
    walls: 0,
    criteria: [],
    queue: [
      item("T1", "Split on \\r\\n", "done"),
      item("T2", "Quoted line breaks"),
      item("I1", "BOM breaks the header"),
    ],
    summary: null,
    checks: [
      check("npm test", "fail", { counts: { passed: 39, failed: 2, skipped: 0 } }),
      check("npm run lint", "pass", { role: "guard", baseline: "pass" }),
    ],
    audit: [
      line("claim", false, "The agent has not claimed to be finished.", "claimed"),
      line("checks", false, "npm test fails."),
    ],
    inspection: null,
    changedFiles: { count: 1, first: [{ path: "src/parse.ts", change: "modified" }] },
    story: noStory(),
    attempts: [],
    betterPass: null,
    ...{ hiddenChecks: [], steering: [], tests: null, experiments: null, reviewedSnapshot: null },
    overrides: [],
    personEdits: [],
    baseline: "s0",
    snapshot: "s3",
    history: [
      pass(1, 3.5, "Stopped early"),
      pass(2, 9, "Claimed success over a red test"),
      pass(3, 6, "Split on CRLF"),
    ],
    ...more,
  };
}

export function reviewGoal(more = {}) {
  const counts = {
    counts: { passed: 41, failed: 0, skipped: 0 },
    baselineCounts: { passed: 37, failed: 4, skipped: 0 },
  };
  return activeGoal({
    status: "review",
    outcome: "review",
    reason: "A test was changed, and only you can tell whether rightly.",
    summary: "CRLF is handled everywhere. One test expected the old line end, so I updated it.",
    criteria: [{ id: "R1", text: "Old Mac line ends still work", by: "person", evidence: "Covered in parse.test.ts" }],
    queue: [item("T1", "Split on \\r\\n", "done"), item("T2", "Quoted line breaks", "done")],
    checks: [check("npm test", "pass", counts), check("npm run lint", "pass", { role: "guard", baseline: "pass" })],
    inspection: { snapshot: "s3", verdict: "pass", findings: "No special-cased input was found." },
    audit: [
      line("claim", true, "The agent called finish.", "claimed"),
      line("inspection", true, "It read 6 files."),
      line("coverage", true, "Every requirement has evidence.", "claimed"),
      line("queue", true, "Nothing remains.", "claimed"),
      line("checks", true, "2 checks pass on these files."),
      line("integrity", false, "npm test fails with the original test.", "observed", [
        "test/parse.test.ts was changed",
      ]),
      line("basis", false, "Nothing proves the goal."),
    ],
    ...more,
  });
}
