import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { contentsOf, project } from "./harness";

const CHECK = ["--check", "sh check.sh"];
const SHIP = {
  "ship.js": `exports.cost = (sum, express) => {
  if (express) {
    return sum * 8;
  }
  return sum >= 50 ? 0 : 5;
};
`,
  "ship.test.js": 'require("node:test")("cost", () => require("node:assert").equal(require("./ship").cost(10), 5));\n',
};

test("a branch is judged from where it left the default branch, with no goal, and nothing changes", async () => {
  const { sandbox, person, fix } = project({ ".gitignore": ".env\n" });
  sandbox.git("switch", "-qc", "feature");
  fix();
  sandbox.commit("Fix");
  sandbox.git("switch", "-q", "main");
  sandbox.write("later.txt", "on main\n");
  sandbox.commit("Later");
  sandbox.git("switch", "-q", "feature");
  sandbox.write("notes.md", "uncommitted\n");
  sandbox.write(".env", "SECRET\n");
  const before = contentsOf(sandbox.dir);

  const { exitCode, stdout, stderr } = await person("prove", "--check", "touch made; sh check.sh");
  expect([exitCode, stderr]).toEqual([0, expect.stringMatching(/to the working files: 2 files\n {2}1\. running/)]);
  expect(stdout).toMatch(/^## Proved\n\n.*went from failing to passing.*\n\n### Checks/);
  expect(stdout).toContain("### 2 files changed\n\n- modified `answer.txt`\n- added `notes.md`");
  expect(contentsOf(sandbox.dir)).toEqual(before);
  expect((await person.json("list")).goals).toEqual([]);
});

test("--head judges a commit that is not checked out, in a subfolder, with the repo's line ends", async () => {
  const check = "test $(wc -c < answer.txt) = 4 && grep -q 42 answer.txt && test ! -e stray && test ! -e gone.txt\n";
  const { sandbox, person } = project({
    ".gitattributes": "*.txt eol=crlf\n",
    "app/check.sh": check,
    "app/answer.txt": "41\r\n",
    "app/gone.txt": "",
  });
  sandbox.git("switch", "-qc", "theirs");
  sandbox.write("app/answer.txt", "42\r\n");
  sandbox.write("outside.md", "not in the folder\n");
  rmSync(sandbox.path("app/gone.txt"));
  sandbox.commit("Fix");
  sandbox.git("switch", "-q", "main");
  sandbox.write("app/stray", "");
  expect(await person.json("prove", "--head", "theirs", "--cwd", sandbox.path("app"), ...CHECK)).toMatchObject({
    ...{ exitCode: 0, ok: true, outcome: "achieved" },
    proof: {
      ...{ basis: "proved", cause: "proved", head: sandbox.git("rev-parse", "theirs"), tests: null },
      checks: [{ command: "sh check.sh", baseline: "fail", state: "pass" }],
      files: [{ path: "answer.txt" }, { path: "gone.txt", change: "deleted" }],
    },
  });
});

test("a submodule is judged at the commit that each side names", async () => {
  const { sandbox, person } = project({ "check.sh": "grep -q 42 lib/answer\n" });
  const script = `git init -q lib; cd lib; echo 41 > answer; git add -A; git commit -qm old; cd ..; git add -A; git commit -qm old
    cd lib; echo 42 > answer; git commit -qam new; cd ..; git commit -qam new`;
  await sandbox.run("sh", ["-ec", script]);
  expect(await person.json("prove", "--base", "HEAD~1", ...CHECK)).toMatchObject({
    proof: { basis: "proved", files: [{ path: "lib/answer", change: "modified" }] },
  });
});

test.each([
  [
    "a failing check",
    { "answer.txt": "40\n" },
    1,
    "check-failed",
    /^## A check fails[\s\S]*```text\nexpected 42, got 40/,
  ],
  ["a weakened check", { "check.sh": "true\n" }, 6, "tests-changed", /^## Not proved\n\ncheck.sh was changed/],
])("%s has its exit code and its reason", async (_, edits, exitCode, cause, text) => {
  const { sandbox, person } = project();
  for (const [path, content] of Object.entries(edits)) sandbox.write(path, content);
  expect(await person.json("prove", ...CHECK)).toMatchObject({ exitCode, ok: false, proof: { cause, basis: null } });
  expect((await person("prove", ...CHECK)).stdout).toMatch(text);
});

test("a change with no logic passes, and untested logic does not", async () => {
  const { sandbox, person } = project({ "a.js": "exports.a = () => 1;\n" });
  sandbox.write("a.js", "// One.\nexports.a = () => 1;\n");
  expect(await person.json("prove", "--check", "true")).toMatchObject({ exitCode: 0, proof: { cause: "no-logic" } });
  sandbox.write("a.js", "exports.a = () => 2;\n");
  expect(await person.json("prove", "--check", "true")).toMatchObject({ exitCode: 6, proof: { cause: "no-basis" } });
});

test.each([
  [[], /Say which command runs the tests/],
  [["--detect-checks"], /found no test command/],
  [CHECK, /No file differs.*--base HEAD~1/],
  [["--base", "nowhere", ...CHECK], /--base is "nowhere", which is no branch/],
  [["--head=--output=x", ...CHECK], /--head is "--output=x"/],
])("prove %j is wrong usage", async (args, message) => {
  expect(await project().person("prove", ...args)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(message),
  });
});

test("a folder with no commit is wrong usage, and a config's check runs only once it is trusted", async () => {
  expect(await project({}, { git: false }).person("prove", ...CHECK)).toMatchObject({ exitCode: 2 });
  const { person, fix } = project({ ".goal-shellrc.json": '{"check":["sh check.sh"]}' });
  fix();
  expect(await person("prove")).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("is not trusted") });
  await person("trust");
  expect(await person("prove")).toMatchObject({ exitCode: 0 });
});

