import { expect, test } from "vitest";
import { CLAIM, project } from "../cli/harness";

const lines = (first, last) => `${first}\n${"-\n".repeat(8)}${last}\n`;

test("a file whose local edits are hidden from git stays hidden once the goal's change to it is committed", async () => {
  const files = { "assumed.ini": lines("a", "key="), "skipped.ini": lines("a", "key=") };
  const { sandbox, person, open, fix } = project(files);
  const write = (first) => Object.keys(files).map((name) => sandbox.write(name, lines(first, "key=mine")));
  sandbox.git("update-index", "--assume-unchanged", "assumed.ini");
  sandbox.git("update-index", "--skip-worktree", "skipped.ini");
  write("a");
  await open();
  fix();
  write("agent");
  await person("finish", ...CLAIM);
  expect((await person.json("commit")).files).toEqual(["answer.txt", "assumed.ini", "skipped.ini"]);
  expect(sandbox.git("show", "HEAD")).not.toContain("key=mine");
  expect(sandbox.git("status", "--porcelain")).toBe("");
});

test("a filter whose script is in the project keeps a secret out of the commit, as it does for git", async () => {
  const { sandbox, person, open, fix } = project({
    ".gitattributes": "*.ini filter=strip\n",
    "strip.sed": "s/=.*/=/\n",
  });
  await open();
  fix();
  sandbox.write("new.ini", "key=mine\n");
  await person("finish", ...CLAIM);
  sandbox.git("config", "filter.strip.clean", "sed -f no-such.sed");
  expect((await person("commit")).stderr).toMatch(/could not store.*external filter/);
  sandbox.git("config", "filter.strip.clean", "sed -f strip.sed %f");
  await person("commit");
  expect(sandbox.git("show", "HEAD:new.ini")).toBe("key=");
});

test("a new file is not committed once the person has had git ignore it", async () => {
  const { sandbox, person, open, fix } = project();
  await open();
  fix();
  sandbox.write("local.ini", "key=mine\n");
  await person("finish", ...CLAIM);
  sandbox.write(".git/info/exclude", "local.ini\n");
  expect((await person.json("commit")).files).toEqual(["answer.txt"]);
});
