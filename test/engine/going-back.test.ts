import { chmodSync, lstatSync, readFileSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { localEngine } from "../../src/integrations/requests/dispatch";
import { CLAIM, contentsOf, project } from "../cli/harness";

const TAP =
  'echo "TAP version 13"; n=0; for r in $(cat results); do n=$((n+1)); echo "$r $n - t$n" | tr _ " "; done; echo "1..$n"; ! grep -q not results\n';

/** A goal whose passes each make the given edit, and which is then paused. */
async function afterPasses(files, ...edits) {
  const made = project({ ".gitignore": "*.log\n", ...files });
  const { sandbox, open } = made;
  const { id } = await open();
  const engine = await localEngine(sandbox.goalHome, id, sandbox.env);
  for (const edit of edits) {
    engine.passes.begin();
    edit(sandbox);
    await engine.passes.endTurn({ lastMessage: "", taskSummary: null });
  }
  engine.person.pause();
  await engine.session.noteIdle(0);
  return made;
}

test("a restore brings back added, deleted and executable files and links, touches nothing else, and is undone", async () => {
  const { sandbox, person } = await afterPasses({ "old.txt": "old\n", "run.sh": "true\n" }, (box) => {
    rmSync(box.path("old.txt"));
    box.write("new/file.txt", "new\n");
    chmodSync(box.path("run.sh"), 0o755);
    symlinkSync("run.sh", box.path("link"));
  });
  sandbox.write("build.log", "ignored\n");
  sandbox.write("mine.txt", "written after the pause\n");
  const git = contentsOf(sandbox.path(".git"));
  const isExecutable = () => (lstatSync(sandbox.path("run.sh")).mode & 0o100) !== 0;

  expect((await person("restore", "--pass", "0", "--dry-run")).stdout).toContain("+old");
  expect(sandbox.exists("old.txt")).toBe(false);
  expect((await person("restore", "--pass", "0")).stdout).toMatch(
    /\+old[\s\S]*Put 4 files back as they were before any work. Your own edits to mine.txt were kept/,
  );
  expect([sandbox.read("old.txt"), sandbox.read("build.log"), isExecutable()]).toEqual(["old\n", "ignored\n", false]);
  expect(["new", "link", "mine.txt"].filter((path) => sandbox.exists(path))).toEqual(["mine.txt"]);

  await person("cancel", "--summary", "Not needed now");
  expect((await person("restore", "--undo")).exitCode).toBe(0);
  expect([readlinkSync(sandbox.path("link")), sandbox.exists("old.txt"), isExecutable()]).toEqual([
    "run.sh",
    false,
    true,
  ]);
  expect(readFileSync(sandbox.path("mine.txt"), "utf8")).toBe("written after the pause\n");
  expect(contentsOf(sandbox.path(".git"))).toEqual(git);
});

test("the best pass has the fewest failing tests among those that ran them all, and a stop names it", async () => {
  const results = (text) => (box) => box.write("results", text);
  const { sandbox, person, goal } = await afterPasses(
    { "check.sh": TAP, results: "not_ok not_ok not_ok" },
    ...["ok not_ok ok", "ok not_ok", "not_ok ok not_ok"].map(results),
  );
  expect((await goal()).betterPass).toBe(1);
  expect((await person("status")).stdout).toContain("The checks did better after pass 1. `goalctl restore --best`");
  await person("restore", "--best");
  expect([sandbox.read("results"), (await goal()).betterPass]).toEqual(["ok not_ok ok", null]);
});

test("going back to a weakened check does not make that edit the person's", async () => {
  const original = (box) => box.read("check.sh");
  let text = "";
  const { person, goal } = await afterPasses(
    {},
    (box) => {
      text = original(box);
      box.write("check.sh", "true\n");
    },
    (box) => box.write("check.sh", text),
  );
  await person("restore", "--pass", "1");
  await person("resume");
  expect((await person("finish", ...CLAIM)).stderr).toContain("check.sh");
  expect(await goal()).toMatchObject({ status: "active", personEdits: [] });
});

test("a restore is refused to the agent, on an active goal, and for files that were never seen", async () => {
  const { person, agent } = await afterPasses({}, (box) => box.write("a.txt", "a"));
  expect((await agent("s")("restore", "--best")).stderr).toContain("Only the user can restore");
  expect(await person("restore")).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("Give one of") });
  expect((await person("restore", "--undo")).stderr).toContain("There is no restore to undo.");
  expect((await person("restore", "--pass", "7")).stderr).toContain("There are those of 0, 1,");
  await person("resume");
  expect((await person("restore", "--pass", "0")).stderr).toContain("Pause it first");
});

test("work that waits for review of a changed test is not called worse than the baseline", async () => {
  const { sandbox, person, open, goal } = project({
    "check.sh": "sh test/a.test.sh\n",
    "test/a.test.sh": "[ 1 = 1 ]\n",
  });
  await open();
  sandbox.write("test/a.test.sh", "[ 2 = 2 ]\n");
  await person("finish", ...CLAIM, "--changed-test", "test/a.test.sh: the objective changes the number");
  expect(await goal()).toMatchObject({ outcome: "review", betterPass: null });
});
