import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { BacklogJournal } from "../../src/backlog/journal";
import { createSandbox } from "../support/sandbox";

test("a backlog's journal in format 1 opens whole, and one in a newer format is refused", () => {
  const sandbox = createSandbox({}, { git: false });
  const stored = readFileSync(new URL("fixtures/journal-1.jsonl", import.meta.url), "utf8");
  const open = (text) => {
    sandbox.write("../state/backlogs/night/journal.jsonl", text);
    return new BacklogJournal(sandbox.goalHome, "night").backlog;
  };
  const backlog = open(stored);
  expect(backlog).toMatchObject({ branch: "goals/night", totalCredits: 50, landed: [{ title: "a" }, { title: "b" }] });
  expect([...backlog.items.values()]).toMatchObject([
    { title: "a", landing: { basis: "proved", passing: ["test -f a"] } },
    { title: "b", timesSentBack: 1 },
    { title: "d", landed: false, skipped: true },
    { title: "c", landed: false, retry: true, kept: { branch: expect.stringContaining("goals/night-kept/") } },
    { title: "e", mark: "done" },
  ]);
  expect(() => open(stored.replace('"format":1', '"format":2'))).toThrow("written by a newer goal-shell");
});
