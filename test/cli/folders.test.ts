import { mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { explainSystemError } from "../../src/cli/system-error";
import { git, gitEnvironment } from "../../src/workspace/git";
import { GOAL } from "../support/goals";
import { GOAL_SHELL, GOALCTL } from "../support/sandbox";
import { CLAIM, project } from "./harness";

test("a goal whose project was moved is pointed out, and one command brings it along with its baseline", async () => {
  const { sandbox, open, fix, as, person } = project();
  const { id } = await open();
  fix();
  expect((await person("reattach", "--id", id)).stderr).toContain("is still there");
  const moved = join(sandbox.root, "moved");
  renameSync(sandbox.dir, moved);
  const there = as({ GOAL_SYSTEM_CWD: moved });
  expect((await there("status")).stderr).toContain(`goalctl reattach --id ${id.slice(0, 8)}`);
  expect((await as({ GOAL_SYSTEM_CWD: moved, COPILOT_CLI: "1" })("reattach")).stderr).toContain("Only the user");
  expect((await there.json("reattach")).goal).toMatchObject({ id, cwd: moved });
  expect((await there.json("finish", ...CLAIM)).goal).toMatchObject({ id, basis: "proved" });
});

test("a relative state folder inside the project is found from a subfolder, and is no part of the work", async () => {
  const { sandbox, fix } = project({ "src/a.txt": "a\n" });
  sandbox.env.GOAL_SHELL_HOME = ".state";
  const below = { cwd: sandbox.path("src") };
  await sandbox.goalctl(["open", ...GOAL]);
  fix();
  expect((await sandbox.goalctl(["finish", ...CLAIM], below)).exitCode).toBe(0);
  sandbox.write(".state/preferences.json", "{}");
  expect((await sandbox.goalctl(["verify"], below)).exitCode).toBe(0);
  expect(sandbox.git("status", "--porcelain")).toBe(" M answer.txt");
});

test.each([
  [GOALCTL, "status"],
  [GOALCTL, "run x"],
  [GOAL_SHELL, "--goal x"],
])("%s %s says in one sentence that the current folder was deleted", async (program, words) => {
  const { sandbox } = project();
  const cwd = join(sandbox.root, "gone");
  mkdirSync(cwd);
  const script = `rmdir "$PWD" && exec "$0" "$1" ${words}`;
  const { stderr, failed } = await sandbox.run("sh", ["-c", script, process.execPath, program], { cwd });
  expect({ stderr, failed }).toEqual({
    stderr: "The current folder no longer exists; `cd` to one that does.",
    failed: true,
  });
});

test("a folder that may not be written to draws a sentence, and a bug keeps its stack", () => {
  const refusal = { code: "EROFS", syscall: "link", path: "/state/index" };
  expect(explainSystemError(Object.assign(new Error("EROFS: read-only file system, link"), refusal)).message).toBe(
    "Cannot use /state/index: read-only file system. Make it writable, or set GOAL_SHELL_HOME to a folder that is.",
  );
  const bug = new TypeError("x is not a function");
  expect(explainSystemError(bug)).toBe(bug);
});

test("git keeps a safe.directory that the environment gives, and no other setting from there", async () => {
  const { sandbox } = project();
  const env = gitEnvironment({
    ...sandbox.env,
    ...{ GIT_CONFIG_COUNT: "2", GIT_CONFIG_KEY_0: "core.autocrlf", GIT_CONFIG_VALUE_0: "true" },
    ...{ GIT_CONFIG_KEY_1: "safe.directory", GIT_CONFIG_VALUE_1: "/workspace" },
  });
  const settings = String(await git(["config", "--list"], { cwd: sandbox.dir, env }));
  expect(settings).toContain("safe.directory=/workspace");
  expect(settings).not.toContain("autocrlf");
});
