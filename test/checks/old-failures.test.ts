import { expect, test } from "vitest";
import { nextStep } from "../../src/policy/next-step";
import { describeEvent } from "../../src/runner/headless/progress";
import { project } from "../cli/harness";
import { checkRun, files, goalAfter } from "../support/journal-events";

const SUITE = `const test = require("node:test"), assert = require("node:assert");
for (let n = 0; n < 60; n++) test("old " + n, () => assert.equal(n, -1));
for (const name of ["fresh a", "fresh b"]) test(name, () => assert.equal(require("./value.js"), 1, name + " broke"));`;

test("tests that newly break come before the excused ones, for the agent and for the person", async () => {
  const { sandbox, person, goal } = project({ "a.test.js": SUITE, "value.js": "module.exports = 1;" });
  await person("open", "Change the value", "--check", "node a.test.js", "--allow-failing", "*");
  sandbox.write("value.js", "module.exports = 2;");
  const { stdout, stderr } = await person(
    "finish",
    "--summary",
    "Set the value to 2.",
    "--inspection",
    "Read value.js",
  );
  expect(stdout + stderr).toContain("fresh a broke");
  const { checks, tests } = await goal();
  expect(checks[0].excerpt).not.toContain("old 0");
  expect([checks[0].failing, tests.stillFailing].map((all) => all.slice(0, 3).map(({ name }) => name))).toEqual(
    Array(2).fill(["fresh a", "fresh b", "old 0"]),
  );
});

test("a suite that is red before and after is said to be so at the start and at a stall", () => {
  const red = (...names) => ({
    ...checkRun("old", "fail"),
    tests: { path: "", failing: names.map((name) => ({ name, file: "a.test.js", status: "fail" })) },
  });
  const start = { type: "baseline", snapshot: "old", steady: true };
  const stalled = (settings, ...names) => {
    const goal = goalAfter(settings, { type: "checked", run: red("slow") }, start, files("old"), {
      type: "checked",
      run: red(...names),
    });
    goal.progress.idlePasses = 3;
    return { note: describeEvent(start, goal), reason: nextStep(goal, { lastMessage: "" }).reason };
  };
  expect(stalled({}, "slow")).toEqual({
    note: expect.stringContaining("--allow-failing"),
    reason: expect.stringMatching(/also failed before the work: slow \(a.test.js\).*--allow-failing/),
  });
  expect(stalled({ allowFailing: ["slow"] }, "slow", "new")).toEqual({
    note: undefined,
    reason: "Stalled: 3 passes made no progress.",
  });
});
