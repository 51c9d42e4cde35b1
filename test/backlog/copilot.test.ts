import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { expect, test } from "vitest";
import { backlogsOf } from "../../src/backlog/journal";
import { askToStop } from "../../src/backlog/requests";
import { createSandbox } from "../support/sandbox";
import { bash, goalTool, inOrder, say } from "../support/script";
import { until } from "../support/until";

const LIST = "- [ ] Make alpha\n  - check: `test -f alpha`\n- [ ] Make beta $(touch ran)\n  - check: `test -f beta`\n";
const finish = goalTool("finish", { summary: "Made the file that the check asks for." });

test("in the background, two real Copilots work side by side, and the one that conflicts mends it in its own session", async () => {
  const sandbox = createSandbox({ "night.md": LIST, shared: "old\n" });
  const landed = () => sandbox.git("rev-list", "--count", "main..goals/night") === "1";
  const alpha = inOrder([bash("touch alpha; echo alpha > shared"), finish, say("Done.")]);
  const beta = inOrder([
    () => until(landed).then(() => bash("touch beta; echo beta > shared")),
    ...[finish, say("Done."), bash("echo both > shared"), finish, say("Done.")],
  ]);
  const isBeta = ({ body }) => JSON.stringify(body.messages).includes("<objective>Make beta");
  const { requests } = await sandbox.startModel(async (request) => ({
    ...(await (isBeta(request) ? beta : alpha)(request)),
    credits: 1,
  }));
  const notices = [];
  const server = createServer(async (request, reply) => {
    notices.push(await json(request));
    reply.end();
  }).listen(0, "127.0.0.1");
  sandbox.onCleanUp(() => server.close());
  sandbox.onCleanUp(async () => {
    for (const journal of backlogsOf(sandbox.goalHome, sandbox.dir)) {
      askToStop(journal);
      await until(() => !journal.isRunning);
    }
  });
  await once(server, "listening");
  const flags = ["--jobs", "2", "--accept-checks", "--notify-url", `http://127.0.0.1:${server.address().port}/secret`];
  const started = await sandbox.goalctl([
    "backlog",
    "run",
    "night.md",
    "--background",
    ...flags,
    "--",
    "--allow-all-tools",
  ]);
  expect(started.stdout, String(started.stderr)).toContain("The backlog is under way.");
  await until(() => notices.length > 0);
  const { exitCode, stdout, stderr } = await sandbox.goalctl(["backlog", "status", "--json"]);

  const item = { status: "complete", basis: "proved" };
  expect({ exitCode, ...JSON.parse(String(stdout)) }, String(stderr)).toMatchObject({
    ...{ exitCode: 0, ok: true, outcome: "achieved" },
    backlog: { branch: "goals/night", credits: requests.length, items: [item, item] },
  });
  expect(notices).toMatchObject([{ outcome: "achieved", credits: requests.length }]);
  expect(stdout).toContain("goalctl backlog run night.md --jobs 2 --accept-checks --notify-url … -- --allow-all-tools");
  const sentBack = requests.find(({ lastPrompt }) => lastPrompt.includes("Resolve the conflict markers in shared"));
  expect(JSON.stringify(sentBack.body.messages)).toContain("echo beta > shared");
  expect(sandbox.git("ls-tree", "--name-only", "goals/night")).toBe("alpha\nbeta\nnight.md\nshared");
  expect(sandbox.git("status", "--porcelain")).toBe("");
  expect((await sandbox.goalctl(["backlog", "report"])).stdout).toContain("2 of 2 items landed on goals/night");
});

test("a dry run shows the list and starts nothing, and wrong usage exits 2", async () => {
  const sandbox = createSandbox({}, { git: false });
  const dry = await sandbox.goalctl(["backlog", "run", "-", "--dry-run"], { input: LIST });
  expect(dry.stdout).toContain("1. Make alpha\n  check: test -f alpha\n2. Make beta");
  expect(dry.stderr).toContain("will not run without --accept-checks");
  expect(JSON.parse(String((await sandbox.goalctl(["backlog", "status", "--json"])).stdout)).backlog).toBeNull();
  for (const [args, message] of [
    [["run", "-"], "needs a git repo"],
    [["run", "-", "--jobs", "0"], '--jobs is "0"'],
    [["statsu"], "Did you mean"],
  ]) {
    const result = await sandbox.goalctl(["backlog", ...args], { input: LIST });
    expect(result).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
  }
});
