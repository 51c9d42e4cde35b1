import { execaSync } from "execa";
import { expect, test } from "vitest";
import { project } from "../../cli/harness";
import { parseYaml, Runner } from "./runner";

const hasActionlint = !execaSync("actionlint", ["--version"], { reject: false }).failed;
const ODD_CHECK = `sh check.sh # \${{ github.token }} "$(id)"`;
const FLAGS = ["--prove", "--check", ODD_CHECK, "--setup", "true", "--install", "github:you/goal-shell#abc"];

test("the workflow gives a pull request's code no secret and no way to write, and its steps judge the change", async () => {
  const { sandbox, person, fix } = project();
  expect((await person("workflow", ...FLAGS, "--write", "--cwd", sandbox.dir)).exitCode).toBe(0);
  const text = sandbox.read(".github/workflows/prove.yml");
  const workflow = parseYaml(text);
  const { permissions, steps } = workflow.jobs.prove;
  expect([workflow.on, workflow.permissions, permissions]).toEqual([{ pull_request: null }, {}, { contents: "read" }]);
  expect(steps[0].with["persist-credentials"]).toBe(false);
  expect(text).not.toMatch(/secrets\.|\$\{\{ github\.token|copilot/i);
  expect(steps.filter(({ run }) => run?.includes("${{"))).toEqual([]);

  const runner = new Runner(sandbox, workflow);
  runner.event = { pull_request: { base: { sha: sandbox.git("rev-parse", "HEAD") }, head: { sha: "" } } };
  fix();
  sandbox.commit("Fix");
  const { ok, log, summary } = await runner.job("prove");
  expect(ok, log).toBe(true);
  expect(summary).toMatch(/^## Proved/);
  expect(summary).toContain(`\`${ODD_CHECK}\``);
});

test.skipIf(!hasActionlint).each([[FLAGS], [["--prove", "--detect-checks"]]])(
  "actionlint accepts workflow %j",
  async (flags) => {
    const { sandbox, person } = project();
    const input = (await person("workflow", ...flags, "--cwd", sandbox.dir)).stdout;
    expect(input).toContain("goalctl prove");
    expect(execaSync("actionlint", ["-"], { input, reject: false })).toMatchObject({ stdout: "", exitCode: 0 });
  },
);

test.each([
  [[], "needs the command that runs the tests"],
  [["--check", "a", "--hidden-check", "b"], "could read a hidden check"],
  [["--check", "a", "--schedule", "nightly"], "takes no --schedule"],
  [["Fix it", "--check", "a"], "takes no objective"],
])("workflow --prove %j is refused", async (args, message) => {
  const { sandbox, person } = project();
  const reply = await person("workflow", "--prove", ...args, "--cwd", sandbox.dir);
  expect(reply).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
});
