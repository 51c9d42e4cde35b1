import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { describeCall } from "../../src/agent/copilot/tool-calls";
import { UNSURE } from "../../src/goal/authorship";
import { localEngine } from "../../src/integrations/requests/dispatch";
import { CLAIM, contentsOf, project } from "../cli/harness";
import { ANSWER_PROJECT, finish, GOAL, startRun } from "../support/goals";
import { createSandbox } from "../support/sandbox";
import { bash, edit, inOrder, say } from "../support/script";

const lines = (first, last) => `${first}\n${"-\n".repeat(8)}${last}\n`;
const FILES = { ".gitignore": ".env\n", "both.txt": lines("a", "z"), "other.js": "1\n", "old/a.txt": "a\n" };
/** A file's time is coarse, so what must be told apart happens a tick apart. */
const tick = () => sleep(15);

/** A goal with the real engine and files. The agent's calls are written to its transcript as Copilot writes them. */
async function atWork(...flags) {
  const made = project(FILES);
  const { sandbox } = made;
  sandbox.write(".env", "SECRET\n");
  const { id } = await made.open("--inspector", "never", ...flags);
  const engine = await localEngine(sandbox.goalHome, id, sandbox.env);
  const folder = join(sandbox.copilotHome, "session-state", "s");
  mkdirSync(folder, { recursive: true });
  let count = 0;
  const record = async (type, data) => {
    await tick();
    const event = { id: `e${count++}`, type, timestamp: new Date().toISOString(), data };
    appendFileSync(join(folder, "events.jsonl"), `${JSON.stringify(event)}\n`);
    await tick();
  };
  engine.session.attach("s");
  await record("user.message", { content: "Go" });
  engine.passes.begin();
  const sh = (command) => sandbox.run("sh", ["-ec", command]);
  const call = async (command, { output = "", hookBefore = true, first = async () => {} } = {}) => {
    const [toolCallId, described] = [`c${count}`, describeCall("bash", { command })];
    await record("tool.execution_start", { toolCallId, toolName: "bash", arguments: { command } });
    if (hookBefore) await engine.calls.lookBefore(described);
    await first();
    await sh(command);
    const finished = { call: described, output, failed: false, subagent: false };
    const advice = await engine.calls.count(finished);
    await record("tool.execution_complete", { toolCallId, success: true, result: { content: output } });
    return advice.notes.join("\n");
  };
  const claim = (...more) => made.person("finish", ...CLAIM, ...more);
  const pause = async () => {
    await engine.passes.endTurn({ lastMessage: "", taskSummary: null });
    engine.person.pause();
  };
  const status = () => sandbox.git("status", "--porcelain", "-uall").split("\n").filter(Boolean);
  return { ...made, engine, record, call, sh, claim, pause, status };
}

test("with the real Copilot, what the person does while the agent thinks stays out of the commit", async () => {
  const sandbox = createSandbox({ ...ANSWER_PROJECT, ...FILES });
  const personEdits = () => {
    sandbox.write("other.js", "2\n");
    sandbox.write(".env.local", "TOKEN\n");
    sandbox.write("both.txt", lines("a", "mine"));
    return edit(sandbox.path("both.txt"), "a\n", "agent\n");
  };
  await sandbox.startModel(inOrder([bash("echo 42 > answer.txt"), personEdits, finish(), say("Done.")]));
  expect((await startRun(sandbox, [...GOAL, "--inspector", "never"]).result).outcome).toBe("achieved");
  expect((await sandbox.goalctl(["commit"])).stdout).toMatch(
    /^Committed 2 files as .*\n {2}answer.txt\n {2}both.txt\nLeft out your own edits to:\n {2}.env.local\n {2}both.txt\n {2}other.js$/,
  );
  expect(`${sandbox.git("show", "HEAD:both.txt")}\n`).toBe(lines("agent", "z"));
});

