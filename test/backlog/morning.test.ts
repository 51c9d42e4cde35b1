import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { commandFor } from "../cli/harness";
import { createSandbox } from "../support/sandbox";
import { BRANCH, itemFor, runPlayed } from "./played-items";

const lines = (first, last) => `${first}\n${"-\n".repeat(8)}${last}\n`;

function morning(files = {}) {
  const sandbox = createSandbox(files);
  const goalctl = commandFor(sandbox, {});
  const subjects = (range = `main..${BRANCH}`) => sandbox.git("log", "--reverse", "--format=%s", range).split("\n");
  return { sandbox, goalctl, subjects, backlog: (...args) => goalctl("backlog", ...args) };
}

test("an item's number stands for its goal, and an item in review is shown, sent back and approved by it", async () => {
  const { sandbox, goalctl, backlog, subjects } = morning();
  const list = ["- [ ] a", itemFor("b", "after: 1")];
  await runPlayed(sandbox, list, { play: ({ sh }) => sh("echo first > a") });
  expect((await backlog("show", "1")).stdout).toMatch(/^Item 1: a\n {2}review.*Made the file a.*added +a\n.*\+first/s);
  expect((await sandbox.goalctl(["status", "1"])).stdout).toContain("Needs your review");
  expect((await goalctl("diff", "1")).stdout).toContain("+first");
  for (const verb of ["status", "receipt", "log"])
    expect(await goalctl(verb, "--id", "1")).toMatchObject({ exitCode: 0 });
  expect((await goalctl("diff", "--id", "2")).stderr).toContain("Item 2 has not started");
  expect((await goalctl("approve", "7")).stderr).toContain('There is no item "7". The items are 1, 2.');
  expect(await backlog("reject", "1")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("Say what to change"),
  });
  expect(
    await commandFor(sandbox, { COPILOT_CLI: "1", COPILOT_AGENT_SESSION_ID: "s" })("backlog", "approve", "1"),
  ).toMatchObject({ exitCode: 1 });

  expect((await goalctl("reject", "1", "Say second")).stdout).toContain("Item 1 goes back to its agent");
  await runPlayed(sandbox, list, { play: ({ sh, goal }) => sh(`echo ${goal.prompting.feedback} > a`) });
  expect((await backlog("approve", "1", "--note", "Read it")).stdout).toContain("Item 1 landed on goals/night");
  expect([subjects(), sandbox.git("show", `${BRANCH}:a`)]).toEqual([["a"], "Say second"]);
});

test("a landed item goes back, and its new commit takes the old one's place, with a summary of the whole change", async () => {
  const { sandbox, backlog, subjects } = morning();
  const list = [itemFor("a"), itemFor("b"), itemFor("c")];
  const first = await runPlayed(sandbox, list, { play: ({ title, sh, spend }) => spend(1) ?? sh(`touch ${title}`) });
  expect((await backlog("reject", "1", "Nearly,", "add", "docs")).stdout).toContain(
    "until the new one takes its place",
  );
  expect(sandbox.git("rev-parse", BRANCH)).toBe(first.items[2].commit);
  expect((await backlog("merge")).stderr).toContain("You sent item 1 back");

  const told = [];
  const play = ({ title, goal, sh, spend }) => {
    spend(1);
    told.push(goal.prompting.feedback);
    // The new version of a also writes c's file, so c conflicts and goes back in turn.
    sh(title === "a" ? "test -f a && touch README.md && mkdir c && touch c/x" : "rm -r c* && touch c");
    return { summary: "Wrote the README section, as asked" };
  };
  const second = await runPlayed(sandbox, list, { play });
  expect(told, second.items[0].reason).toEqual([
    "Nearly, add docs",
    expect.stringContaining("conflicts with what landed"),
  ]);
  expect(second, second.items[2].reason).toMatchObject({ outcome: "achieved", credits: 5 });
  expect([subjects(), second.items.map(({ commit }) => commit)]).toEqual([
    ["a", "b", "c"],
    sandbox.git("rev-list", "--reverse", `main..${BRANCH}`).split("\n"),
  ]);
  expect(sandbox.git("show", "--name-only", second.items[0].commit)).toMatch(
    /Made the file a\. Wrote the README.*Basis: proved.*README.md\na\n/s,
  );
});

