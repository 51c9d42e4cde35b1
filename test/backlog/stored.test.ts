import { appendFileSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BacklogJournal } from "../../src/backlog/journal";
import { readBoard, retryItem } from "../../src/backlog/requests";
import { project } from "../cli/harness";
import { fingerprint } from "../support/fingerprint";
import { BRANCH, runPlayed } from "./played-items";

function stored(change = (text) => text) {
  const { sandbox, person } = project({}, { git: false });
  const fixture = readFileSync(new URL("fixtures/journal-1.jsonl", import.meta.url), "utf8");
  const text = change(fixture.replace("/home/me/project", () => JSON.stringify(sandbox.dir).slice(1, -1)));
  sandbox.write("../state/backlogs/night/journal.jsonl", text);
  return { sandbox, person, text, open: () => new BacklogJournal(sandbox.goalHome, "night") };
}

test("a backlog's journal in format 1 opens whole, and is left as it was", () => {
  const { open, text } = stored();
  const { backlog, problems, path } = open();
  expect(backlog).toMatchObject({ branch: "goals/night", totalCredits: 50, landed: [{ title: "a" }, { title: "b" }] });
  expect([...backlog.items.values()]).toMatchObject([
    { title: "a", landing: { basis: "proved", passing: ["test -f a"] } },
    { title: "b", timesSentBack: 1 },
    { title: "d", landed: false, skipped: true },
    { title: "c", landed: false, retry: true, kept: { branch: expect.stringContaining("goals/night-kept/") } },
    { title: "e", mark: "done" },
  ]);
  expect(backlog.ending).toMatchObject({ outcome: "review", ranOut: true });
  expect(problems).toEqual([]);
  expect(readFileSync(path, "utf8")).toBe(text);
});

test("a backlog's journal in format 2 opens whole, with only its second night's totals", () => {
  const { open } = stored(() => readFileSync(new URL("fixtures/journal-2.jsonl", import.meta.url), "utf8"));
  const { backlog, problems } = open();
  expect(problems).toEqual([]);
  expect(backlog).toMatchObject({ totalCredits: 50, ending: { outcome: "review" } });
  expect(backlog.landed.map(({ title }) => title).sort()).toEqual(["b", "c"]);
  expect(backlog.landed.map(({ credits }) => credits).sort()).toEqual([2, 4]);
  expect([...backlog.items.values()]).toMatchObject([
    { title: "a", doneEarlier: true, credits: 0 },
    { title: "b", landing: { basis: "proved" } },
    { title: "c", landing: { basis: "proved" } },
    { title: "d", landed: false, kept: { branch: expect.stringContaining("goals/night-kept/") } },
    { title: "e", mark: "done" },
    { title: "f", origin: "added", skipped: true },
  ]);
});

test("its first new event follows a header, which an older release refuses; so does this one a newer header", () => {
  const { open, text } = stored();
  const [one, other] = [open(), open()];
  const { key, id } = [...one.backlog.items.values()][2];
  retryItem(one, key);
  other.append({ type: "stop-asked" });
  expect(other.backlog.items.get(id).skipped).toBe(false);
  expect(readFileSync(one.path, "utf8")).toBe(
    `${text}{"goalShellBacklog":2}\n[{"type":"retried","item":"${id}"}]\n[{"type":"stop-asked"}]\n`,
  );
  appendFileSync(one.path, '{"goalShellBacklog":3}\n');
  expect(open).toThrow("is in storage format 3, and this goal-shell reads format 2");
});

test.each([
  ["is no JSON", (text) => text.replace('{"type":"landing"', '{"type":landing"')],
  ["is no event", (text) => text.replace('"landing":{"commit"', '"landing":{"commot"')],
])("a line that %s is named, and the rest still reads", async (_, damage) => {
  const { sandbox, person, open } = stored(damage);
  const warning = `Line 12 of ${open().path} is damaged, and was skipped.`;
  const { backlog, stderr } = await person.json("backlog", "status", "--cwd", sandbox.dir);
  expect(stderr).toContain(warning);
  expect(backlog.warnings).toContain(warning);
  expect(backlog.items[0]).toMatchObject({ commit: null, reason: expect.stringContaining("record of its commit") });
  expect(backlog.items[1].commit).toMatch(/^ef5d25fb/);
});

test("half a line that a crash left is set aside by the next write", () => {
  const { open } = stored((text) => `${text}[{"type":"skip`);
  const journal = open();
  journal.append({ type: "stop-asked" });
  expect(readBoard(journal).warnings).toContainEqual(expect.stringMatching(/never finished.*torn-1\.jsonl/));
  expect(open().problems).toEqual([]);
});

test("a backlog that has lost its first line is named, and hides no other", async () => {
  const { sandbox, person, text } = stored();
  sandbox.write("../state/backlogs/other/journal.jsonl", text.replace('"created"', "oops"));
  const { backlog, stderr } = await person.json("backlog", "status", "--cwd", sandbox.dir);
  expect(backlog.id).toBe("night");
  expect(stderr).toMatch(/other.journal\.jsonl has lost the line that opens its backlog/);
});

test("an item that 0.2.0 left in a copy with links to the real packages goes on, with its work, in a private one", async () => {
  const { sandbox } = project({ ".gitignore": "node_modules\n", "node_modules/dep/x": "1" });
  const list = "- [ ] a\n  - check: `test -f a && test -f node_modules/dep/x`";
  let root = "";
  const first = await runPlayed(sandbox, list, {
    play: ({ cwd, sh, stop }) => {
      root = cwd;
      sh("touch half");
      stop("interrupted");
    },
  });
  rmSync(join(root, "../.goal-shell"), { recursive: true });
  rmSync(join(root, "node_modules/dep"), { recursive: true });
  symlinkSync(join(sandbox.dir, "node_modules/dep"), join(root, "node_modules/dep"), "junction");
  writeFileSync(join(root, "unsaved"), "");

  const expectUntouched = fingerprint(join(sandbox.dir, "node_modules"));
  const { items } = await runPlayed(sandbox, list, { play: ({ sh }) => sh("touch a node_modules/dep/generated") });
  expect(items).toMatchObject([{ status: "complete", goalId: first.items[0].goalId }]);
  expect(sandbox.git("diff", "--name-only", "main", BRANCH).split("\n")).toEqual(["a", "half", "unsaved"]);
  expectUntouched();
});
