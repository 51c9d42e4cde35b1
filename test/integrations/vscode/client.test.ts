import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parseGoalLine } from "../../../src/config/goal-line";
import { openGoal } from "../../../src/engine/open-goal";
import { goalArguments } from "../../../src/integrations/vscode/goal-arguments";
import { GoalWatch } from "../../../src/integrations/vscode/goal-watch";
import { Runtime } from "../../../src/integrations/vscode/runtime";
import { ToolClient } from "../../../src/integrations/vscode/tool-client";
import { REPOSITORY } from "../../support/copilot-cache";
import { ANSWER_CHECK, ANSWER_PROJECT } from "../../support/goals";
import { createSandbox } from "../../support/sandbox";
import { until } from "../../support/until";

function setUp(env = {}) {
  const sandbox = createSandbox(ANSWER_PROJECT);
  const runtime = new Runtime(join(REPOSITORY, "dist"), { ...sandbox.env, ...env });
  return { sandbox, runtime, goalctl: (...args: string[]) => runtime.goalctl(args, sandbox.dir) };
}

test("what the person types reaches the goal whole, and no shell reads the objective", async () => {
  const { sandbox, goalctl } = setUp();
  const objective = "-x $(touch one) `touch two`; touch three";
  const line = `${objective} --check "sh check.sh" --require "a, b" --require c --max-time 90s --no-commit`;
  const { goal } = await goalctl("open", ...goalArguments(parseGoalLine(line)));
  expect(goal).toMatchObject({ objective, requirements: ["a, b", "c"] });
  expect(goal.settings).toMatchObject({ check: ["sh check.sh"], maxTime: 90_000, commit: false });
  expect(sandbox.git("status", "--porcelain")).toBe("");
});

test("the flags of proof reach the goal, and the chat's tools never show a hidden check", async () => {
  const { sandbox, runtime, goalctl } = setUp();
  sandbox.write("package.json", JSON.stringify({ scripts: { test: "node --test" } }));
  sandbox.write("old.test.js", 'require("node:test")("broken for years", () => { throw new Error(); });');
  const flags = '--detect-checks --allow-failing "for years" --min-basis proved --hidden-check "sh check.sh unseen"';
  const { goal } = await goalctl("open", ...goalArguments(parseGoalLine(`Make the answer 42 ${flags}`)));
  expect(goal.settings).toMatchObject({ check: ["npm test"], allowFailing: ["for years"], minBasis: "proved" });

  const tools = new ToolClient(runtime);
  sandbox.onCleanUp(() => tools.dispose());
  const call = (verb, input = {}) => tools.call(`goal_system_${verb}`, { ...input, cwd: sandbox.dir }).catch(String);
  const claim = () => call("finish", { summary: "Changed the answer.", inspectionEvidence: ["Read answer.txt"] });
  sandbox.write("answer.txt", "43\n");
  const told = [await claim(), await call("status")];
  expect(told[0]).toContain("a hidden check failed");
  sandbox.write("answer.txt", "42\n");
  told.push(await claim());
  expect(told.join()).not.toContain("unseen");
  expect((await goalctl("status")).goal).toMatchObject({ status: "complete", basis: "proved" });
});

test("commands are the person's and tools the agent's, even in an editor started from Copilot's shell", async () => {
  const inherited = { COPILOT_AGENT_SESSION_ID: "gone", COPILOT_CLI: "1", ELECTRON_RUN_AS_NODE: "1" };
  const { sandbox, runtime, goalctl } = setUp(inherited);
  const { goal } = await goalctl("open", "Make the answer 42", "--guard", 'test -z "$ELECTRON_RUN_AS_NODE"');
  expect(goal.checks).toMatchObject([{ state: "pass" }]);

  const tools = new ToolClient(runtime);
  sandbox.onCleanUp(() => tools.dispose());
  const call = (verb, input) => tools.call(`goal_system_${verb}`, { ...input, cwd: sandbox.dir });
  await expect(call("open", { objective: "Less", replaceExisting: true })).rejects.toThrow("only the user can replace");
  await expect(call("checkpoint", { doneSoFar: 7 })).rejects.toThrow("Nothing was saved");
  expect(await call("cancel", { summary: "Too hard", actor: "person" })).toContain("Blocked");
  expect((await goalctl("approve")).goal).toMatchObject({ status: "complete", basis: "approved" });
  await expect(goalctl("pause")).rejects.toThrow(/complete/);
});

test("cancelling the baseline leaves no goal", async () => {
  const { sandbox, runtime } = setUp();
  const cancel = new AbortController();
  const opening = runtime.goalctl(["open", "Wait", "--check", "touch ../begun; sleep 600"], sandbox.dir, cancel.signal);
  await until(() => sandbox.exists("../begun"));
  cancel.abort();
  await expect(opening).rejects.toThrow(/abort/);
  await until(() => readdirSync(join(sandbox.goalHome, "goals")).length === 0, "the goal to go", 15_000);
});

test("the watch follows what other programs do, and says when it cannot tell which goal is meant", async () => {
  const { sandbox, runtime, goalctl } = setUp();
  const watch = new GoalWatch(runtime.env, 20);
  sandbox.onCleanUp(() => watch.dispose());
  expect(await watch.follow(sandbox.dir)).toEqual({ goal: null, hosted: false, error: null });

  const { goal } = await goalctl("open", "Make the answer 42", ...ANSWER_CHECK);
  await until(() => watch.current.goal?.checks[0].state === "fail");
  openGoal(sandbox.goalHome, { draft: { objective: "Another", options: {} }, cwd: sandbox.dir, by: "person" });
  await until(() => watch.current.error?.includes("Several goals are open"));
  expect((await watch.follow(sandbox.dir, goal.id)).goal?.objective).toBe("Make the answer 42");
});
