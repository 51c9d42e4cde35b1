import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { backlogsOf } from "../../src/backlog/journal";
import { BRANCH, itemFor, runPlayed } from "../backlog/played-items";
import { until } from "../support/until";
import { project } from "./harness";

test("status, wait and list mean the backlog, unless the person's own goal is active or more recent", async () => {
  const { sandbox, person, open, agent } = project();
  const own = await open();
  await person("pause");
  let finish: (value?) => void;
  const held = new Promise((resolve) => (finish = resolve));
  const run = runPlayed(sandbox, "- [ ] Unproved", { play: ({ sh }) => held.then(() => sh("touch a")) });
  await until(() => backlogsOf(sandbox.goalHome, sandbox.dir)[0]?.backlog.items.values().next().value?.work);
  // This is the small build that only a plain status has.
  expect(String((await sandbox.goalctl(["status"])).stdout)).toContain("Running: 0 of 1 item landed");
  const waited = person.json("wait");
  finish();
  const { items } = await run;
  expect(await waited).toMatchObject({ exitCode: 6, outcome: "review", backlog: { branch: BRANCH } });
  expect(await person.json("status", "--watch")).toMatchObject({ exitCode: 6, backlog: { branch: BRANCH } });

  const status = await person.json("status");
  expect(status).toMatchObject({ goal: { id: own.id }, backlog: { outcome: "review" } });
  expect(status.text).toMatch(/^Backlog goals\/night\n.*goalctl approve 1.*also open here/s);
  expect((await person("list", "--here", "--open")).stdout).toMatch(
    new RegExp(`^Backlog goals/night in .*\nNeeds you.*\n +1 +${items[0].goalId.slice(0, 8)} +review[^]*answer 42`),
  );
  expect((await person.json("status", "--id", own.id)).backlog).toBeUndefined();
  expect((await agent("s1").json("list")).backlogs).toEqual([]);
  expect((await person.json("list", "--cwd", sandbox.root)).backlogs).toEqual([]);

  await person("resume");
  expect((await person("status")).stdout).toMatch(/^Goal ID.*also a backlog here. Needs you/s);
});

test("a backlog is pruned once it is merged and nothing is left, and its items stay done", async () => {
  const { sandbox, person } = project();
  const list = [itemFor("a"), "- [ ] Unproved"];
  await runPlayed(sandbox, list);
  const { dir, backlog } = backlogsOf(sandbox.goalHome, sandbox.dir)[0];
  const prune = (...more) => person.json("prune", "--older-than", "0", ...more);
  const skip = (verb) => person("backlog", verb, "2", "--cwd", sandbox.dir);
  await skip("skip");
  expect((await prune("--dry-run")).backlogs).toEqual([]);
  sandbox.git("merge", "--squash", BRANCH);
  sandbox.git("commit", "-qm", "Last night");
  await skip("retry");
  expect((await prune("--dry-run")).backlogs).toEqual([]);
  await skip("skip");
  expect((await person.json("prune")).backlogs).toEqual([]);
  expect((await prune("--dry-run")).backlogs).toEqual([backlog.id]);
  expect(existsSync(join(dir, "copies"))).toBe(true);

  expect(await prune()).toMatchObject({ backlogs: [backlog.id], pruned: [expect.any(String), expect.any(String)] });
  expect(readdirSync(dir)).toEqual(["journal.jsonl"]);
  expect((await person("list")).stdout).toBe("There are no goals.\n");
  expect(sandbox.git("branch", "--list", "goals/night-kept/*")).toContain("unproved");
  const again = await runPlayed(sandbox, [itemFor("a"), itemFor("b")]);
  expect(again.items.map(({ status }) => status)).toEqual(["done-before", "complete"]);
  expect(sandbox.git("rev-parse", `${BRANCH}~`)).toBe(sandbox.git("rev-parse", "main"));
  expect((await person.json("status")).backlog.id).toBe(backlog.id);
});

test("a run takes the list and the flags of the last one, and only the commands that were accepted", async () => {
  const { sandbox, person } = project({ "night.md": itemFor("a") });
  const run = (...words) => person.json("backlog", "run", "--cwd", sandbox.dir, ...words);
  expect((await run()).error).toContain("Name the list");
  const secret = `{"key":"ghp_${"a1B2".repeat(9)}"}`;
  const flags = ["--guard", "true", "--hidden-check", "true && true", "--max-passes", "3", "--jobs", "2"];
  // There is no Copilot here, so each run stops once it has opened the item's goal.
  const first = await run(
    "night.md",
    "--accept-checks",
    ...flags,
    "--",
    "--allow-all-tools",
    "--additional-mcp-config",
    secret,
  );
  expect(sandbox.read(join(backlogsOf(sandbox.goalHome, sandbox.dir)[0].dir, "flags.json"))).not.toContain("ghp_");

  sandbox.write("night.md", `${itemFor("a")}\n${itemFor("b")}`);
  const again = await run();
  expect(again.stderr).toMatch(/As in its last run: --guard true --hidden-check … .*--jobs 2 -- --allow-all-tools\n/);
  expect(again.stderr).toContain("--additional-mcp-config held a secret");
  expect(again.stderr).not.toMatch(/no --check|no permission|uncommitted/);
  expect(again.backlog).toMatchObject({
    command: first.backlog.command,
    items: [{ checks: ["test -f a"] }, { checks: [] }],
  });

  const raised = await run("night.md", "--max-passes", "9");
  const { goal } = await person.json("status", "--id", raised.backlog.items[0].goalId);
  expect(goal.settings).toMatchObject({ maxPasses: 9, guard: ["true"] });
  expect(goal.hiddenChecks).toHaveLength(1);
  expect((await run("--forget")).stderr).toMatch(/With no --check.*no permission/s);
});