test("the lines to read come first, and under GitHub Actions they are annotated and summarised", async () => {
  const { sandbox, as } = project({ "app/old.test.js": "" });
  for (const [path, text] of Object.entries(SHIP)) sandbox.write(`app/${path}`, text);
  const summary = join(sandbox.root, "summary.md");
  const inActions = as({ GITHUB_ACTIONS: "true", GITHUB_STEP_SUMMARY: summary, GOAL_SHELL_MAX_MUTANTS: "" });
  const { exitCode, stdout, stderr } = await inActions(
    "prove",
    "--check",
    "node --test",
    "--diff",
    "--cwd",
    sandbox.path("app"),
  );
  expect(stdout).toMatch(
    /^## Tested\n\n.*\n\n### Lines to read\n\nThe checks ran \d of \d changed lines.*\n\n- `ship.js:3`: never ran\n/,
  );
  expect(stdout).toContain("- `ship.js:5`: no test noticed when `>=` became `>`");
  expect(stdout).toMatch(/^! 3 \+ {4}return sum \* 8;\n {4}└ never ran$/m);
  expect(stderr).toMatch(/^::warning file=app\/ship.js,line=3,endLine=3,title=Never ran::/m);
  expect(stderr).toMatch(/^::notice file=app\/ship.js,line=5,/m);
  expect([exitCode, stdout.startsWith(readFileSync(summary, "utf8"))]).toEqual([0, true]);
});

test("a test's output cannot give commands to the runner, end its code block, or show a secret", async () => {
  const { sandbox, as } = project();
  sandbox.write("check.sh", "printf '%s\\n' ' ::set-output name=a::b' 'x ##[error]y' '```' password=hunter2; exit 1");
  const { stdout, stderr } = await as({ GITHUB_ACTIONS: "true" })("prove", ...CHECK);
  expect(stdout).not.toMatch(/^\s*::|##\[|hunter2/m);
  expect(stdout).toMatch(/^````text\n[\s\S]*^```\n[\s\S]*^````$/m);
  expect(stderr.match(/^::.*/gm)).toEqual(["::error title=goalctl prove::Not proved: `sh check.sh` fails."]);
});

test("the built program has both of its parsers, whose absence would be silent", async () => {
  const { sandbox } = project();
  for (const [path, text] of Object.entries(SHIP)) sandbox.write(path, text);
  const prove = () => sandbox.goalctl(["prove", "--base", "HEAD", "--check", "node --test"]);
  expect((await prove()).stdout).toMatch(/^## Tested/);
  sandbox.write("unused.js", "let x = (;\n");
  expect((await prove()).stdout).toMatch(/^## Not proved[\s\S]*unused\.js:1/);
});
