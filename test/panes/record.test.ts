import { expect, test } from "vitest";
import { DEFAULT_SETTINGS } from "../../src/goal/settings";
import { noStory } from "../../src/goal/story";
import { setUp } from "./harness";
import { activeGoal, check, reviewGoal } from "./sample-goals";

const named = (name, file = "a.test.js") => ({ name, file, status: "fail" });
const TESTS = {
  fixed: [named("splits")],
  added: [{ ...named("keeps quotes"), onOldCode: "fail" }],
  changed: [named("joins")],
  stillFailing: [named("old bug")],
};
const flat = (text) => text.replace(/[│┃]/g, " ").replace(/\s+/g, " ");

test("the pane and the review name the tests, the requirements and the files", async () => {
  const { text, run } = setUp({ goal: reviewGoal({ tests: TESTS }), rows: 60 });
  const groups = /Failing ✗ old bug.*Changed ◆ joins.*Fixed ✓ splits.*Added, fails on the old code ✓ keeps quotes/;
  expect(flat(text())).toMatch(groups);
  expect(flat(text())).toMatch(/REQUIREMENTS.*R1 Old Mac.*FILES ─+ 1 changed ~ src\/parse.ts/);
  await run("audit");
  expect(flat(text().slice(text().indexOf("AUDIT REVIEW")))).toMatch(groups);
});

test("long lists shrink so that the credits stay in view, and an empty queue is not shown", () => {
  const first = Array.from({ length: 20 }, (_, at) => ({ path: `src/${at}.ts`, change: "added" }));
  const { text } = setUp({ goal: activeGoal({ queue: [], changedFiles: { count: 90, first } }), rows: 30 });
  expect(flat(text())).toMatch(/90 changed \+ src\/0.ts.*and \d+ more.*CREDITS/);
  expect(text()).not.toContain("QUEUE");
});

test("a stopped goal gives the agent's last words and the key that goes on", () => {
  const story = { ...noStory(), lastWords: "Half way." };
  const { text } = setUp({ goal: activeGoal({ status: "paused", outcome: "exhausted", credits: 50, story }) });
  expect(flat(text())).toMatch(/ctrl\+\] p to raise it and go on.*The agent last said Half way\./);
});

test("a goal with no check says so at any width, and its key offers the project's checks", async () => {
  const goal = activeGoal({ checks: [], settings: DEFAULT_SETTINGS });
  expect(setUp({ goal, cols: 80 }).text()).toContain("! no check");
  const { text, run, press, actions } = setUp({ goal });
  expect(flat(text())).toContain("No check, so nothing can prove this goal. ctrl+] g adds one.");
  await run("goal");
  await press("enter");
  expect(actions.editGoal.mock.calls[0][0].options.check).toEqual(["npm test"]);
});

test("an unticked test may stay red, by a text that excuses no ticked one", async () => {
  const baselineFailing = [named("adds", "old.test.js"), named("adds negatives"), named("adds negatives too")];
  const { text, run, press, click, actions } = setUp({
    goal: activeGoal({ checks: [check("npm test", "fail", { baselineFailing })] }),
  });
  await run("goal");
  await click("[x] adds (old");
  await click("[x] adds negatives (");
  await press("enter");
  expect(flat(text())).toContain("cannot be told by its name or file from a ticked test");
  await click("[ ] adds negatives (");
  await press("enter");
  expect(actions.editGoal.mock.calls[0][0].options.allowFailing).toEqual(["old.test.js"]);
});

test("the close key on a complete goal commits it, once the person agrees", async () => {
  const { text, run, press, actions } = setUp({ goal: reviewGoal({ status: "complete", basis: "proved" }) });
  actions.commit.mockResolvedValue("Committed 1 file");
  await run("close");
  expect([text().includes("modified src/parse.ts"), actions.commit.mock.calls.length]).toEqual([true, 0]);
  await press("enter");
  expect(text()).toContain("Committed 1 file");
});
