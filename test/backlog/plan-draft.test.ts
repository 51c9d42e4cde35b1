import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test, vi } from "vitest";
import { PlanDraft } from "../../src/backlog/plan/plan-draft";
import { readPlan } from "../../src/backlog/plan/read-plan";
import { setUp } from "../panes/harness";
import { tempDir } from "../store/stage";

const REPLY =
  "- [ ] Write CSV\n  - Quotes commas\n- [ ] Add the flag\n  - after: 1\n- [ ] Add docs\n## Assumptions\n- No tabs";
const draftIn = (folder) =>
  new PlanDraft({ objective: "Export", requirements: [], ...readPlan(REPLY, []) }, join(folder, "plan.md"), {
    GOAL_SHELL_HOME: tempDir(),
  });

test("on the board a plan is reordered, edited and started, and its file follows", async () => {
  const folder = tempDir();
  writeFileSync(join(folder, "plan.md"), "mine");
  const draft = draftIn(folder);
  const { panes, press, type, text } = setUp();
  const start = vi.fn(async () => true);
  const shown = panes.showPlan(draft, start);
  expect(text()).toMatch(/Export[\s\S]*1 Write CSV[\s\S]*Quotes commas[\s\S]*No tabs/);

  await press("J");
  expect(text()).toContain("Item 2 needs item 1");
  await press("G", "K", "K", "e", "ctrl+j");
  type("- after: 9");
  await press("enter");
  expect(text()).toContain('item 1 needs "9"');
  await press("ctrl+u");
  type("- Has an example");
  await press("enter", "a");
  type("Extra");
  await press("enter", "x", "enter");

  expect(await shown).toBe(true);
  expect(readFileSync(draft.path, "utf8")).toContain(
    "- [ ] Add docs\n  - Has an example\n- [ ] Write CSV\n  - Quotes commas\n- [ ] Add the flag\n  - after: 2\n\n## Assumptions",
  );
  expect([basename(draft.path), readFileSync(join(folder, "plan.md"), "utf8")]).toEqual(["plan-2.md", "mine"]);
});

test("what the person wrote into the plan's file is never written over", () => {
  const draft = draftIn(tempDir());
  appendFileSync(draft.path, "- My own note\n");
  expect(() => draft.remove(2)).toThrow("You have edited");
  expect(draft.list.brief.notes).toContain("My own note");
});

test("the goal dialog offers the plan and the interview, with what has been typed", async () => {
  const { actions, run, type, click, press } = setUp();
  await run("goal");
  type("Add export");
  await click("Plan it as several commits");
  expect(actions.plan.mock.calls[0][0]).toMatchObject({ objective: "Add export", options: { check: ["npm test"] } });
  await run("goal");
  type("Something");
  await press("shift+tab", "enter");
  expect(actions.interview).toHaveBeenCalledWith("Something");
  expect(actions.openGoal).not.toHaveBeenCalled();
});
