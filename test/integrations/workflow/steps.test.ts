import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ANSWER_CHECK, ANSWER_PROJECT, finish, fixAnswer, startRun } from "../../support/goals";
import { createSandbox } from "../../support/sandbox";
import { bash, create, inOrder, never, say } from "../../support/script";
import { until } from "../../support/until";
import { parseYaml, Runner } from "./runner";

const INSTALL = ["--install", "github:me/goal-shell#v1"];
// The triage runs the tests under GNU `timeout`, which its runner has and macOS lacks.
const triageTest = test.runIf(process.platform === "linux");

async function runnerFor(files, args: string[]) {
  const box = createSandbox(files);
  const { stdout, stderr, exitCode } = await box.goalctl(["workflow", ...args]);
  expect(exitCode, stderr).toBe(0);
  return new Runner(box, parseYaml(stdout));
}

function putArtifact(runner: Runner, name: string, files) {
  mkdirSync(join(runner.artifacts, name), { recursive: true });
  for (const [file, value] of Object.entries(files))
    writeFileSync(join(runner.artifacts, name, file), JSON.stringify(value));
}

test("the steps run a goal on the real Copilot CLI, and leave a receipt and a patch that git applies", async () => {
  const objective = `Make the answer 42, "$(touch ran)" \${{ github.token }}\nand 'nothing' else`;
  const args = [objective, ...ANSWER_CHECK, ...INSTALL, "--setup", "echo set up", "--", "--allow-all-tools"];
  const runner = await runnerFor(ANSWER_PROJECT, args);
  const box = runner.sandbox;
  const work = bash("echo 42 > answer.txt; printf '\\0\\1' > data.bin; echo 'token = kept' > config.ini");
  const model = await box.startModel(inOrder([work, finish(), say("Done.")]));
  const { ok, log, summary, cwd } = await runner.job("goal");

  expect(ok, log).toBe(true);
  expect(log).toMatch(/npm install .* github:me\/goal-shell#v1 @github\/copilot@\d[\s\S]*set up/);
  expect(model.requests[0].lastPrompt).toContain(objective);
  expect(existsSync(join(cwd, "ran"))).toBe(false);
  expect(summary).toContain("**Proved.**");
  box.git("apply", join(runner.artifacts, "goal-1/goal.patch"));
  expect(["answer.txt", "data.bin", "config.ini"].map((path) => box.read(path))).toEqual([
    "42\n",
    "\0\x01",
    "token = kept\n",
  ]);
});

test("work that needs an ignored file goes back to the agent, so a green job's patch works by itself", async () => {
  const args = ["Add the rate", "--check", "sh < main.sh", ...INSTALL, "--", "--allow-all-tools"];
  const runner = await runnerFor({ ".gitignore": "data/\n", "main.sh": "false\n" }, args);
  const box = runner.sandbox;
  const ignored = bash("mkdir data; echo 20 > data/rate; echo 'cat data/rate' > main.sh");
  const mended = bash("mv data/rate .; echo 'cat rate' > main.sh");
  const model = await box.startModel(inOrder([ignored, finish(), mended, finish(), say("Done.")]));
  const { ok, log } = await runner.job("goal");
  expect(ok, log).toBe(true);
  expect(JSON.stringify(model.requests[2])).toContain("the work needs data/rate");
  box.git("apply", join(runner.artifacts, "goal-1/goal.patch"));
  expect((await box.run("sh", ["main.sh"])).stdout).toBe("20");
});

test("the flags of proof reach the goal, and the agent finds a hidden check nowhere in the job", async () => {
  const hidden = "grep -q 42 answer.txt # unseen";
  const files = {
    "answer.txt": "41\n",
    "package.json": JSON.stringify({ scripts: { test: "node --test" } }),
    "old.test.js": 'require("node:test")("broken for years", () => { throw new Error(); });',
  };
  const flags = ["--detect-checks", "--allow-failing=for years", "--min-basis=proved", `--hidden-check=${hidden}`];
  const runner = await runnerFor(files, ["Make the answer 42", ...flags, ...INSTALL, "--", "--allow-all-tools"]);
  expect(JSON.stringify(runner.workflow)).not.toContain("unseen");
  const look = bash('env | grep GOAL_; cat "$RUNNER_TEMP/arguments"; goalctl status --json; echo 42 > answer.txt');
  const model = await runner.sandbox.startModel(inOrder([look, finish(), say("Done.")]));
  expect(await runner.job("goal")).toMatchObject({
    ok: false,
    log: expect.stringContaining("::error::Set the secret GOAL_HIDDEN_CHECK_1"),
  });

  runner.secrets.GOAL_HIDDEN_CHECK_1 = hidden;
  const { ok, log } = await runner.job("goal");
  expect(ok, log).toBe(true);
  expect(JSON.parse(readFileSync(join(runner.artifacts, "goal-1/outcome.json"), "utf8")).goal).toMatchObject({
    basis: "proved",
    settings: { check: ["npm test"], allowFailing: ["for years"], minBasis: "proved", hiddenCheck: ["hidden-1"] },
  });
  expect(JSON.stringify(model.requests)).toContain("GOAL_NUMBER=1");
  expect(JSON.stringify(model.requests)).not.toContain("unseen");
});

test("a goal that reaches its credit cap fails the job, and still leaves its receipt and patch", async () => {
  const runner = await runnerFor(ANSWER_PROJECT, [
    "One",
    "Two",
    ...ANSWER_CHECK,
    ...INSTALL,
    "--max-credits=2",
    "--",
    "--allow-all-tools",
  ]);
  await runner.sandbox.startModel(inOrder([fixAnswer], { text: "Thinking.", credits: 5 }));
  const { ok, summary } = await runner.job("goal", { goal: 2 });
  expect(ok).toBe(false);
  expect(summary).toMatch(/Two[\s\S]*Limit reached/);
  expect(readFileSync(join(runner.artifacts, "goal-2/goal.patch"), "utf8")).toContain("+42");
});

test("with no install source the job stops and says what to set", async () => {
  const { ok, log } = await (await runnerFor({}, ["One"])).job("goal");
  expect({ ok, log: log.trim() }).toEqual({
    ok: false,
    log: expect.stringMatching(/^::error::Set the repository variable GOAL_SHELL_SOURCE[^\n]*$/),
  });
});

test("among several runners the first to achieve a goal wins, and a goal with no winner fails the run", async () => {
  const runner = await runnerFor({}, ["One", "Two", "--runners", "3"]);
  expect(runner.workflow.jobs.goal.strategy.matrix).toEqual({ goal: [1, 2], runner: [1, 2, 3] });
  const ended = (outcome, closedAt) => ({ "outcome.json": { outcome, goal: { basis: "proved", closedAt } } });
  putArtifact(runner, "goal-1-runner-1", ended("review", "2026-01-01T01"));
  putArtifact(runner, "goal-1-runner-2", ended("achieved", "2026-01-01T03"));
  putArtifact(runner, "goal-1-runner-3", ended("achieved", "2026-01-01T02"));
  putArtifact(runner, "goal-2-runner-1", {});
  expect(await runner.job("winners")).toMatchObject({
    ok: false,
    summary: "- Goal 1: proved; the patch is in the artifact `goal-1-runner-3`.\n- Goal 2: no runner achieved it.\n",
  });
});

triageTest("the triage has a flaky suite reported on, and opens the issue", async () => {
  const everyOtherRun = 'if rm ../mark 2> /dev/null; then echo "not ok: sorts tickets"; exit 1; fi; touch ../mark';
  const runner = await runnerFor({ "test.sh": everyOtherRun }, ["--triage", "--check", "sh test.sh", ...INSTALL]);
  const report = create("flaky-report.md", "sorts tickets failed in runs 2 and 4. Ask @octocat.");
  const model = await runner.sandbox.startModel(
    inOrder([report, finish({ summary: "Wrote the report on one test." }), say("VERDICT: PASS"), say("Done.")]),
  );
  const triage = await runner.job("triage");
  expect(triage.summary, triage.log).toMatch(/2 of 5 runs failed[\s\S]*\*\*Inspected/);
  expect(readFileSync(join(triage.cwd, "flaky-triage/failed-run-4.txt"), "utf8")).toBe("not ok: sorts tickets\n");
  expect(model.requests).toHaveLength(4);
  await runner.job("issue");
  expect(runner.issues).toMatchObject([
    { label: "flaky", body: expect.stringMatching(/2 of 5 test runs failed[\s\S]*sorts tickets.*@\u200boctocat/) },
  ]);
});

triageTest("a green night costs no model call, and night after night there is exactly one issue", async () => {
  const runner = await runnerFor({}, ["--triage", "--check", "true", ...INSTALL]);
  const model = await runner.sandbox.startModel(inOrder([]));
  expect((await runner.job("triage")).ok).toBe(true);
  expect([(await runner.job("issue")).ok, runner.issues, model.requests]).toEqual([true, [], []]);

  const night = async (failed: number, hub?: object) => {
    if (hub) writeFileSync(runner.hub, JSON.stringify({ labels: ["flaky"], ...hub }));
    putArtifact(runner, "triage", { "counts.json": { failed, runs: 5 } });
    await runner.job("issue");
    return runner.issues;
  };
  const saying = (failed: number) => expect.stringContaining(`**${failed} of 5`);
  expect(await night(3, { issues: [], down: true })).toEqual([]);
  await night(3, { issues: [] });
  const [issue] = await night(0);
  expect(runner.issues).toMatchObject([{ state: "open", body: saying(0) }]);
  expect(await night(1, { issues: [{ ...issue, state: "closed" }] })).toMatchObject([
    { state: "open", body: saying(1) },
  ]);
  await night(1, { issues: [{ ...issue, body: "A person wrote this." }] });
  expect(await night(2)).toMatchObject([{ body: "A person wrote this.", comments: [saying(2)] }]);
});

test("of runs that start together with one objective, one works and the others refuse", async () => {
  const box = createSandbox(ANSWER_PROJECT);
  const model = await box.startModel(never);
  const runs = [1, 2, 3, 4].map(() => startRun(box, ["Make the answer 42", ...ANSWER_CHECK]));
  const refusals = [];
  for (const { result } of runs) void result.then((ended) => refusals.push(ended));
  await until(() => refusals.length === 3 && model.requests.length > 0);
  expect(refusals).toMatchObject(Array(3).fill({ exitCode: 1, error: expect.stringContaining("already being run") }));
  expect(JSON.parse((await box.goalctl(["list", "--json"])).stdout).goals).toHaveLength(1);
  expect(model.requests).toHaveLength(1);
});
