import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { importPredecessorGoals } from "../../src/integrations/predecessor/import-goals";
import { Journal } from "../../src/store/journal";
import { readGoal } from "../../src/store/lookup";
import { pruneGoals } from "../../src/store/prune";
import { tempDir, useActors } from "../store/stage";

const start = useActors();
const PLACES = ["goal-system/by-session/s1.json", "goal-system/by-cwd-session/0a1b--s1.json", "s1/goal-state.json"];
const [CREATED, UPDATED] = ["2020-03-01T10:00:00.000Z", "2020-03-02T10:00:00.000Z"];

function setUp() {
  const [home, cwd, copilot] = [tempDir(), tempDir(), tempDir()];
  const env = { COPILOT_HOME: copilot };
  const save = (fields = {}, path = PLACES[0]) => {
    const file = join(copilot, "session-state", path);
    const base = { version: 3, id: "g1", sessionId: "s1", cwd, objective: "Ship it", completionStatus: "active" };
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, JSON.stringify({ ...base, createdAt: CREATED, updatedAt: UPDATED, ...fields }));
    return file;
  };
  return { home, cwd, env, save, run: (options = { cwd }) => importPredecessorGoals(home, env, options) };
}

test("a goal is imported whole, with its secrets masked and the original untouched", () => {
  const { home, cwd, save, run } = setUp();
  const file = save({
    requirements: ["Parses CRLF", "No new dependency"],
    remaining: ["Quote fields"],
    blockers: ["No sample"],
    discoveredIssues: ["ISSUE-1: header lost", "ISSUE-12: slow"],
    issueResolutions: [
      { covers: ["issue 1"], status: "merged", resolution: "One fix for both", evidence: ["test passes"] },
    ],
    doneSoFar: ["Signed in with password=hunter2"],
    history: [{ at: CREATED, type: "open", note: "Opened" }],
    custom: { kept: true },
  });
  const before = readFileSync(file, "utf8");
  expect(run()).toEqual({ imported: ["g1"], problems: [] });

  const goal = readGoal(home, "g1");
  expect(goal).toMatchObject({
    cwd,
    sessionId: "s1",
    status: "active",
    times: { createdAt: Date.parse(CREATED), updatedAt: Date.parse(UPDATED) },
  });
  expect(goal.requirements.map(({ id, text }) => `${id} ${text}`)).toEqual(["R1 Parses CRLF", "R2 No new dependency"]);
  expect([...goal.items.values()].map(({ id, state }) => `${id} ${state}`)).toEqual([
    "T1 open",
    "I1 done",
    "I2 open",
    "B1 open",
  ]);
  expect(goal.items.get("I1").resolution).toMatchObject({ status: "merged", evidence: ["test passes"] });
  expect(goal.notes.doneSoFar).toEqual(["Signed in with password=[REDACTED]"]);
  expect(goal.history[0]).toMatchObject({ at: CREATED, note: "Opened" });
  const journal = Journal.open(home, "g1");
  expect(journal.readNew()[0].imported.custom).toEqual({ kept: true });
  expect(readFileSync(journal.path, "utf8")).not.toContain("hunter2");
  expect(readFileSync(file, "utf8")).toBe(before);
});

test.each([
  ["draft", undefined, "draft", ""],
  ["blocked", undefined, "blocked", "No sample"],
  ["blocked", UPDATED, "cancelled", "Closed as blocked"],
  ["cancelled", UPDATED, "cancelled", "Cancelled"],
  ["complete", UPDATED, "complete", "no proof"],
])("a %s goal with closedAt %s becomes %s", (completionStatus, closedAt, status, reason) => {
  const { home, save, run } = setUp();
  save({ completionStatus, closedAt, blockers: ["No sample"] });
  run();
  const completion = status === "complete" ? { basis: "approved", audit: [] } : null;
  expect(readGoal(home, "g1")).toMatchObject({ status, completion, reason: expect.stringContaining(reason) });
});

test.each(PLACES)("the newest copy wins when it is %s", (newest) => {
  const { home, save, run } = setUp();
  for (const place of PLACES) save(place === newest ? { objective: "Newest" } : { updatedAt: CREATED }, place);
  run();
  expect(readGoal(home, "g1").objective).toBe("Newest");
});

test("a look-up imports only its own folder's goals, and another state root is honoured", () => {
  const { home, cwd, env, save, run } = setUp();
  save({ id: "far", cwd: tempDir() });
  const root = dirname(dirname(save({}, "moved/by-session/s1.json")));
  expect(run().imported).toEqual([]);
  const moved = importPredecessorGoals(home, { ...env, GOAL_SYSTEM_STATE_ROOT: root }, { cwd: join(cwd, "sub") });
  expect([moved.imported, run({}).imported]).toEqual([["g1"], ["far"]]);
});

test("racing processes import a goal once, and it stays gone after a prune", async () => {
  const { home, env, save, run } = setUp();
  save({ completionStatus: "complete" });
  const said = await Promise.all(Array.from({ length: 5 }, () => start(["import", home], { env }).line()));
  expect(said.map((line) => JSON.parse(line)).flatMap(({ imported, problems }) => [...imported, ...problems])).toEqual([
    "g1",
  ]);
  expect(pruneGoals(home, { olderThanMs: 0 }).pruned).toHaveLength(1);
  expect(run().imported).toEqual([]);
});

test("a damaged file is named once by look-ups and always by a full import, and harms no other", () => {
  const { save, run } = setUp();
  save();
  const torn = save({}, PLACES[1]);
  writeFileSync(torn, '{"version": 3, "id');
  const escaping = save({ id: "../x" }, PLACES[2]);
  const problems = [
    `${torn} was not imported: it is not valid JSON. The file is untouched.`,
    `${escaping} was not imported: its id is missing or damaged. The file is untouched.`,
  ];
  expect([run(), run().problems, run({}).problems]).toEqual([{ imported: ["g1"], problems }, [], problems]);
});

test("for someone who never used it, nothing is written", () => {
  const { home, run } = setUp();
  expect([run().imported, run({}).imported, readdirSync(home)]).toEqual([[], [], []]);
});
