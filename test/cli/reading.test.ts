import { appendFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { until } from "../support/until";
import { CLAIM, contentsOf, project } from "./harness";

test("with no goal, status and list succeed and the other reading verbs say why they cannot", async () => {
  const { person } = project();
  expect(await person.json("status")).toMatchObject({ exitCode: 0, ok: true, goal: null });
  expect(await person.json("list")).toMatchObject({ exitCode: 0, goals: [] });
  for (const verb of ["log", "diff", "receipt", "verify"])
    expect(await person.json(verb)).toMatchObject({
      exitCode: 1,
      error: expect.stringContaining("There is no goal here"),
    });
});

test("log, diff and receipt fall back to the latest goal, and show it as it was completed", async () => {
  const { person, sandbox, open, fix } = project();
  await open();
  fix();
  await person("checkpoint", "--note", "Changed the answer");
  expect((await person("diff")).stdout).toContain("-41\n+42\n");
  await person("finish", ...CLAIM);
  sandbox.write("later.txt", "later\n");

  expect((await person.json("diff")).files).toEqual([{ path: "answer.txt", change: "modified" }]);
  expect((await person("log")).stdout).toMatch(
    /opened +Make the answer 42\n.*checkpoint +Changed the answer\n.*complete +Proved/,
  );
  expect((await person("log", "--baseline")).stdout).toBe("$ sh check.sh\nexpected 42, got 41\n[fail, exit 1]\n");
  expect((await person.json("log", "--checks")).checks).toMatchObject([{ command: "sh check.sh", result: "pass" }]);
  expect((await person("receipt")).stdout).toMatch(
    /^## Goal achieved[\s\S]*\| `sh check.sh` \| check \| fail \| pass \|/,
  );
  expect((await person.json("receipt")).receipt).toMatchObject({ basis: "proved", files: [{ path: "answer.txt" }] });
});

test("verify holds only on the same files with the checks green again, and stores nothing", async () => {
  const { person, sandbox, open, fix, journal } = project({ ".gitignore": "broken\n" });
  const { id } = await open("--guard", "test ! -e broken");
  expect((await person("verify")).stderr).toContain("no proof to verify: its status is active");
  fix();
  await person("finish", ...CLAIM);
  const stored = contentsOf(dirname(journal(id)));
  expect(await person.json("verify")).toMatchObject({ exitCode: 0, ok: true, basis: "proved", changed: [] });

  sandbox.write("answer.txt", "42");
  expect(await person("verify")).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining("answer.txt (modified)"),
  });
  fix();
  sandbox.write("broken", "");
  expect(await person.json("verify")).toMatchObject({
    exitCode: 1,
    changed: [],
    checks: [{ result: "pass" }, { result: "fail" }],
  });
  expect(contentsOf(dirname(journal(id)))).toEqual(stored);
});

test("verify runs the hidden checks for the person, and never for the agent", async () => {
  const { person, agent, sandbox, open, fix } = project({ ".gitignore": "broken\n" });
  const { id } = await open("--hidden-check", "test ! -e broken");
  fix();
  await person("finish", ...CLAIM);
  expect(await person.json("verify")).toMatchObject({ exitCode: 0, hiddenChecks: [{ state: "pass" }] });
  sandbox.write("broken", "");
  const failed = await person("verify");
  expect(failed).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("hidden-1: fail") });
  expect(failed.stdout + failed.stderr).not.toContain("broken");
  expect(await agent("s1").json("verify", "--id", id)).toMatchObject({
    ok: true,
    hiddenChecks: [{ state: "unrun" }],
  });
});

test("what a check writes does not break the next verification", async () => {
  const { person, open, fix } = project();
  await open("--guard", "echo $$ > report-$$.txt");
  fix();
  await person("finish", ...CLAIM);
  expect([(await person("verify")).exitCode, (await person("verify")).exitCode]).toEqual([0, 0]);
});

test("list shows every folder's goals, and narrows to this folder or to the open ones", async () => {
  const { person, sandbox, open } = project();
  sandbox.write("../elsewhere/file", "");
  await person("open", "Far away", "--cwd", join(sandbox.root, "elsewhere"));
  await open();
  await person("cancel");
  const objectives = async (...args: string[]) =>
    (await person.json("list", ...args)).goals.map(({ objective }) => objective);
  expect(await objectives()).toEqual(["Make the answer 42", "Far away"]);
  expect(await objectives("--here")).toEqual(["Make the answer 42"]);
  expect(await objectives("--open")).toEqual(["Far away"]);
});

test("a damaged line and an unreadable goal are both shown", async () => {
  const { person, open, journal } = project();
  const { id } = await open();
  appendFileSync(journal(id), "rubbish\n");
  expect((await person("status")).stdout).toMatch(/Warnings: Line \d+ of .* is damaged/);
  expect((await person("log")).stderr).toContain("is damaged");
  writeFileSync(journal(id), "rubbish\n");
  for (const verb of ["status", "list", "prune"])
    expect((await person(verb)).stderr).toContain(`goal ${id} cannot be read`);
});

test("status --watch prints what changes, and exits with the outcome", async () => {
  const { person, sandbox, open } = project();
  await open();
  const watch = sandbox.goalctl(["status", "--watch"]);
  let seen = "";
  watch.stdout?.on("data", (chunk) => {
    seen += chunk;
  });
  await until(() => seen.includes("Status: active"));
  await person("block", "--blocker", "Run az login first");
  const { exitCode, stdout } = await watch;
  expect(exitCode).toBe(3);
  expect(String(stdout).match(/^(Objective|Status): \w+/gm)).toEqual([
    "Status: active",
    "Objective: Make",
    "Status: blocked",
  ]);
});
