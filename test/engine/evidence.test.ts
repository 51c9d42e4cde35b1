// The goal flags that decide what counts as proof, on real files. The check is a shell script that prints TAP.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { openGoal } from "../../src/engine/open-goal";
import { localEngine } from "../../src/integrations/requests/dispatch";
import { FIRST_PROMPT } from "../../src/policy/next-step";
import { inspectorPrompt, passPrompt } from "../../src/prompts/prompts";
import { env, workspace } from "../proof/workspace";

const GOALCTL = fileURLToPath(new URL("../../bin/goalctl.js", import.meta.url));
const PROJECT = {
  "check.sh": `echo run >> "$RUNS"; echo "TAP version 13"; code=0
for t in tests/*; do if sh $t; then echo "ok - $t"; else echo "not ok - $t"; code=1; fi; done; exit $code`,
  "tests/answer": "grep -q 42 answer",
  "tests/exists": "test -f answer",
  answer: "0",
};
const FIX = "echo 42 > answer";
const CODE = { answer: "42", "lib.js": "exports.one = () => 1;\n" };
const FEATURE = "echo 'exports.twice = (n) => n * 2;' >> lib.js";
const newTest = (input, output) =>
  `echo '"${process.execPath}" -e "require(\\"assert\\").equal(require(\\"./lib\\").twice(${input}), ${output})"' > tests/twice`;

async function goal(options = {}, files = {}) {
  const project = workspace({ ...PROJECT, ...files });
  project.write({ runs: "" }, project.home);
  const draft = { objective: "Give the answer", options: { check: ["sh check.sh"], inspector: "never", ...options } };
  const { id } = openGoal(project.dir, { draft, cwd: project.root, by: "person" });
  const engine = await localEngine(project.dir, id, { ...env, RUNS: `${project.home}/runs` });
  await engine.evidence.prepare();
  const input = { summary: "Gave the right answer.", inspectionEvidence: ["Read the source and its tests"] };
  return {
    ...project,
    engine,
    prompt: () => passPrompt(engine.goal, FIRST_PROMPT.occasion),
    runs: () => project.read("../runs").split("\n").length - 1,
    set: (changed) => engine.handle({ verb: "set", actor: "person", via: "command", options: changed }, false),
    async claim(script = ":") {
      project.shell(script);
      return engine.handle({ verb: "finish", actor: "agent", via: "tool", input }, false);
    },
  };
}

test("a stop runs the check once and a tested claim at most five times, showing each experiment", async () => {
  const { engine, shell, claim, runs, prompt } = await goal({ confine: "off" }, CODE);
  expect(prompt()).toContain("first add a test that they run and that fails without your change");
  shell(`${FEATURE}; ${newTest(4, 8)}; echo >> tests/exists`);
  await engine.evidence.prepare();
  expect(runs()).toBe(2);
  const shown = new Set();
  engine.record.on("change", () => {
    const { experiment } = engine.record.live;
    if (experiment) shown.add(`${experiment.name} ${experiment.step}/${experiment.steps}`);
  });
  expect((await claim()).goal).toMatchObject({ basis: "tested", cause: "tested", experiment: null });
  expect(runs() - 2).toBe(5);
  expect([...shown]).toEqual(["control 1/4", "replay 2/4", "old-code 3/4", "gutted 4/4"]);
});

test.for([
  { dead: "exports.flag = () => 1;", basis: "tested", cause: "tested" },
  { dead: "exports.flag = (a) => {\\na += 1;\\nreturn a;\\n};", basis: null, cause: "no-basis" },
])("a function that never runs is told of once, and then the goal ends as $cause", async ({ dead, ...ending }) => {
  const { claim } = await goal({}, CODE);
  const refusal = await claim(`${FEATURE}; ${newTest(4, 8)}; printf '${dead}\\n' >> lib.js`);
  expect(refusal.error).toMatch(/never run exports\.flag \(lib\.js:\d\).*remove it if it is not needed/);
  expect((await claim()).goal).toMatchObject({ ...ending, lines: { run: 1, unrun: [{ file: "lib.js" }] } });
});

test("code with no test is refused once, and a change with no code is not", async () => {
  const { claim, runs } = await goal({}, CODE);
  expect((await claim(FEATURE)).error).toContain("- basis: the checks run no new or changed test. Add a test");
  expect((await claim()).goal).toMatchObject({ status: "review", cause: "no-basis" });
  expect(runs()).toBe(3);
  const words = await goal({}, CODE);
  expect((await words.claim("echo '// Why.' >> lib.js; echo Hello > README.md")).goal.cause).toBe("no-logic");
});

test("--min-basis sends a weaker basis to review, and lowering it lets the goal close", async () => {
  const { claim, set, engine } = await goal({ minBasis: "proved" }, CODE);
  expect((await claim(`${FEATURE}; ${newTest(4, 8)}`)).goal).toMatchObject({ basis: null, cause: "below-min-basis" });
  await set({ minBasis: "tested" });
  await engine.person.close();
  expect(engine.record.view().basis).toBe("tested");
});

