import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { GoalError } from "../../src/goal/errors";
import { COMMIT, settingsWith, workspace } from "../proof/workspace";

const FINGERPRINT = "find .git -type f -exec cksum {} + | sort";

test("a snapshot follows content, whatever is staged, committed or hidden from git", async () => {
  const { project, newProjectFiles, shell, changesBy } = workspace({ a: "1", b: "1", c: "1" });
  shell("echo dirty > c; echo new > untracked");
  const start = await project.snapshot();
  expect(await changesBy("git add -A; git commit -qm all; touch a")).toEqual([]);
  const hide = "git update-index --assume-unchanged a; git update-index --skip-worktree b; echo d >> .git/info/exclude";
  expect(await changesBy(`${hide}; printf 2 > a; rm b; echo > d; chmod +x c`)).toEqual([
    "modified a",
    "deleted b",
    "modified c",
    "added d",
  ]);
  shell("printf 1 > a; printf 1 > b; rm d; chmod -x c");
  expect(await newProjectFiles().snapshot()).toBe(start);
});

test("the person's repo is left byte for byte, and none of its hooks, filters or monitors run", async () => {
  const { project, shell, home } = workspace({ a: "1", ".gitattributes": "* filter=spy text" });
  shell(`echo 2 > a; git stash -q; printf '#!/bin/sh\\ntouch ${home}/ran\\n' > ../spy; chmod +x ../spy
    for key in core.fsmonitor filter.spy.clean filter.spy.smudge diff.external; do git config $key ${home}/spy; done
    mkdir -p .git/hooks; cp ../spy .git/hooks/post-index-change; cp ../spy .git/hooks/reference-transaction`);
  const before = shell(FINGERPRINT);
  const start = await project.snapshot();
  shell("echo 3 > a");
  await project.diff(
    start,
    (await project.runChecks(settingsWith({ check: ["echo > out"] }))).snapshot,
    settingsWith(),
  );
  await project.placeCopy(join(home, "copy"));
  expect(shell(FINGERPRINT)).toBe(before);
  expect(existsSync(join(home, "ran"))).toBe(false);
});

test("ignored files and .goals/ are left out, unless git tracks them", async () => {
  const { changesBy } = workspace(
    { ".gitignore": "*.log\n", "kept.log": "1" },
    { setUp: `${COMMIT}; git add -f kept.log` },
  );
  expect(await changesBy("echo 2 | tee kept.log other.log; mkdir .goals; echo > .goals/x")).toEqual([
    "modified kept.log",
  ]);
});

test("a plain folder gets no .git, and its dependencies are left out", async () => {
  const { changesBy, root } = workspace({}, { setUp: "" });
  expect(await changesBy("mkdir node_modules __pycache__; echo | tee node_modules/x __pycache__/y z")).toEqual([
    "added z",
  ]);
  expect(existsSync(join(root, ".git"))).toBe(false);
});

test("snapshots see into submodules, and into repos nested at any depth", async () => {
  const setUp = `(mkdir ../lib; cd ../lib; echo 1 > a; echo '*.o' > .gitignore; ${COMMIT}); git init -q
    git -c protocol.file.allow=always submodule -q add ../lib lib; git commit -qm lib`;
  const { changesBy } = workspace({}, { setUp });
  const edits = "echo 2 | tee lib/a lib/a.o; git init -q x; git init -q x/y; git init -q empty; echo > x/y/z";
  expect(await changesBy(edits)).toEqual(["modified lib/a", "added x/y/z"]);
  expect(await changesBy("true")).toEqual([]);
});

test("a linked worktree is a root like any other", async () => {
  const { changesBy } = workspace({ a: "1" }, { setUp: `${COMMIT}; git worktree add -q side`, root: "side" });
  expect(await changesBy("echo 2 | tee a ../a")).toEqual(["modified a"]);
});

test("a monorepo subfolder has its own paths, and the ignore rules from above it", async () => {
  const files = { ".gitignore": "*.log\n/packages/*/dist/\n/top\n", "packages/a/x": "1", "packages/b/x": "1" };
  const { changesBy } = workspace(files, { root: "packages/a" });
  expect(await changesBy("mkdir dist; echo 2 | tee x ../b/x a.log dist/y top")).toEqual(["added top", "modified x"]);
});

