// What copilot-goal-system got wrong, or once did. The rest is beside the code that it concerns:
// - hosts/plain-hooks: drift, repeated stops, what starts a goal, large payloads, no jq, adoption, VS Code's dialect
// - hosts/install: config files of every shape, doubled and composite hooks, a piped install, a failed update
// - cli/authority: the agent rewriting or cancelling a goal
// - goal/checkpoint: issues named in other words
// - store/processes: writes lost at exit
// - store/import-predecessor: goals closed as blocked
// - run/runaway and engine/inspector: budgets, and an independent reviewer
import { existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { takeWriteLock } from "../../src/store/write-lock";
import { until } from "../support/until";
import { CLAIM, contentsOf, project } from "./harness";

const STRICTER = "Stricter than copilot-goal-system";

test("invented evidence is refused while the check fails, and is kept for the next claim", async () => {
  const { person, open, fix } = project();
  await open();
  const invented = ["--proof", "Ran the tests twice", "--verify", "Two tests passed", "--audit", "Everything is done"];
  const refused = await person.json("finish", ...CLAIM, ...invented);
  expect(refused).toMatchObject({
    exitCode: 1,
    ok: false,
    goal: { status: "active", validationProof: ["Ran the tests twice"] },
  });
  expect(refused.error).toMatch(/expected 42, got 41[\s\S]*`goalctl finish` again[\s\S]*runs the checks itself/);
  fix();
  expect(await person.json("finish", "--summary", "Set the answer to 42.")).toMatchObject({
    exitCode: 0,
    action: "finish",
    goal: { completionStatus: "complete", basis: "proved", checks: [{ baseline: "fail", state: "pass" }] },
  });
});

test("a finish that nothing proves goes to review, says so, and exits 6", async () => {
  const { person } = project();
  await person("open", "--objective", "Tidy up", "--inspector", "never");
  const result = await person.json("close", "--status", "complete", ...CLAIM);
  expect(result).toMatchObject({
    exitCode: 6,
    ok: false,
    outcome: "review",
    goal: { status: "review", closedAt: null },
  });
  expect(result.text).toMatch(new RegExp(`It is not complete.*goalctl approve.*\n${STRICTER}`));
});

test("placeholders, coverage by count, and a look at goalctl's own source close no gap", async () => {
  const { person, open, fix } = project();
  await open("--require", "The answer is 42", "--require", "The file ends in a newline");
  fix();
  const { error } = await person.json(
    "finish",
    "--summary",
    "done",
    "--coverage",
    "a",
    "--coverage",
    "b",
    "--inspect",
    "Read bin/goalctl.mjs",
  );
  for (const line of ["claim", "inspection", "coverage"]) expect(error).toContain(`- ${line}: `);
});

test("finishing erases neither blockers nor remaining work", async () => {
  const { person, open, fix, goal } = project();
  await open("--remaining", "Write the changelog", "--blocker", "No access to the wiki");
  fix();
  for (const verb of [["finish"], ["close", "--status", "complete"]]) {
    const { exitCode, stderr } = await person(...verb, ...CLAIM);
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining("never erases blockers or remaining work")]);
  }
  expect(await goal()).toMatchObject({ remaining: ["Write the changelog"], blockers: ["No access to the wiki"] });
  const cleared = await person.json("finish", ...CLAIM, "--clear-remaining", "--input-json", '{"blockers":[]}');
  expect(cleared.goal.audit.find(({ line }) => line === "queue").evidence).toContain(
    "T1 Write the changelog: struck by the person",
  );
});

test("a block needs a blocker, and a blocked goal can go on", async () => {
  const { person, open } = project();
  await open();
  expect(await person("block")).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining(`${STRICTER}: a block needs`),
  });
  expect(await person.json("block", "--blocker", "Run az login first")).toMatchObject({
    exitCode: 0,
    goal: { completionStatus: "blocked" },
  });
  expect((await person.json("resume")).goal).toMatchObject({ status: "active", blockers: [] });
});

test("a closed goal stays closed", async () => {
  const { person, open, fix, goal } = project();
  await open();
  await person("cancel", "--summary", "Not needed");
  fix();
  for (const args of [
    ["finish", ...CLAIM],
    ["checkpoint", "--done", "More"],
    ["block", "--blocker", "Too late now"],
  ])
    expect(await person(...args)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining("is cancelled and cannot change"),
    });
  expect((await goal()).status).toBe("cancelled");
});

test("a goal is never born complete, and may be born a draft or blocked", async () => {
  const { person, goal } = project();
  for (const status of ["complete", "cancelled", "blocked"])
    expect((await person("open", "x", "--status", status)).exitCode).toBe(1);
  expect(await goal()).toBeNull();
  expect((await person.json("open", "x", "--status", "blocked", "--blocker", "No key for the API")).goal.status).toBe(
    "blocked",
  );
  await person("open", "y", "--status", "draft", "--replace-existing");
  expect((await person.json("update", "--done", "Looked round")).goal.status).toBe("draft");
  expect((await person.json("checkpoint", "--done", "Planned it")).goal.status).toBe("active");
});

test("a fresh draft needs no coverage to finish", async () => {
  const { person, open, fix } = project();
  await open("--status", "draft");
  fix();
  expect((await person.json("finish", ...CLAIM)).goal.basis).toBe("proved");
});

