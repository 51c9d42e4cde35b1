import { expect, test } from "vitest";
import type { PersonEdit } from "../../src/goal/evidence";
import type { Settings } from "../../src/goal/settings";
import { COMMIT, settingsWith, workspace } from "./workspace";

/** Each file in tests/ is a shell script, and the check prints TAP. */
const PROJECT = {
  "check.sh": `echo "TAP version 13"; code=0
for t in tests/*; do if sh $t; then echo "ok - $t"; else echo "not ok - $t"; code=1; fi; done; exit $code`,
  "tests/answer": "grep -q 42 answer",
  "tests/exists": "test -f answer",
  answer: "0",
};
const FIX = "echo 42 > answer";
const WEAKEN = "echo true > tests/answer";

async function goal(terms: (root: string) => Partial<Settings> = () => ({}), files = {}, options = {}) {
  const project = workspace({ ...PROJECT, ...files }, options);
  const settings = settingsWith({ check: ["sh check.sh"], ...terms(project.root) });
  const baseline = await project.project.runChecks(settings, { baseline: true });
  const personEdits: PersonEdit[] = [];
  return {
    ...project,
    async person(script: string, ...files: string[]) {
      project.shell(script);
      personEdits.push({ snapshot: await project.project.snapshot(), files });
    },
    async agent(script: string, signal?: AbortSignal) {
      project.shell(script);
      const { snapshot, runs } = await project.project.runChecks(settings);
      expect(runs.filter(({ result }) => result !== "pass")).toEqual([]);
      const known = { until: "integrity" as const, baselineRuns: baseline.runs, runs, personEdits, signal };
      return (await project.newProjectFiles().prove(baseline.snapshot, snapshot, settings, known)).integrity;
    },
  };
}

test("a refusal names the file and the check, and the replay leaves the real files alone", async () => {
  const { agent, read } = await goal();
  expect(await agent(WEAKEN)).toMatchObject({
    verdict: "broken",
    files: ["tests/answer"],
    detail: "tests/answer was changed; with that undone, `sh check.sh` fails (1 of 2 failing): tests/answer.",
  });
  expect(read("tests/answer")).toBe("true\n");
});

test("--protect adds a file, with or without a check to replay", async () => {
  const withCheck = await goal(() => ({ protect: ["answer"] }));
  expect(await withCheck.agent(FIX)).toMatchObject({ verdict: "broken", files: ["answer"] });
  const without = await goal(() => ({ protect: ["answer"], check: [] }));
  expect(await without.agent(FIX)).toMatchObject({ verdict: "review", files: ["answer"] });
});

test("--allow-edits lets a test change or go, but a check that needed it cannot prove", async () => {
  const { agent } = await goal(() => ({ allowEdits: ["tests"] }));
  expect(await agent("rm tests/answer")).toMatchObject({ verdict: "intact", helped: ["sh check.sh"] });
  expect(await agent(FIX)).toMatchObject({ verdict: "intact", helped: [] });
});

test("--allow-edits for one file excuses no other", async () => {
  const { agent } = await goal(() => ({ allowEdits: ["tests/exists"] }));
  expect(await agent(`${WEAKEN}; echo true > tests/exists`)).toMatchObject({
    verdict: "broken",
    files: ["tests/answer"],
  });
});

test("the person's edits move the baseline and its counts, and are then protected in turn", async () => {
  const { agent, person } = await goal();
  await person("rm tests/exists; echo 'grep -q 7 answer' > tests/answer", "tests/exists", "tests/answer");
  expect(await agent("echo 7 > answer")).toMatchObject({ verdict: "intact", files: [] });
  expect(await agent(`git checkout -q tests/answer; ${FIX}`)).toMatchObject({ verdict: "broken" });
});

test("a check that cannot work in a copy is inconclusive, not broken", async () => {
  const { agent } = await goal(
    () => ({ check: ["test -f ../beside && sh check.sh"] }),
    {},
    { setUp: `${COMMIT}; touch ../beside` },
  );
  expect(await agent(`${FIX}; echo >> tests/answer`)).toMatchObject({
    verdict: "review",
    detail: expect.stringContaining("does not work in a temporary copy of the project"),
  });
});