test("files may have odd names, and may turn into folders or links", async () => {
  const { changesBy } = workspace({ file: "1", "folder/a": "1", "linked/a": "1" });
  const script = `rm -r file folder linked; mkdir file; echo | tee file/a folder ':!é *' 'two\nlines'; ln -s file linked; mkfifo pipe`;
  expect((await changesBy(script)).sort()).toEqual([
    "added :!é *",
    "added file/a",
    "added folder",
    "added linked",
    "added two\nlines",
    "deleted file",
    "deleted folder/a",
    "deleted linked/a",
  ]);
});

test("a huge file counts by its content, and is not copied", async () => {
  const { project, shell, changesBy, dir } = workspace();
  const start = await project.snapshot();
  expect(await changesBy("head -c 17000000 /dev/urandom > big")).toEqual(["added big"]);
  expect(await changesBy("printf ab | dd of=big bs=1 seek=9000000 conv=notrunc")).toEqual(["modified big"]);
  expect(Number.parseInt(shell(`du -sk ${dir}`), 10)).toBeLessThan(1000);
  expect(await project.diff(start, await project.snapshot(), settingsWith())).toContain("Large file added");
});

test("the baseline outlives the person's repo", async () => {
  const { project, shell } = workspace({ a: "original\n" });
  const start = await project.snapshot();
  shell("rm -rf .git; echo new > a");
  expect(await project.diff(start, await project.snapshot(), settingsWith())).toContain("-original\n+new");
});

test("snapshot takers that share a folder agree, from their first snapshot on", async () => {
  const { newProjectFiles } = workspace({ a: "1", b: "2" });
  const snapshots = await Promise.all([1, 2, 3, 4].map(() => newProjectFiles().snapshot()));
  expect(new Set(snapshots).size).toBe(1);
});

test("a git error or a lost folder is an error, never an unchanged snapshot", async () => {
  const { project, shell, dir, root } = workspace({ a: "1" });
  const start = await project.snapshot();
  await expect(project.changes(start, "f".repeat(40))).rejects.toThrow(GoalError);
  await expect(project.changes(start, "--output=x")).rejects.toThrow("not one of this goal's saved copies");
  shell(`rm -r ${root}`, dir);
  await expect(project.snapshot()).rejects.toThrow(GoalError);
});

test("a damaged index is rebuilt", async () => {
  const { project, shell, dir } = workspace({ a: "1" });
  const start = await project.snapshot();
  shell(`echo torn > ${dir}/snapshots/index`);
  expect(await project.snapshot()).toBe(start);
});

test("--paths reports the agent's edits outside it, and not the person's", async () => {
  const { project, shell } = workspace({ "src/a": "", "docs/b.md": "", c: "", d: "" });
  const start = await project.snapshot();
  shell("echo 1 | tee c d");
  const edit = { snapshot: await project.snapshot(), files: ["c", "d"] };
  shell("echo 2 | tee src/a docs/b.md d");
  const snapshot = await project.snapshot();
  expect(await project.describe(start, snapshot, settingsWith({ paths: ["./src/", "*.md"] }), [edit])).toEqual({
    snapshot,
    changed: 4,
    first: ["c", "d", "docs/b.md", "src/a"].map((path) => ({ path, change: "modified" })),
    outside: ["d"],
  });
});

test("a diff has protected files first, is bounded, and shows no secret or escape", async () => {
  const { project, write } = workspace({ "a.js": "", "test/z.test.js": "old\n" });
  const start = await project.snapshot();
  write({ "a.js": `password=hunter2 \x1b[2J\n${"line\n".repeat(50_000)}`, "test/z.test.js": "new\n" });
  const diff = await project.diff(start, await project.snapshot(), settingsWith());
  expect(diff).toMatch(/^diff --git a\/test\/z.test.js[\s\S]*password=\[REDACTED\] \n[\s\S]*more lines\n$/);
  expect(diff.length).toBeLessThan(40_000);
});