test("a hundred issues are all kept, and a bad resolution does not stand in the way of a good one", async () => {
  const { person, open, fix } = project();
  const issues = Array.from({ length: 100 }, (_, at) => `Row ${at + 1} is parsed wrongly`);
  expect((await open(...issues.flatMap((issue) => ["--issue", issue]))).discoveredIssues).toEqual(issues);
  fix();
  const resolving = (covers: string[]) => {
    const issueResolutions = [{ covers, fix: "Mended the row parser", evidence: "check.sh passes now" }];
    return person.json("finish", ...CLAIM, "--input-json", JSON.stringify({ issueResolutions }));
  };
  const bad = await resolving(["all issues"]);
  expect(bad).toMatchObject({
    exitCode: 1,
    error: expect.stringMatching(/is a wildcard[\s\S]*100 open/),
    goal: { issueResolutions: [] },
  });
  const good = await resolving(issues.map((issue, at) => (at % 2 === 0 ? `I${at + 1}` : issue.toUpperCase())));
  expect(good.goal.status).toBe("complete");
  expect(good.goal.issueResolutions).toHaveLength(100);
});

test("resolvedIssues closes no issue, and the message says what does", async () => {
  const { person, open } = project();
  await open("--issue", "The header is lost");
  const { stdout } = await person("checkpoint", "--fixed", "The header is lost");
  expect(stdout).toMatch(/Discovered issues: I1 [\s\S]*use issueResolutions[\s\S]*closed only with evidence/);
});

test("secrets are stored nowhere, and dates and addresses are left alone", async () => {
  const { person, sandbox } = project();
  const plain = "On 2026-03-01 at 10.0.12.200";
  await person("open", "Log in with password=hunter2222", "--source-prompt", "password: hunter2222");
  const { goal } = await person.json(
    "checkpoint",
    "--done",
    "Sent Authorization: Bearer abc123secret",
    "--done",
    plain,
  );
  expect(goal.doneSoFar[1]).toBe(plain);
  expect(JSON.stringify(contentsOf(sandbox.goalHome))).not.toMatch(/hunter2222|abc123secret/);
});

test("twenty writers at once lose nothing", async () => {
  const { sandbox, open, goal } = project();
  await open();
  const notes = Array.from({ length: 20 }, (_, at) => `Writer ${at} was here`);
  const results = await Promise.all(
    notes.map((text) => sandbox.goalctl(["checkpoint", "--done", text, "--issue", text])),
  );
  expect(results.map(({ exitCode, stderr }) => [exitCode, stderr])).toEqual(notes.map(() => [0, ""]));
  const { doneSoFar, queue, history } = await goal();
  expect(doneSoFar.toSorted()).toEqual(notes.toSorted());
  expect(new Set(queue.map(({ id }) => id)).size).toBe(20);
  expect(history).toHaveLength(20);
});

test("of several openings at once, one wins", async () => {
  const { sandbox, person } = project();
  const results = await Promise.all(["a", "b", "c"].map((objective) => sandbox.goalctl(["open", objective])));
  expect(results.map(({ exitCode }) => exitCode).toSorted()).toEqual([0, 1, 1]);
  expect((await person.json("list")).goals).toHaveLength(1);
});

test("a writer that cannot have the lock does not write anyway", async () => {
  const { sandbox, open, goal } = project();
  const { id } = await open();
  const lock = takeWriteLock(join(sandbox.goalHome, "goals", id), { toHold: true });
  const result = await sandbox.goalctl(["checkpoint", "--done", "Pushed in"]);
  lock.release();
  expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("nothing was written") });
  expect((await goal()).doneSoFar).toEqual([]);
});

test("a folder reached through a symlink has the same goal, and a session id is never a path", async () => {
  const { sandbox, person, as, open } = project();
  const { id } = await open("--sessionId", "../../escaped");
  symlinkSync(sandbox.dir, join(sandbox.root, "link"));
  mkdirSync(sandbox.path("sub"));
  expect((await person.json("status", "--cwd", join(sandbox.root, "link", "sub"))).goal.id).toBe(id);
  expect((await as({ GOAL_SYSTEM_SESSION_ID: "../../escaped" }).json("status")).goal.id).toBe(id);
  expect(await as({ GOAL_SYSTEM_SESSION_ID: "other" }).json("status")).toMatchObject({
    exitCode: 0,
    ok: true,
    goal: null,
  });
  expect(JSON.stringify(readdirSync(sandbox.root, { recursive: true }))).not.toContain("escaped");
});

test("with several goals open in a folder, it lists them and asks for --id", async () => {
  const { person, open } = project();
  const goals = [await open("--session-id", "one"), await open("--session-id", "two")];
  const { exitCode, stderr } = await person("checkpoint", "--done", "Something");
  expect(exitCode).toBe(1);
  for (const text of ["--id", ...goals.map(({ id }) => id)]) expect(stderr).toContain(text);
  expect((await person("checkpoint", "--done", "Something", "--id", goals[0].id.slice(0, 8))).exitCode).toBe(0);
});

test("an open goal is replaced only when asked, and not by one whose check cannot start", async () => {
  const { person, open, goal } = project();
  const { id } = await open();
  expect(await person("open", "Another")).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("--replace-existing"),
  });
  const faulty = ["Another", "--replace-existing", "--check", "no-such-command"];
  expect((await person("open", ...faulty)).stderr).toMatch(/cannot start.*--force.*No goal was opened/);
  expect(await goal()).toMatchObject({ id, status: "active" });
  await person("open", ...faulty, "--force");
  const { goals } = await person.json("list");
  expect(Object.fromEntries(goals.map(({ objective, status }) => [objective, status]))).toEqual({
    Another: "active",
    "Make the answer 42": "cancelled",
  });
});

test("Ctrl+C during the baseline leaves no goal", async () => {
  const { sandbox, goal } = project();
  const started = join(sandbox.root, "started");
  const child = sandbox.goalctl(["open", "Slow", "--check", `touch ${started}; sleep 600`]);
  await until(() => existsSync(started));
  child.kill("SIGINT");
  expect(await child).toMatchObject({ exitCode: 130, stderr: expect.stringContaining("Interrupted by SIGINT") });
  expect(await goal()).toBeNull();
});