test.each([true, false])(
  "the person's edits, deletions and moves survive a restore (hook before a call: %s)",
  async (hookBefore) => {
    const { call, sh, pause, person, status, sandbox } = await atWork();
    await call("echo 42 > answer.txt; echo > new.txt", { hookBefore });
    await sh("echo 2 > other.js; echo > .env.local; mv old older");
    await call("sed -i 1s/a/agent/ both.txt", { hookBefore });
    await pause();
    await tick();
    await sh("sed -i s/z/mine/ both.txt; echo mine >> new.txt");
    expect((await person("restore", "--pass", "0")).stdout).toMatch(
      /Put 2 files back.*were kept.*overlap.*: new.txt\./,
    );
    expect(status()).toEqual([
      " M both.txt",
      " D old/a.txt",
      " M other.js",
      "?? .env.local",
      "?? new.txt",
      "?? older/a.txt",
    ]);
    expect(sandbox.read("both.txt")).toBe(lines("a", "mine"));
  },
);

test("--commit leaves out what the person did in the middle of a turn", async () => {
  const { call, sh, claim, status } = await atWork("--commit");
  await call("sed -i 1s/a/agent/ both.txt");
  await sh("echo > .env.local; sed -i s/z/mine/ both.txt");
  await call("echo 42 > answer.txt");
  await claim();
  expect(status()).toEqual([" M both.txt", "?? .env.local"]);
  expect((await sh("git diff -U0 | grep '^[-+][a-z]*$'")).stdout).toBe("-z\n+mine");
});

test("a new attempt keeps what the person did in the middle of a turn", async () => {
  const { call, sh, engine, status } = await atWork("--guard", "test ! -e broken");
  await call("touch broken");
  await sh("echo 2 > other.js");
  await tick();
  await engine.passes.endTurn({ lastMessage: "", taskSummary: null });
  await engine.goingBack.startAttempt("");
  expect(status()).toEqual([" M other.js"]);
});

test("--commit names a file that it took for the goal's without being sure", async () => {
  const { call, claim } = await atWork("--commit");
  await call("echo 42 > answer.txt");
  await call("printf 'm%s' ore | xargs touch");
  const { stdout, stderr } = await claim();
  expect(stdout + stderr).toContain(`${UNSURE} more.`);
});

test("a new attempt names a file that it put back without being sure", async () => {
  const { call, engine, status } = await atWork("--guard", "test ! -e broken");
  const warn = vi.spyOn(engine.record, "warn");
  await call("printf 'br%s' oken | xargs touch");
  await engine.passes.endTurn({ lastMessage: "", taskSummary: null });
  await engine.goingBack.startAttempt("");
  expect(status()).toEqual([]);
  expect(warn).toHaveBeenCalledWith(expect.stringContaining(`${UNSURE} broken.`));
});

test("a secret that the person pastes into a file of their own neither holds up the goal nor is committed", async () => {
  const { call, sh, claim, person, sandbox, goal } = await atWork();
  await call("echo 42 > answer.txt");
  await sh("echo API_KEY=w2E3r4T5y6U7i8O9p0 | tee -a .env > notes.md");
  await claim();
  expect(await goal()).toMatchObject({ status: "complete" });
  expect(await person.json("commit")).toMatchObject({ files: ["answer.txt"], leftOut: ["notes.md"] });
  expect(sandbox.read("notes.md")).toBe("API_KEY=w2E3r4T5y6U7i8O9p0\n");
});

test("a secret that the agent wrote holds up the goal, although the person edited that file too", async () => {
  const { call, sh, claim } = await atWork();
  await sh("echo API_KEY=x2E3r4T5y6U7i8O9p0 > .env");
  await call("echo 42 > answer.txt; cat .env >> both.txt");
  await sh("sed -i 1s/a/mine/ both.txt");
  expect((await claim()).stderr).toContain("both.txt holds API_KEY");
});