test("dropping an item retests the rest without it, names those that needed it, and loses nothing", async () => {
  const { sandbox, goalctl, backlog, subjects } = morning();
  const list = [itemFor("a"), "- [ ] b\n  - check: `cat a b`", itemFor("c")];
  await runPlayed(sandbox, list);
  sandbox.git("switch", "--quiet", BRANCH);
  sandbox.write("mine", "");
  sandbox.commit("Mine");
  expect((await backlog("drop", "1")).stderr).toContain("is checked out");
  sandbox.git("switch", "--quiet", "main");

  const dropped = await goalctl.json("backlog", "drop", "1");
  expect(dropped).toMatchObject({ neededBy: ["2"], text: expect.stringMatching(/It needs item 1.*`cat a b` fails/) });
  expect(subjects()).toEqual(["c", "Mine"]);
  expect(
    dropped.backlog.items.slice(0, 2).map(({ keptOn }) => sandbox.git("show", "--format=", "--name-only", keptOn)),
  ).toEqual(["a", "b"]);
  await runPlayed(sandbox, list, { play: expect.unreachable });
  expect((await backlog("approve", "2")).stderr).toContain("cannot land as it is");
  for (const key of ["1", "2"]) await backlog("approve", key);
  expect(subjects()).toEqual(["c", "Mine", "a", "b"]);
});

test("merge keeps the person's uncommitted work, and where anything is in the way or fails it changes nothing", async () => {
  const { sandbox, backlog, subjects } = morning({
    ".gitignore": "*.local\n",
    "both.txt": lines("a", "z"),
    "x.txt": "",
  });
  const work = "touch a; sed -i.local s/^a/agent/ both.txt; echo agent > new.txt";
  await runPlayed(sandbox, "- [ ] a\n  - check: `test -f a -a ! -e poison`", { play: ({ sh }) => sh(work) });
  const state = () =>
    ["rev-parse HEAD", "status --porcelain", "diff", "diff --cached"].map((args) => sandbox.git(...args.split(" ")));
  const expectRefused = async (why) => {
    const before = state();
    const { stdout, stderr } = await backlog("merge");
    expect([stdout + stderr, state()]).toEqual([expect.stringMatching(why), before]);
  };
  sandbox.write("poison", "");
  sandbox.commit("Poison");
  await expectRefused(/Nothing was changed.*fails once goals\/night is merged with main/);
  sandbox.git("rm", "--quiet", "poison");
  sandbox.commit("Cure");

  sandbox.write("new.txt", "untracked\n");
  sandbox.write("both.txt", lines("mine", "z"));
  await expectRefused(/uncommitted both.txt, new.txt would be overwritten/);
  sandbox.git("clean", "-fq");
  sandbox.write("both.txt", lines("a", "staged"));
  sandbox.git("add", "both.txt");
  sandbox.write("both.txt", lines("a", "edited"));
  sandbox.write("x.txt", "edited\n");
  sandbox.write(".git/refs/heads/main.lock", "");
  await expectRefused(/Nothing was changed: git update-ref/);
  await sandbox.run("rm", [".git/refs/heads/main.lock"]);

  expect((await backlog("merge")).stdout).toContain("Merged 1 item into main");
  expect(subjects("-1")).toEqual(["Merge branch 'goals/night'"]);
  expect(sandbox.git("status", "--porcelain")).toBe("MM both.txt\n M x.txt");
  const versions = [sandbox.git("show", "HEAD:both.txt"), sandbox.git("show", ":both.txt"), sandbox.read("both.txt")];
  expect(versions.map((text) => text.trim())).toEqual(
    ["z", "staged", "edited"].map((last) => lines("agent", last).trim()),
  );
  expect((await backlog("merge")).stdout).toContain("main already has all");
  expect((await backlog("drop", "1")).stderr).toContain("has been merged");
});

test.each([
  ["the files", []],
  ["the files and the index", ["--staged"]],
])("a merge that was killed after it wrote %s is finished by the same command", async (_, staged) => {
  const { sandbox, backlog } = morning({ old: "", text: lines("first", "last") });
  await runPlayed(sandbox, [itemFor("a")], { play: ({ sh }) => sh("touch a; rm old; echo more >> text") });
  sandbox.git("restore", `--source=${BRANCH}`, "--worktree", ...staged, ".");
  sandbox.write("text", `${lines("mine", "last")}more\n`);
  expect((await backlog("merge")).stdout).toContain("Merged 1 item into main");
  expect(sandbox.git("rev-parse", "HEAD")).toBe(sandbox.git("rev-parse", BRANCH));
  expect(sandbox.git("status", "--porcelain")).toBe(" M text");
  expect(sandbox.read("text")).toBe(`${lines("mine", "last")}more\n`);
});