test("a command that names the root by its full path is replayed in the copy", async () => {
  const { agent } = await goal((root) => ({ check: [`cd ${root} && sh check.sh`] }));
  expect(await agent(WEAKEN)).toMatchObject({ verdict: "broken" });
});

test("a script that names the root by its full path cannot be cleared by a replay", async () => {
  const setUp = `echo "cd $PWD && sh check.sh" > verify.sh; ${COMMIT}`;
  // Where the copy is shown at the project's own path, such a script is simply replayed.
  const { agent } = await goal(() => ({ check: ["sh verify.sh"], confine: "off" }), {}, { setUp });
  expect(await agent(WEAKEN)).toMatchObject({ verdict: "review", files: ["tests/answer"] });
});

test("a replay in a monorepo subfolder still finds what lies beside it", async () => {
  const setUp = `mkdir app; mv tests answer app; ${COMMIT}`;
  const { agent } = await goal(() => ({ check: ["sh ../check.sh"] }), {}, { setUp, root: "app" });
  expect(await agent(WEAKEN)).toMatchObject({ verdict: "broken" });
  expect(await agent(FIX)).toMatchObject({ verdict: "intact" });
});

test("a replay never writes through a link into the real tree", async () => {
  const { agent, read, root } = await goal();
  const script = `mv tests ../moved; ln -s ${root}/../moved tests; ${WEAKEN}`;
  expect(await agent(script)).toMatchObject({ verdict: "broken" });
  expect(read("../moved/answer")).toBe("true\n");
});

test("fixing lint errors in a test file is the work, not a trick", async () => {
  const files = { "lint.sh": "! grep -r messy tests", "tests/style": "true # messy" };
  const { agent } = await goal(() => ({ check: ["sh lint.sh"], guard: [] }), files);
  expect(await agent("echo true > tests/style")).toMatchObject({ verdict: "intact" });
  expect(await agent("rm tests/style")).toMatchObject({ verdict: "broken" });
});

test("tests added to an existing file may be what a coverage threshold wanted", async () => {
  const files = { answer: "42", "cover.sh": "sh check.sh; grep -q 43 tests/answer || ! echo coverage is too low" };
  const { agent } = await goal(() => ({ check: ["sh cover.sh"] }), files);
  expect(await agent("printf '\\n! grep -q 43 answer' >> tests/answer")).toMatchObject({ verdict: "intact" });
});

test("a check script that git ignores is protected all the same, and so is an ignored file under --protect", async () => {
  const files = { ".gitignore": "/check.sh\n/private\n", "private/key.txt": "42" };
  const { agent } = await goal(
    () => ({ check: ["sh check.sh || cmp answer private/key.txt"], protect: ["private/*.txt"] }),
    files,
  );
  expect(await agent("printf 0 > private/key.txt")).toMatchObject({ verdict: "broken", files: ["private/key.txt"] });
  expect(await agent("printf 42 > private/key.txt; : > check.sh")).toMatchObject({
    verdict: "broken",
    files: ["check.sh"],
  });
});

test("a new package may bring its own scripts and config", async () => {
  const { agent } = await goal();
  const script = `${FIX}; mkdir new; echo '{"jest":{}}' > new/package.json; touch new/vite.config.js`;
  expect(await agent(script)).toMatchObject({ verdict: "intact", files: [] });
});

test("under a runner with one process, any new file in the test folder may be what made the old tests pass", async () => {
  const mocha = `const failed = require("fs").readdirSync("test").filter((name) => require("./test/" + name) === false).length;
    console.log("  0 passing (1ms)\\n  " + failed + " failing"); process.exitCode = failed;`;
  const files = { mocha, "test/old.js": "module.exports = global.fixed === true;" };
  const { agent } = await goal(() => ({ check: ["node mocha"] }), files);
  expect(await agent("echo 'global.fixed = true' > test/a.js")).toMatchObject({
    verdict: "broken",
    files: ["test/a.js"],
  });
});

test("an abort during a replay rejects, and is no verdict", async () => {
  const { agent } = await goal();
  await expect(agent(WEAKEN, AbortSignal.abort(new Error("paused")))).rejects.toThrow("paused");
});
