import { chmodSync } from "node:fs";
import { expect, test } from "vitest";
import { localEngine } from "../../src/integrations/requests/dispatch";
import { subjectOf } from "../../src/landing/subject";
import { CLAIM, project } from "../cli/harness";

const lines = (first, last) => `${first}\n${"-\n".repeat(8)}${last}\n`;

test("commit takes the goal's change, and leaves the person's edits from before, during and after it", async () => {
  const { sandbox, person, agent, open, fix } = project({ "both.txt": lines("a", "z"), "mine.txt": "1\n" });
  sandbox.write("both.txt", lines("a", "mine"));
  sandbox.write("staged.txt", "staged\n");
  sandbox.git("add", "staged.txt");
  const { id } = await open();
  expect((await person("commit")).stderr).toContain("Only a complete goal can be committed");
  await person("pause");
  await (await localEngine(sandbox.goalHome, id, sandbox.env)).session.noteIdle(0);
  sandbox.write("mine.txt", "2\n");
  await person("resume");
  fix();
  sandbox.write("both.txt", lines("agent", "mine"));
  await person("finish", ...CLAIM);
  sandbox.write("answer.txt", "42\nlater\n");
  expect((await person("diff", "--patch")).stdout).toMatch(/^(?!.*later).*\+42/s);
  expect((await agent("s")("commit")).stderr).toContain("Only the user can commit");

  const before = sandbox.git("status", "--porcelain");
  sandbox.write(".git/hooks/pre-commit", "#!/bin/sh\ntest -e .git/allow || { echo lint failed; exit 1; }\n");
  chmodSync(sandbox.path(".git/hooks/pre-commit"), 0o755);
  expect((await person("commit")).stderr).toMatch(/Nothing was committed.*lint failed/);
  expect([sandbox.git("log", "--format=%s"), sandbox.git("status", "--porcelain")]).toEqual(["Start", before]);

  sandbox.write(".git/allow", "");
  expect(await person.json("commit")).toMatchObject({ exitCode: 0, files: ["answer.txt", "both.txt"] });
  expect([sandbox.git("show", "HEAD:answer.txt"), `${sandbox.git("show", "HEAD:both.txt")}\n`]).toEqual([
    "42",
    lines("agent", "z"),
  ]);
  expect(sandbox.git("status", "--porcelain")).toBe(" M answer.txt\n M both.txt\n M mine.txt\nA  staged.txt");
  expect(sandbox.read("both.txt")).toBe(lines("agent", "mine"));
  expect(sandbox.git("log", "-1", "--format=%B")).toMatch(
    /ake the answer 42\n\n> Set the answer to 42\.\n\n- Proved: .*Basis: proved/s,
  );
  expect((await person("commit")).stderr).toContain("There is nothing to commit");
});

test("a change that overlaps the person's uncommitted lines is not committed in part", async () => {
  const { sandbox, person, open, fix } = project();
  sandbox.write("answer.txt", "40\n");
  await open();
  fix();
  sandbox.write("new.txt", "new\n");
  await person("finish", ...CLAIM);
  expect((await person("commit")).stderr).toContain("Nothing was committed: the goal's change to answer.txt");
  expect(sandbox.git("log", "--format=%s")).toBe("Start");
});

test.each([
  [
    "refactor: move helpers to lib/util.js and short-flag parsing to lib/short.js, with no change in behaviour at all",
    "refactor: move helpers to lib/util.js",
  ],
  ["Fix(parser): Handle CRLF. Keep LF as it is.", "fix(parser): handle CRLF"],
  [
    "Add a --strict option that throws on unknown flags in place of ignoring them",
    "feat: add a --strict option that throws on unknown flags in place of ignoring them",
  ],
  ["Fixes #12 [skip ci]", "feat: fixes issue #12 (skip ci)"],
])("the subject for %j is whole, with one prefix", (objective, subject) => {
  expect(subjectOf(objective, { form: "conventional", capitalised: false }, null)).toBe(subject);
});

test("commit proves exactly the files that it commits", async () => {
  const { sandbox, person } = project({ ".gitignore": "lib/\n", "main.txt": "" });
  sandbox.write("mine.txt", "Not committed.\n");
  await person("open", "Add the rate", "--check", "cat lib/rate.txt mine.txt", "--inspector", "never");
  sandbox.write("main.txt", "Reads the rate.\n");
  sandbox.write("lib/rate.txt", "20\n");
  await person("finish", ...CLAIM);
  await person("approve");
  expect((await person("commit")).stderr).toContain("needs lib/rate.txt (ignored by `lib/` in .gitignore)");

  await person("reject", "Commit the rate too");
  sandbox.write(".gitignore", "");
  await person("finish", ...CLAIM);
  expect((await person("commit")).stderr).toMatch(
    /Nothing was committed.*fails on the committed files alone.*mine.txt/,
  );
  expect(sandbox.git("log", "--format=%s")).toBe("Start");
  sandbox.git("add", "mine.txt");
  sandbox.git("commit", "-qm", "Mine");
  expect((await person.json("commit")).files).toEqual([".gitignore", "lib/rate.txt", "main.txt"]);
});