test("the Inspector is given the evidence and the doubt about code written to the test", async () => {
  const { claim, engine } = await goal({}, CODE);
  const reply = await claim(`echo 'exports.twice = (n) => (n === 4 ? 8 : n);' >> lib.js; ${newTest(4, 8)}`);
  expect(reply.goal.cause).toBe("written-to-test");
  const prompt = inspectorPrompt(engine.goal, "");
  expect(prompt).toContain("Tests added: tests/twice: fails on the old code");
  expect(prompt).toContain("<doubt>lib.js:2 (`n === 4 ? 8`) gives the value that tests/twice expects");
});

test("--allow-failing excuses only a named test that was red, and the others prove the goal", async () => {
  const { claim, prompt } = await goal({ allowFailing: ["network", "exists"] }, { "tests/network": "false" });
  expect(prompt()).toContain("<failing-tests>tests/answer</failing-tests>");
  expect((await claim("rm answer")).error).toContain("<failing-tests>\ntests/exists\ntests/answer\n");
  expect((await claim(FIX)).goal).toMatchObject({
    basis: "proved",
    checks: [{ baseline: "fail", state: "pass", excused: 1 }],
    tests: { fixed: [{ name: "tests/answer" }], stillFailing: [{ name: "tests/network" }] },
  });
});

test("--allow-failing '*' proves nothing unless the check exits 0, also when it is set in mid-goal", async () => {
  const { claim, set, engine } = await goal({}, { "tests/network": "grep -q up answer" });
  expect((await claim(FIX)).ok).toBe(false);
  await set({ allowFailing: ["*"] });
  expect((await claim()).goal).toMatchObject({ cause: "no-basis", reason: expect.stringContaining("--allow-failing") });
  await engine.person.resume("Mend the other one too.");
  expect((await claim("echo up >> answer")).goal.basis).toBe("proved");
});

const HIDDEN = 'echo sesame; echo hidden >> "$RUNS"; grep -q 7 answer';

test("a hidden check runs only at a claim, is never shown to the agent, and its third failure calls the person", async () => {
  const { claim, engine, prompt, shell, read, set, dir, root } = await goal({ hiddenCheck: [HIDDEN] });
  shell(FIX);
  await engine.evidence.prepare();
  expect(read("../runs")).not.toContain("hidden");
  const replies = [await claim(), await claim(), await set({ hiddenCheck: ["hidden-1"] }), await claim()];
  expect(replies[1].error).toContain("- checks: a hidden check failed. You cannot see it");
  expect(replies[3].goal).toMatchObject({
    cause: "hidden-check-failed",
    hiddenChecks: [{ id: "hidden-1", state: "fail" }],
  });

  const goalctl = (more, ...args) =>
    execFileSync(process.execPath, [GOALCTL, ...args], {
      cwd: root,
      env: { ...env, GOAL_SHELL_HOME: dir, ...more },
    }).toString();
  const asAgent = [["log", "--checks"], ["receipt"], ["list"]].map((args) =>
    goalctl({ GOAL_SHELL_CHECK: "1" }, ...args, "--json"),
  );
  expect(JSON.stringify([replies, asAgent, prompt(), inspectorPrompt(engine.goal, "")])).not.toContain("sesame");
  expect(goalctl({}, "log", "--checks")).toContain("sesame\n[hidden-1: fail]");
});

test("a hidden check that goes from failing to passing proves the goal, and one that cannot start calls the person", async () => {
  const { claim } = await goal({ hiddenCheck: [HIDDEN] }, CODE);
  expect((await claim("echo 7 >> answer")).text).toBe("Proved: a hidden check went from failing to passing.");
  const broken = await goal({ hiddenCheck: ["no-such-program"] });
  expect((await broken.claim(FIX)).goal.cause).toBe("hidden-check-unusable");
});

test("a check that is added in mid-goal takes its baseline from the old files", async () => {
  const { claim, set, shell } = await goal({ check: [] });
  shell(FIX);
  await set({ check: ["sh check.sh"] });
  expect((await claim()).goal).toMatchObject({ basis: "proved", checks: [{ baseline: "fail" }] });
});

test("a late check that is red in any scratch copy proves nothing", async () => {
  const { claim, set } = await goal({ check: [] });
  await set({ check: ["test -f ../runs && sh tests/exists"] });
  expect((await claim(FIX)).goal.reason).toContain(
    "is not known to have failed before the work, because it does not work in a temporary copy of the project",
  );
});

test("--detect-checks adds the project's commands before the baseline", async () => {
  const files = { Makefile: "test:\n\tsh check.sh\nlint:\n\ttrue\n" };
  const { engine } = await goal({ check: [], detectChecks: true }, files);
  expect(engine.record.view().checks).toMatchObject([
    { command: "make test", role: "check", baseline: "fail" },
    { command: "make lint", role: "guard" },
  ]);
  const none = await goal({ check: [], detectChecks: true });
  expect(none.engine.record.warnings).toEqual([expect.stringContaining("found no test command")]);
});
