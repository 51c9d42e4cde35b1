import { readdirSync, readFileSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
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
const hasLfs = !execaSync("git", ["lfs", "version"], { reject: false }).failed;

test("a job for each item, then one that pushes what passes together and opens the pull request", async () => {
  const box = createSandbox({ "night.md": LIST });
  const hidden = 'echo "$RUNNER_TEMP" >> "$HUB.ran" # unseen';
  const { stdout, stderr } = await box.goalctl([...ARGS, "--hidden-check", hidden, "--", "--allow-all-tools"]);
  expect([stdout.includes("unseen"), stderr]).toEqual([false, expect.stringContaining("secret GOAL_HIDDEN_CHECK_1")]);
  const workflow = parseYaml(stdout);
  expect(Object.keys(workflow?.jobs ?? {}), stderr).toEqual(["item-1", "item-2", "item-3", "land", "publish"]);
  expect(workflow.jobs["item-2"].needs).toEqual(["item-1"]);
  const finish = goalTool("finish", { summary: "Made the file that the check asks for." });
  const scripts = Object.fromEntries(
    ["alpha", "beta", "gamma"].map((name) => [
      name,
      inOrder([bash(`env | grep GOAL_; touch ${name}`), finish, say("VERDICT: PASS"), say("Done.")]),
    ]),
  );
  const model = await box.startModel(async (request) => ({
    ...(await scripts[/<objective>Make (\w+)/.exec(JSON.stringify(request.body.messages))[1]](request)),
    credits: 1,
  }));
  const runner = new Runner(box, workflow);
  runner.origin = join(box.root, "origin.git");
  box.git("clone", "--quiet", "--bare", ".", runner.origin);

  expect((await runner.job("item-1")).log).toContain("::error::Set the secret GOAL_HIDDEN_CHECK_1");
  runner.secrets.GOAL_HIDDEN_CHECK_1 = hidden;

  const first = await Promise.all([runner.job("item-1"), runner.job("item-3")]);
  for (const { ok, log } of [...first, await runner.job("item-2")]) expect(ok, log).toBe(true);
  const { ok, log, summary, cwd } = await runner.job("land");
  expect(ok, log).toBe(false);
  expect(summary, log).toMatch(
    /2 of 3 items landed[\s\S]*Not included[\s\S]*Make gamma[\s\S]*passed alone[\s\S]*12 credits/,
  );
  expect(JSON.stringify(model.requests)).toMatch(/^(?!.*unseen).*GOAL_FOLDER=/);
  expect(readFileSync(`${runner.hub}.ran`, "utf8")).toContain(dirname(cwd));

  const published = await runner.job("publish");
  expect([published.ok, readdirSync(published.cwd).sort()], published.log).toEqual([true, [".git", "night.md"]]);
  expect(box.git("-C", runner.origin, "diff", "--name-only", "main", "goals/night-7-1")).toBe("alpha\nbeta");
  const { pulls } = JSON.parse(readFileSync(runner.hub, "utf8"));
  expect(pulls).toEqual([{ head: "goals/night-7-1", base: "main", body: expect.stringContaining(summary.trim()) }]);
  for (const text of [stderr, pulls[0].body]) expect(text).toContain("set the secret GOAL_SHELL_PR_TOKEN");
});

test("the only job that may write, or has a token that may, installs nothing and runs none of the project", async () => {
  const { stdout } = await createSandbox({ "night.md": LIST }).goalctl([...ARGS, "--setup", "npm ci"]);
  const { publish, ...others } = parseYaml(stdout).jobs;
  expect(JSON.stringify(others)).not.toMatch(/"write"|PR_TOKEN|\$\{\{ github\.token/);
  expect(JSON.stringify(publish)).not.toMatch(/goalctl|npm|node|BACKLOG|SETUP/);
});

test.runIf(hasLfs)("an item's LFS file reaches the server with its content, or the item does not land", async () => {
  const list = "- [ ] Draw it\n  - check: `grep -q pixels logo.bin`\n";
  const box = createSandbox({ "night.md": list, ".gitattributes": "*.bin filter=lfs diff=lfs merge=lfs -text\n" });
  box.env.GIT_CONFIG_GLOBAL = join(box.root, "gitconfig");
  box.git("lfs", "install", "--skip-repo");
  const runner = new Runner(box, parseYaml((await box.goalctl([...ARGS, "--", "--allow-all-tools"])).stdout));
  box.git("clone", "--quiet", "--bare", ".", "../origin.git");
  runner.origin = `file://${box.root}/origin.git`;
  const finish = goalTool("finish", { summary: "Made the file that the check asks for." });
  await box.startModel(inOrder([bash("echo pixels > logo.bin"), finish, say("VERDICT: PASS"), say("Done.")]));
  const item = await runner.job("item-1");
  expect(item.ok, item.log).toBe(true);

  const result = join(runner.artifacts, "item-1");
  const content = join(
    result,
    readdirSync(result).find((name) => name.endsWith(".lfs")),
  );
  renameSync(content, box.path("../aside"));
  expect((await runner.job("land")).summary).toMatch(/0 of 1 item landed.*LFS files is missing/s);
  expect((await runner.job("publish")).log).toContain("nothing to push");
  renameSync(box.path("../aside"), content);
  for (const { ok, log } of [await runner.job("land"), await runner.job("publish")]) expect(ok, log).toBe(true);
  box.git("clone", "--quiet", "--branch=goals/night-7-1", runner.origin, "../fresh");
  expect([box.git("-C", "../fresh", "show", "HEAD:logo.bin"), box.read("../fresh/logo.bin")]).toEqual([
    expect.stringContaining("oid sha256:"),
    "pixels\n",
  ]);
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
  const { stdout } = await createSandbox({ "night.md": LIST }).goalctl([
    ...ARGS,
    "--setup",
    "npm ci",
    "--hidden-check=true",
  ]);
  expect(stdout).toContain("item-3:");
  expect(execaSync("actionlint", ["-"], { input: stdout, reject: false })).toMatchObject({ stdout: "", exitCode: 0 });
});

test("a token of the person's opens the pull request, so that their CI starts, and does not push", async () => {
  const box = createSandbox({ "night.md": LIST });
  const { steps } = parseYaml((await box.goalctl(ARGS)).stdout).jobs.publish;
  const { run, env } = steps.find(({ name }) => name?.includes("pull request"));
  expect(env.PR_TOKEN).toContain("secrets.GOAL_SHELL_PR_TOKEN");
  for (const name of ["report.md", "branch.bundle"]) box.write(`landed/${name}`, "");
  const recorders = 'git() { if [ "$1" = -c ]; then echo "git $GH_TOKEN"; fi; }; gh() { echo "gh $GH_TOKEN"; }';
  const { stdout } = await box.run("bash", ["-ec", `${recorders}\n${run}`], {
    env: { GH_TOKEN: "own", PR_TOKEN: "theirs", RUNNER_TEMP: box.dir },
  });
  expect(stdout).toBe("git own\ngh theirs");
});
