import { expect, test } from "vitest";
import { argsForCopy } from "../../src/agent/copilot/copy-flags";
import { agentReportOf, observationsOf } from "../../src/goal/carry-over";
import { newGoal } from "../../src/goal/goal";
import { DEFAULT_SETTINGS } from "../../src/goal/settings";
import { workerDraft } from "../../src/landing/copy-terms";
import { GoalInCopy } from "../../src/landing/goal-in-copy";
import { Copy } from "../../src/workspace/copies/copy";

const copy = new Copy("/state/copy", { top: "/home/me/app", prefix: "" });
const { move } = copy;
const goal = (more = {}) =>
  Object.assign(newGoal({ objective: "Fix it", cwd: move.from, settings: DEFAULT_SETTINGS, at: 0 } as never), more);
const task = (id, text, state = "open") =>
  [id, { id, kind: "task", text, by: "agent", state, resolution: null }] as const;

test("a worker gets the person's permissions, and no flag that picks a session or waits for a person", () => {
  const args = "--allow-tool write --deny-tool=shell --resume -n mine --mode plan --add-dir ../lib --add-dir docs";
  expect(argsForCopy(args.split(" "), move.from).join(" ")).toBe(
    "--allow-tool write --deny-tool=shell --add-dir=/home/me/lib --add-dir docs",
  );
});

test("a worker's checks and tools lead to its copy, and its state stays where it is", () => {
  const settings = { ...DEFAULT_SETTINGS, check: ["make -C /home/me/app test"], workers: 4, commit: true };
  expect(new GoalInCopy(copy, null).terms(workerDraft(goal({ settings }))).options).toMatchObject({
    check: ["make -C /state/copy/app test"],
    workers: 1,
    commit: false,
  });
  const env = { VIRTUAL_ENV: "/home/me/app/.venv", GOAL_SHELL_HOME: "/home/me/app/.state" };
  expect(copy.agentEnvironment(env)).toMatchObject({ ...env, VIRTUAL_ENV: "/state/copy/app/.venv", PWD: move.to });
});

test("a worker's queue never overwrites what the person added or struck meanwhile", () => {
  const worker = goal({ items: new Map([task("T1", "Split lines", "done"), task("T2", "Tidy up")]) });
  const parent = goal({ items: new Map([task("T1", "Add docs"), task("T2", "Tidy up", "struck")]) });
  expect(agentReportOf(worker, parent).items).toMatchObject([{ id: "T3", text: "Split lines", state: "done" }]);
});

test("the Inspector's verdict is carried over only to a goal with the same terms", () => {
  const inspection = { snapshot: "abc", verdict: "pass", findings: "" };
  const worker = goal();
  worker.evidence.inspections.set("abc", inspection);
  expect(observationsOf(worker, goal())).toEqual([{ type: "inspected", inspection }]);
  expect(observationsOf(worker, goal({ objective: "Fix more" }))).toEqual([]);
});
