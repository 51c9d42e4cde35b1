import fs from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test, vi } from "vitest";
import { Branch } from "../../src/backlog/branch";
import { localEngine } from "../../src/integrations/requests/dispatch";
import { commandFor } from "../cli/harness";
import { createSandbox } from "../support/sandbox";
import { BRANCH, itemFor, runPlayed } from "./played-items";

const doing = (script) => ({ play: ({ sh }) => sh(script) });

test("an item's files pass through a filter whose script is in the project, on their way in and out", async () => {
  const files = { ".gitattributes": "*.ini filter=key\n", "a.ini": "key=\n", ".gitignore": "*.sed\n" };
  const sandbox = createSandbox(files);
  sandbox.write("clean.sed", "s/=.*/=/\n");
  sandbox.write("smudge.sed", "s/=$/=mine/\n");
  for (const way of ["clean", "smudge"]) sandbox.git("config", `filter.key.${way}`, `sed -f ${way}.sed`);
  sandbox.write("a.ini", "key=mine\n");
  await runPlayed(sandbox, [itemFor("a")], doing("touch a; echo more >> a.ini"));
  expect(sandbox.git("show", `${BRANCH}:a.ini`)).toBe("key=\nmore");
  await commandFor(sandbox, {})("backlog", "merge");
  expect(sandbox.read("a.ini")).toBe("key=mine\nmore\n");
});

test("a merge turns a file into a folder, and keeps hidden edits hidden", async () => {
  const sandbox = createSandbox({ lib: "1\n", "a.ini": `a\n${"-\n".repeat(8)}key=\n` });
  sandbox.git("update-index", "--assume-unchanged", "a.ini");
  sandbox.write("a.ini", sandbox.read("a.ini").replace("key=", "key=mine"));
  await runPlayed(sandbox, [itemFor("a")], doing("rm lib; mkdir lib; touch a lib/x; perl -pi -e s/a/b/ a.ini"));
  expect(await commandFor(sandbox, {})("backlog", "merge")).toMatchObject({ exitCode: 0 });
  expect([sandbox.read("lib/x"), sandbox.git("status", "--porcelain")]).toEqual(["", ""]);
  expect(sandbox.read("a.ini")).toMatch(/^b\n.*key=mine/s);
});

test("a merge that stopped half way is undone before the next one reads the files", async () => {
  const sandbox = createSandbox({ a: "old\n", b: "old\n", c: "old\n" });
  const goalctl = commandFor(sandbox, {});
  await runPlayed(sandbox, [itemFor("d")], doing("echo new | tee a b c d"));
  const write = fs.writeFileSync;
  let isFull = false;
  const spy = vi.spyOn(fs, "writeFileSync").mockImplementation((file, ...rest) => {
    isFull ||= String(file) === sandbox.path("c");
    if (isFull && String(file).startsWith(sandbox.dir)) throw new Error("ENOSPC");
    write(file, ...rest);
  });
  const failed = await goalctl("backlog", "merge").finally(() => spy.mockRestore());
  expect(failed.stderr).toContain("stopped half way");
  expect(await goalctl("backlog", "merge")).toMatchObject({ exitCode: 0 });
  expect([sandbox.read("a"), sandbox.git("status", "--porcelain")]).toEqual(["new\n", ""]);
});

test("an item lands although its agent left a pipe, or an ignored file that has since become a folder", async () => {
  const sandbox = createSandbox({ ".gitignore": "run/\n" });
  const first = ({ sh, stop }) => sh("mkdir run; touch run/db") ?? stop("interrupted");
  await runPlayed(sandbox, [itemFor("a")], { play: first });
  const script = "touch a; mkfifo run/pipe; rm run/db; mkdir run/db; touch run/db/x";
  const { items } = await runPlayed(sandbox, [itemFor("a")], doing(script));
  expect(items[0].status, items[0].reason).toBe("complete");
});

test("prune leaves a finished item that has not landed yet", async () => {
  const sandbox = createSandbox();
  const goalctl = commandFor(sandbox, {});
  await runPlayed(sandbox, ["- [ ] a"], doing("echo paid > a"));
  const { goalId } = (await goalctl.json("backlog", "status")).backlog.items[0];
  await (await localEngine(sandbox.goalHome, goalId, sandbox.env)).person.approve();
  expect((await goalctl.json("prune", "--older-than", "0")).pruned).toEqual([]);
  await runPlayed(sandbox, ["- [ ] a"], doing("false"));
  expect(sandbox.git("show", `${BRANCH}:a`)).toBe("paid");
});

test("pr pushes to its own branch alone, and never over a commit that somebody has amended there", async () => {
  const sandbox = createSandbox();
  await runPlayed(sandbox, [itemFor("a")]);
  const [bare, bin] = ["bare.git", "tools"].map((name) => join(sandbox.root, name));
  sandbox.git("init", "--quiet", "--bare", bare);
  sandbox.git("remote", "add", "origin", bare);
  sandbox.git("push", "--quiet", "origin", "main");
  sandbox.write(join(bin, "gh"), "#!/bin/sh\n");
  fs.chmodSync(join(bin, "gh"), 0o755);
  const goalctl = commandFor(sandbox, { PATH: bin + delimiter + sandbox.env.PATH });
  const there = (name) => sandbox.git("-C", bare, "rev-parse", name);

  sandbox.git("config", "push.default", "upstream");
  sandbox.git("branch", "--set-upstream-to=origin/main", BRANCH);
  await goalctl("backlog", "pr");
  expect(there("main")).toBe(sandbox.git("rev-parse", "main"));

  sandbox.git("config", "--unset", "push.default");
  sandbox.git("switch", "--quiet", "--detach", BRANCH);
  sandbox.write("a", "A reviewer's fix\n");
  sandbox.git("commit", "--quiet", "--all", "--amend", "--no-edit");
  const amended = sandbox.git("rev-parse", "HEAD");
  sandbox.git("push", "--quiet", "--force", "origin", `HEAD:refs/heads/${BRANCH}`);
  sandbox.git("switch", "--quiet", "main");
  expect((await goalctl("backlog", "pr")).stderr).toContain("has commits that this one lacks");
  expect(there(BRANCH)).toBe(amended);
});

test("a branch that is being rebased in another worktree counts as checked out", async () => {
  const sandbox = createSandbox({ a: "1\n" });
  const other = join(sandbox.root, "other");
  sandbox.git("worktree", "add", "--quiet", "-b", BRANCH, other);
  sandbox.git("-C", other, "-c", "sequence.editor=echo break >", "rebase", "--interactive", "--root");
  expect(await (await Branch.open(sandbox.dir, BRANCH, sandbox.env)).isCheckedOut()).toBe(true);
});

test("a new night keeps a commit that the person amended after merging it", async () => {
  const sandbox = createSandbox();
  await runPlayed(sandbox, [itemFor("a")]);
  sandbox.git("cherry-pick", "-x", BRANCH);
  sandbox.git("switch", "--quiet", BRANCH);
  sandbox.write("a", "Mine\n");
  sandbox.git("commit", "--quiet", "--all", "--amend", "--no-edit");
  sandbox.git("switch", "--quiet", "main");
  let told = "";
  await runPlayed(sandbox, [itemFor("a")], { onStart: (_, __, notice) => (told = notice) });
  expect(sandbox.git("show", `${/kept on (\S+)\.$/.exec(told)?.[1]}:a`)).toBe("Mine");
});
