import { expect, test } from "vitest";
import { CLAIM, project } from "./harness";

test("resuming a goal that nobody hosts says how to go on", async () => {
  const { person, open } = project();
  await open();
  expect((await person.json("pause")).goal.status).toBe("paused");
  expect(await person.json("resume")).toMatchObject({
    text: expect.stringContaining("goalctl run"),
    goal: { status: "active" },
  });
});

test("set takes a name and a value, goal flags, or the objective, and says where a late check gets its baseline", async () => {
  const { person, open, goal } = project();
  await open("--guard", "true");
  expect((await person("set", "max-time", "90m")).stdout).toBe("Changed.\nmaxTime: 1h30m\n");
  await person("set", "guard", "none");
  await person("set", "objective", "Answer", "everything");
  const { stdout } = await person("set", "--check", "sh check.sh", "--check", "test -f late", "--max-credits", "2.5");
  expect(stdout.match(/.*will first be run on the files from before the work/g)).toEqual([
    "`test -f late` is new, so it will first be run on the files from before the work",
  ]);
  expect(await goal()).toMatchObject({
    objective: "Answer everything",
    settings: { maxTime: 5_400_000, guard: [], check: ["sh check.sh", "test -f late"], maxCredits: 2.5 },
  });
});

test("work in review is sent back with a note, or approved", async () => {
  const { person, sandbox } = project({ "goal.md": "Tidy up\n" });
  await person("open", "--goal-file", sandbox.path("goal.md"), "--inspector", "never");
  await person("finish", ...CLAIM);
  expect((await person.json("reject", "Tidy", "more")).goal).toMatchObject({
    objective: "Tidy up",
    status: "active",
    summary: null,
  });
  await person("finish", ...CLAIM);
  expect(await person.json("approve")).toMatchObject({ exitCode: 0, goal: { basis: "approved", overrides: [] } });
});

test("trust shows all that it trusts, hidden characters included, and can be revoked", async () => {
  const config = { check: ["sh check.sh \u202e# x"], maxPasses: 90 };
  const { person } = project({ ".goal-shellrc.json": JSON.stringify(config) });
  const trusted = async () => (await person.json("trust", "--dry-run")).trusted;
  expect(await trusted()).toBe(false);
  expect((await person("trust")).stdout).toContain(":\n  check: sh check.sh \\u{202e}# x\n  maxPasses: 90\n");
  expect(await trusted()).toBe(true);
  expect((await person("trust", "--revoke")).stdout).toContain("no longer trusted");
  expect(await trusted()).toBe(false);
});

test("prune removes only closed goals that are old enough, and --dry-run none", async () => {
  const { person, open } = project();
  const closed = await open();
  const kept = await open("--replace-existing");
  expect((await person.json("prune")).pruned).toEqual([]);
  expect((await person.json("prune", "--older-than", "0", "--dry-run")).pruned).toEqual([closed.id]);
  expect((await person.json("prune", "--older-than", "0")).pruned).toEqual([closed.id]);
  expect((await person.json("list")).goals).toMatchObject([{ id: kept.id }]);
});
