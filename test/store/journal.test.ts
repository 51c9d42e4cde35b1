import { appendFileSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { GoalError } from "../../src/goal/errors";
import { goalDir } from "../../src/store/home";
import { Journal } from "../../src/store/journal";
import { filesIn, looked, opened, tempDir } from "./stage";

function setUp(...names) {
  const home = tempDir();
  const journal = Journal.create(home, [opened(), ...names.map((name) => looked(name))]);
  const edit = (change) => writeFileSync(journal.path, change(readFileSync(journal.path, "utf8")));
  return { home, journal, edit, stored: () => filesIn(Journal.open(home, "g1").readNew()) };
}

test("a reader gets every event first, then only what others appended", () => {
  const { home, journal } = setUp("a");
  expect(journal.readNew()).toEqual([opened(), looked("a")]);
  journal.transact(() => [looked("own")]);
  Journal.open(home, "g1").transact(() => [looked("other\u2028\n")]);
  expect(journal.readNew()).toEqual([looked("other\u2028\n")]);
  expect(journal.readNew()).toEqual([]);
});

test("a line far longer than one read comes back whole", () => {
  const long = "é".repeat(700_000);
  expect(setUp("a", long, "b").stored()).toEqual(["a", long, "b"]);
});

test("a decision that throws, or that could not be read back, writes nothing and frees the lock", () => {
  const { journal, stored } = setUp();
  expect(() => journal.transact(() => JSON.parse("{"))).toThrow(SyntaxError);
  expect(() => journal.transact(() => [looked("a"), { type: "heartbeat", at: Number.NaN }])).toThrow("Not valid");
  journal.transact(() => [looked("b")]);
  expect(stored()).toEqual(["b"]);
});

test("an id is taken once, and cannot name a path", () => {
  const { home, stored } = setUp("a");
  expect(() => Journal.create(home, [opened()])).toThrow("already a goal with the id g1");
  expect(() => goalDir(home, "../g1")).toThrow("is not a goal id");
  expect(stored()).toEqual(["a"]);
});

test("a home that cannot be written names the way out", () => {
  const file = join(tempDir(), "file");
  writeFileSync(file, "");
  expect(() => Journal.create(file, [opened()])).toThrow(/Cannot write to .*set GOAL_SHELL_HOME/);
});

test.skipIf(process.platform === "win32")("everything stored is private to the user", () => {
  const { home, journal } = setUp();
  journal.hold();
  const modes = readdirSync(home, { recursive: true }).map((name) => statSync(join(home, name)).mode & 0o777);
  journal.release();
  expect(new Set(modes)).toEqual(new Set([0o700, 0o600]));
});

test("a write torn at any byte is all or nothing, and the next write follows cleanly", () => {
  const { home, journal, stored } = setUp("a");
  const whole = readFileSync(journal.path);
  const line = Buffer.from(JSON.stringify([looked("é"), looked("c")]));
  for (let length = 1; length <= line.length; length++) {
    writeFileSync(journal.path, Buffer.concat([whole, line.subarray(0, length)]));
    const next = Journal.open(home, "g1");
    next.transact(() => [looked("z")], { durable: false });
    expect(stored()).toEqual(length === line.length ? ["a", "é", "c", "z"] : ["a", "z"]);
    expect(next.problems).toHaveLength(length === line.length ? 0 : 1);
  }
  expect(readFileSync(join(journal.dir, "torn-3.jsonl"), "utf8")).toBe('[{"');
});

test("a damaged line is named and kept, and the rest still reads", () => {
  const { journal, edit, stored } = setUp("a", "b", "c");
  edit((text) => text.replace('["b"]', "[oops"));
  journal.transact(() => [looked("d")]);
  expect(journal.problems).toEqual([`Line 4 of ${journal.path} is damaged, and was skipped.`]);
  expect(stored()).toEqual(["a", "c", "d"]);
  expect(readFileSync(journal.path, "utf8")).toContain("[oops");
});

test("a journal that an editor saved with a byte-order mark and CRLF reads the same", () => {
  const { journal, edit } = setUp("a");
  edit((text) => `\ufeff${text.replaceAll("\n", "\r\n")}`);
  expect(filesIn(journal.readNew())).toEqual(["a"]);
  expect(journal.problems).toEqual([]);
});

test("a newer format is refused by name and left untouched", () => {
  const { journal, edit } = setUp("a");
  edit(() => '{"goalShellJournal":4}\nunknown');
  for (const use of [() => journal.readNew(), () => journal.transact(() => [looked("b")]), () => journal.hold()]) {
    expect(use).toThrow("is in storage format 4, and this goal-shell reads format 3");
  }
  expect(readFileSync(journal.path, "utf8")).toBe('{"goalShellJournal":4}\nunknown');
});

test("whatever bytes overwrite a journal, its untouched lines read, or the goal is refused by name", () => {
  const names = [..."abcdefghijklmnop"];
  const { home, journal } = setUp(...names);
  const whole = readFileSync(journal.path);
  const damage = fc.property(fc.nat(whole.length), fc.uint8Array({ maxLength: 60 }), (at, bytes) => {
    const damaged = Buffer.concat([whole.subarray(0, at), bytes, whole.subarray(at + bytes.length)]);
    writeFileSync(journal.path, damaged);
    const survives = (event) => damaged.includes(`\n${JSON.stringify([event])}\n`);
    try {
      const read = filesIn(Journal.open(home, "g1").readNew());
      expect(read).toEqual(expect.arrayContaining(names.filter((name) => survives(looked(name)))));
    } catch (error) {
      if (!(error instanceof GoalError) || survives(opened())) throw error;
    }
  });
  fc.assert(damage, { seed: 8, numRuns: 400 });
});

describe("a held journal", () => {
  const forged = `${JSON.stringify([looked("forged")])}\n`;
  const changes = {
    "an append": (path) => appendFileSync(path, forged),
    "an edit in place of the same size": (path) =>
      writeFileSync(path, readFileSync(path, "utf8").replace('"a"', '"x"')),
    "a truncation": (path) => writeFileSync(path, ""),
    "a deletion": (path) => rmSync(path),
    "a replacement": (path) => {
      writeFileSync(`${path}.new`, readFileSync(path, "utf8") + forged);
      renameSync(`${path}.new`, path);
    },
  };

  test.each(Object.keys(changes))("undoes %s of both its files", (name) => {
    const { journal, stored } = setUp("a");
    journal.hold();
    journal.readNew();
    for (const file of ["journal.jsonl", "journal.held"]) changes[name](join(journal.dir, file));
    expect(journal.readNew()).toEqual([]);
    journal.transact((unseen) => [...unseen, looked("b")]);
    journal.release();
    expect(stored()).toEqual(["a", "b"]);
    expect(journal.problems).toHaveLength(2);
  });

  test("hides a forged line from readers, and keeps it aside on release", () => {
    const { journal, stored } = setUp("a");
    journal.hold();
    appendFileSync(journal.path, forged);
    expect(stored()).toEqual(["a"]);
    journal.release();
    expect(readdirSync(journal.dir).sort()).toEqual(["journal.jsonl", "tampered-1.jsonl"]);
    expect(readFileSync(join(journal.dir, "tampered-1.jsonl"), "utf8")).toContain(forged);
  });

  test.skipIf(process.platform === "win32")("comes back when the whole state folder is deleted", () => {
    const { home, journal, stored } = setUp("a");
    journal.hold();
    rmSync(home, { recursive: true });
    journal.transact(() => [looked("b")]);
    journal.release();
    expect(stored()).toEqual(["a", "b"]);
  });

  test("hands over what was written before the hold, and refuses other writers until it is released", () => {
    const { home, journal, stored } = setUp();
    const other = Journal.open(home, "g1");
    journal.readNew();
    other.transact(() => [looked("before")]);
    journal.hold();
    expect(filesIn(journal.readNew())).toEqual(["before"]);
    expect(() => other.transact(() => [looked("during")])).toThrow(`Process ${process.pid} is now running this goal`);
    journal.transact(() => [looked("own")]);
    expect(filesIn(other.readNew())).toEqual(["own"]);
    journal.release();
    other.transact(() => [looked("after")]);
    expect(stored()).toEqual(["before", "own", "after"]);
    expect(journal.problems).toEqual([]);
  });
});
