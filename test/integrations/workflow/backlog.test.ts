import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execaSync } from "execa";
import { expect, test } from "vitest";
import { createSandbox } from "../../support/sandbox";
import { bash, goalTool, inOrder, say } from "../../support/script";
import { parseYaml, Runner } from "./runner";

const LIST = `- [ ] Make alpha \${{ github.token }}
  - check: \`test -f alpha && test ! -f gamma\`
- [ ] Make beta
  - after: 1
  - check: \`test -f alpha -a -f beta\`
- [ ] Make gamma
  - check: \`test -f gamma\`
- [x] Make delta
`;
const ARGS = ["workflow", "--backlog", "night.md", "--accept-checks", "--install", "github:me/goal-shell#v1"];
const hasActionlint = !execaSync("actionlint", ["--version"], { reject: false }).failed;

test("a job for each item, then one that pushes what passes together and opens the pull request", async () => {
  const box = createSandbox({ "night.md": LIST });
  const { stdout, stderr } = await box.goalctl([...ARGS, "--", "--allow-all-tools"]);
  const workflow = parseYaml(stdout);
  expect(Object.keys(workflow?.jobs ?? {}), stderr).toEqual(["item-1", "item-2", "item-3", "land"]);
  expect(workflow.jobs["item-2"].needs).toEqual(["item-1"]);
  const finish = goalTool("finish", { summary: "Made the file that the check asks for." });
  const scripts = Object.fromEntries(
    ["alpha", "beta", "gamma"].map((name) => [name, inOrder([bash(`touch ${name}`), finish, say("Done.")])]),
  );
  await box.startModel(async (request) => ({
    ...(await scripts[/<objective>Make (\w+)/.exec(JSON.stringify(request.body.messages))[1]](request)),
    credits: 1,
  }));
  const runner = new Runner(box, workflow);
  runner.origin = join(box.root, "origin.git");
  box.git("clone", "--quiet", "--bare", ".", runner.origin);

  const first = await Promise.all([runner.job("item-1"), runner.job("item-3")]);
  for (const { ok, log } of [...first, await runner.job("item-2")]) expect(ok, log).toBe(true);
  const { ok, log, summary } = await runner.job("land");
  expect(ok, log).toBe(false);
  expect(summary, log).toMatch(
    /2 of 3 items landed[\s\S]*Not included[\s\S]*Make gamma[\s\S]*passed alone[\s\S]*12 credits/,
  );
  expect(box.git("-C", runner.origin, "diff", "--name-only", "main", "goals/night-7-1")).toBe("alpha\nbeta");
  const { pulls } = JSON.parse(readFileSync(runner.hub, "utf8"));
  expect(pulls).toEqual([{ head: "goals/night-7-1", base: "main", body: expect.stringContaining(summary.trim()) }]);
  for (const text of [stderr, pulls[0].body]) expect(text).toContain("set the secret GOAL_SHELL_PR_TOKEN");
});

test("the totals are shared equally among the open items, and never raise an item's own limit", async () => {
  const box = createSandbox({ "night.md": LIST });
  const { stdout, stderr } = await box.goalctl([...ARGS, "--total-credits", "60", "--total-time", "9h", "--commit"]);
  expect(JSON.parse(parseYaml(stdout).env.BACKLOG_ARGUMENTS)).toEqual(
    expect.arrayContaining(["--max-credits=20", "--max-time=1h"]),
  );
  expect(stderr).toContain("--commit adds nothing");
  const alone = await box.goalctl(["workflow", "Do it", "--total-time", "9h"]);
  expect(alone).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("only for --backlog") });
});

test("a plan gets no workflow that would pass with its objective never judged", async () => {
  const box = createSandbox({ "night.md": `---\nobjective: Make the letters\n---\n${LIST}` });
  expect(await box.goalctl(ARGS)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("cannot audit") });
  expect(await box.goalctl([...ARGS, "--inspector", "never"])).toMatchObject({ exitCode: 0 });
});

test.runIf(hasActionlint)("actionlint accepts a backlog's workflow", async () => {
  const { stdout } = await createSandbox({ "night.md": LIST }).goalctl([...ARGS, "--setup", "npm ci"]);
  expect(stdout).toContain("item-3:");
  expect(execaSync("actionlint", ["-"], { input: stdout, reject: false })).toMatchObject({ stdout: "", exitCode: 0 });
});

test("a token of the person's opens the pull request, so that their CI starts, and does not push", async () => {
  const box = createSandbox({ "night.md": LIST });
  const { steps } = parseYaml((await box.goalctl(ARGS)).stdout).jobs.land;
  const { run, env } = steps.find(({ name }) => name?.includes("pull request"));
  expect(env.PR_TOKEN).toContain("secrets.GOAL_SHELL_PR_TOKEN");
  box.write("report.md", "");
  const recorders = 'git() { echo "git $GH_TOKEN"; }; gh() { echo "gh $GH_TOKEN"; }';
  const { stdout } = await box.run("bash", ["-ec", `${recorders}\n${run}`], {
    env: { GH_TOKEN: "own", PR_TOKEN: "theirs", RUNNER_TEMP: box.dir },
  });
  expect(stdout).toBe("git own\ngh theirs");
});