test("an edit during a permission dialog is the person's, and one beside a running command is not", async () => {
  const { call, sh, record, claim, person } = await atWork();
  await call("echo 42 > answer.txt", {
    async first() {
      await record("permission.requested", { requestId: "p", permissionRequest: { kind: "shell" } });
      await sh("echo 2 > other.js");
      await tick();
      await record("permission.completed", { requestId: "p" });
    },
  });
  await call("command -v worker || true", { output: "<command started in background with shellId: 1>" });
  await sh("echo > by-background.txt");
  await record("system.notification", { kind: { type: "shell_completed", shellId: "1" } });
  await sh("echo > mine.txt");
  await call("worker &");
  await sh("echo > by-leftover.txt");
  await claim();
  expect(await person.json("commit")).toMatchObject({
    files: expect.arrayContaining(["answer.txt", "by-background.txt", "by-leftover.txt"]),
    leftOut: ["mine.txt", "other.js"],
  });
});

test("what the person saves while tests run is theirs, and what a generator wrote is committed and named", async () => {
  const { call, sh, claim, person, status } = await atWork();
  await call("sed -i 1s/a/agent/ both.txt; echo 42 > answer.txt");
  await call("sh check.sh 2>&1 | tail -5", { first: () => sh("echo > notes.md; sed -i s/z/mine/ both.txt") });
  await call("sleep 0", { first: () => sh("echo 2 > other.js") });
  await call("echo made | xargs touch");
  await call("printf 'm%s' ore | xargs touch");
  await claim();
  expect(await person.json("commit")).toMatchObject({
    files: ["answer.txt", "both.txt", "made", "more"],
    unsure: ["more"],
    leftOut: ["both.txt", "notes.md", "other.js"],
  });
  expect((await person("restore", "--pass", "0")).stdout).toMatch(/could write them: more\. `goalctl restore --undo/);
  expect(status().filter((line) => /notes|other/.test(line))).toEqual([" M other.js", "?? notes.md"]);
});

test("a call takes no more snapshots than what it can write calls for", async () => {
  const { call, engine } = await atWork();
  const snapshots = vi.spyOn(engine.project, "snapshot");
  const counts = [];
  for (const command of ["cat both.txt", "echo 2 > other.js", "sh check.sh", "echo 2 > other.js"]) {
    await call(command);
    counts.push(snapshots.mock.calls.length);
    snapshots.mockClear();
  }
  // The last call is a repeat, for which the files are read: its own look serves for that.
  expect(counts).toEqual([0, 1, 2, 1]);
});

test("what the person saves while goal-shell's own check runs is theirs", async () => {
  const { call, claim, person, sandbox, sh } = await atWork(
    "--guard",
    ": > .git/began; while test -e .git/wait; do sleep 0.05; done",
  );
  await call("echo 42 > answer.txt");
  await sh("touch .git/wait; rm -f .git/began");
  const claimed = claim();
  await vi.waitFor(() => sandbox.read(".git/began"), 30_000);
  await sh("echo 2 > other.js; rm .git/wait");
  await claimed;
  expect(await person.json("commit")).toMatchObject({ files: ["answer.txt"], leftOut: ["other.js"] });
});

test("what a check rewrites is part of the goal's change", async () => {
  const { call, claim, person, sandbox } = await atWork(
    "--guard",
    "! grep -q '42 ' answer.txt || echo 42 > answer.txt",
  );
  await call("echo '42 ' > answer.txt");
  await claim();
  expect(await person.json("commit")).toMatchObject({ files: ["answer.txt"], leftOut: [] });
  expect(sandbox.git("show", "HEAD:answer.txt")).toBe("42");
});

test("a test that changed between two calls is not excused", async () => {
  const { sh, claim } = await atWork();
  await sh("echo true > check.sh");
  expect((await claim()).stderr).toContain("check.sh was changed");
});

test("a file of the person's that the agent then rewrote is never committed", async () => {
  const { call, sh, claim, person, sandbox } = await atWork();
  await sh("echo TOKEN > .env.local");
  await call("echo 42 | tee -a .env.local > answer.txt");
  await claim();
  expect((await person("commit")).stderr).toContain("the goal's change to .env.local cannot be set apart");
  expect(sandbox.git("log", "--format=%s")).toBe("Start");
});

test("the agent is told what it uncovered, the person decides, and the file is never stored, committed or deleted", async () => {
  const { call, claim, person, sandbox, goal, engine } = await atWork();
  expect(await call("echo dist > .gitignore; echo 42 > answer.txt")).toContain("git no longer ignores .env.");
  expect(await call("true")).not.toContain(".env");
  expect((await claim()).stderr).toMatch(/no longer ignores \.env.*Put back the ignore rules/);
  await claim();
  expect(await goal()).toMatchObject({ status: "review", reason: expect.stringContaining("no longer ignores .env") });
  expect(await engine.diff()).not.toContain("SECRET");
  await person("approve");
  expect(await person.json("commit")).toMatchObject({ files: [".gitignore", "answer.txt"] });
  await person("restore", "--pass", "0");
  await person("restore", "--undo");
  expect([sandbox.read(".env"), sandbox.read("answer.txt")]).toEqual(["SECRET\n", "42\n"]);
});

test("a claim stands once the rule is back", async () => {
  const { call, claim, goal } = await atWork();
  await call("echo dist > .gitignore; echo 42 > answer.txt");
  await call("echo .env >> .gitignore");
  await claim();
  expect(await goal()).toMatchObject({ status: "complete" });
});

test("--undo puts back only what the restore changed", async () => {
  const { call, sh, pause, person, status, sandbox } = await atWork();
  await call("echo 42 > answer.txt; sed -i 1s/a/agent/ both.txt; echo '*.db' >> .gitignore; echo data > app.db");
  await pause();
  await person("restore", "--pass", "0");
  await sh("echo > later.txt; echo 2 > other.js; sed -i s/z/mine/ both.txt");
  await person("restore", "--undo");
  expect(status()).toEqual([" M .gitignore", " M answer.txt", " M both.txt", " M other.js", "?? later.txt"]);
  expect([sandbox.read("app.db"), sandbox.read("both.txt")]).toEqual(["data\n", lines("agent", "mine")]);
});

test.each([
  ["git switch -qc feature", "the branch feature"],
  ["git switch -q --detach", "a detached HEAD"],
])("after the person's `%s`, a restore is refused, naming both", async (command, name) => {
  const { call, sh, pause, person, sandbox } = await atWork();
  await call("echo 42 > answer.txt");
  await pause();
  await sh(`${command}; echo > feature.txt; git add feature.txt; git commit -qm feature`);
  const before = contentsOf(sandbox.dir);
  expect((await person("restore", "--pass", "0")).stderr).toContain(`the branch main, and you are now on ${name}.`);
  expect(contentsOf(sandbox.dir)).toEqual(before);
  await sh("git switch -q main");
  expect((await person("restore", "--pass", "0")).stdout).toContain("Put 1 file back");
});

test("a branch that the agent made does not stand in the way of a restore", async () => {
  const { call, pause, person } = await atWork();
  await call("git switch -qc work; echo 42 > answer.txt");
  await pause();
  expect((await person("restore", "--pass", "0")).stdout).toContain("Put 1 file back");
});

test("ignored files that define the checks are watched, and never stored", async () => {
  const { sandbox, person, open, fix, goal } = project({ ".gitignore": ".npmrc\n.env\nlocal-check.sh\n" });
  const files = { ".npmrc": "_authToken=SECRET\n", ".env": "SECRET\n", "local-check.sh": "KEY=SECRET sh check.sh\n" };
  for (const [path, text] of Object.entries(files)) sandbox.write(path, text);
  const { id } = await open("--guard", "sh local-check.sh", "--protect", ".env", "--inspector", "never");
  fix();
  for (const [path, text] of Object.entries(files)) sandbox.write(path, `${text}#\n`);
  expect((await person("finish", ...CLAIM)).stderr).toMatch(/\.npmrc, local-check.sh, \.env were changed; git ignores/);
  await person("finish", ...CLAIM);
  await person("reject", "--keep-tests", "Those edits are fine");
  await person("finish", ...CLAIM);
  expect(await goal()).toMatchObject({ status: "complete" });
  const store = join(sandbox.goalHome, "goals", id, "snapshots");
  const objects = sandbox.git(`--git-dir=${store}`, "cat-file", "--batch-all-objects", "--batch");
  expect(objects + Object.values(contentsOf(join(sandbox.goalHome, "goals"))).join()).not.toContain("SECRET");
});