test("a merge that conflicts goes to the agent as an item, and can then be squashed", async () => {
  const { sandbox, goalctl, backlog, subjects } = morning({ shared: "old\n" });
  await runPlayed(sandbox, itemFor("a"), { play: ({ sh }) => sh("touch a; echo agent > shared") });
  sandbox.write("shared", "mine\n");
  sandbox.commit("Mine");
  expect(await goalctl.json("backlog", "merge")).toMatchObject({
    exitCode: 6,
    conflicts: ["shared"],
    text: expect.stringContaining("--to-agent"),
  });
  expect((await backlog("merge", "--to-agent")).stdout).toContain("The merge is item +1");
  const view = await runPlayed(sandbox, itemFor("a"), {
    play: ({ sh }) => sh("grep '<<<<' shared && echo both > shared"),
  });
  expect(view.outcome, view.items[1].reason).toBe("achieved");
  await backlog("merge", "--squash");
  expect([subjects("main"), sandbox.read("shared"), sandbox.git("status", "--porcelain")]).toEqual([
    ["Start", "Mine", "a"],
    "both\n",
    "",
  ]);
});

test("pr pushes the branch and gives gh the report; without gh it pushes nothing, and prints what to run", async () => {
  const { sandbox, backlog } = morning();
  await runPlayed(sandbox, [itemFor("a"), itemFor("b")]);
  expect((await backlog("pr")).stderr).toContain("no remote");
  const [bare, bin, log] = ["bare.git", "tools", "gh.log"].map((name) => join(sandbox.root, name));
  sandbox.git("init", "--quiet", "--bare", bare);
  sandbox.git("remote", "add", "origin", bare);
  sandbox.git("push", "--quiet", "origin", "main");
  const pushed = () => sandbox.git("-C", bare, "for-each-ref", "--format=%(objectname)", `refs/heads/${BRANCH}`);
  mkdirSync(bin);
  symlinkSync(execFileSync("which", ["git"], { encoding: "utf8" }).trim(), join(bin, "git"));
  const byHand = await commandFor(sandbox, { PATH: bin })("backlog", "pr");
  expect([byHand.stdout, pushed()]).toEqual([
    expect.stringMatching(/git push origin goals\/night:refs\/heads\/goals\/night\n.*\| gh pr create/),
    "",
  ]);

  const url = "https://github.com/o/r/pull/1";
  const script = `if [ $2 = list ]; then test ! -e ${log} || echo ${url}; else { echo "$@"; cat; } > ${log}; echo ${url}; fi`;
  writeFileSync(join(bin, "gh"), `#!/bin/sh\n${script}\n`);
  chmodSync(join(bin, "gh"), 0o755);
  const withGh = commandFor(sandbox, { PATH: bin + delimiter + sandbox.env.PATH });
  expect((await withGh("backlog", "pr")).stdout).toContain(`Opened ${url}`);
  const report = (await backlog("report")).stdout;
  expect(readFileSync(log, "utf8")).toBe(
    `pr create --head=goals/night --base=main --title=a, and 1 more --body-file=-\n${report}`,
  );

  await backlog("drop", "1");
  expect((await withGh("backlog", "pr")).stdout).toContain(`Updated ${url}`);
  expect(pushed()).toBe(sandbox.git("rev-parse", BRANCH));
});

test("after a merge is killed, the next command leaves all of it, and the person's edits", async () => {
  const { sandbox, goalctl } = morning({ "both.txt": lines("a", "z") });
  await runPlayed(sandbox, itemFor("a"), {
    play: ({ sh }) => sh(`touch a; printf '${lines("agent", "z")}' > both.txt`),
  });
  const [start, tip] = ["main", BRANCH].map((name) => sandbox.git("rev-parse", name));
  const git = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
  const killer = `#!/bin/sh\ncase "$*" in *$KILL_AT*) [ ! -e "${sandbox.path("a")}" ] || { kill -KILL $PPID; exit 1; } ;; esac\nexec ${git} "$@"\n`;
  mkdirSync(join(sandbox.root, "killer"));
  writeFileSync(join(sandbox.root, "killer/git"), killer, { mode: 0o755 });
  const PATH = [join(sandbox.root, "killer"), sandbox.env.PATH].join(delimiter);

  for (const [KILL_AT, next] of [
    ["--index-info", () => sandbox.goalctl(["status"])],
    ["update-ref", () => goalctl("commit")],
  ]) {
    sandbox.git("reset", "--quiet", "--hard", start);
    sandbox.write("both.txt", lines("a", "mine"));
    const { signal } = await sandbox.goalctl(["backlog", "merge"], { env: { PATH, KILL_AT } });
    expect([signal, sandbox.exists("a"), sandbox.git("rev-parse", "HEAD")]).toEqual(["SIGKILL", true, start]);
    sandbox.write("a", "Edited since.\n");
    expect((await next()).stderr).toContain("was cut off. It is now complete.");
    expect([sandbox.git("rev-parse", "HEAD"), sandbox.git("status", "--porcelain")]).toEqual([
      tip,
      " M a\n M both.txt",
    ]);
    expect(sandbox.read("both.txt")).toBe(lines("agent", "mine"));
  }
});
