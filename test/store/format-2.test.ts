import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { Journal } from "../../src/store/journal";
import { project } from "../cli/harness";

/** Journals that `npm run record:journals` made from real runs against a scripted model. */
const FORMAT_2 = {
  killed: { status: "active", passes: 1, credits: 2, remaining: ["Change the answer"] },
  paused: { status: "paused", outcome: "exhausted", cause: "pass-limit", passes: 1 },
  plain: { status: "paused", outcome: "exhausted", cause: "pass-limit", passes: 2, credits: 4 },
  proved: { status: "complete", basis: "proved", passes: 2, credits: 5, settings: { maxPasses: 7 } },
  review: { status: "review", cause: "no-basis", basis: null, credits: 3 },
};
const FOLDER = new URL("fixtures/journal-2/", import.meta.url);

test("every journal in format 2 is under test", () => {
  expect(readdirSync(FOLDER).sort()).toEqual(Object.keys(FORMAT_2).map((name) => `${name}.jsonl`));
});

test.each(Object.entries(FORMAT_2))(
  "the %s goal in format 2 opens whole, and is left as it was",
  async (name, view) => {
    const { sandbox, person, journal } = project({}, { git: false });
    const text = readFileSync(new URL(`${name}.jsonl`, FOLDER), "utf8").replaceAll("@ROOT@", sandbox.root);
    const [header, ...writes] = text.trimEnd().split("\n");
    const events = writes.flatMap((line) => JSON.parse(line));
    const { id } = events[0];
    mkdirSync(dirname(journal(id)), { recursive: true });
    writeFileSync(journal(id), text);

    expect(header).toBe('{"goalShellJournal":2}');
    const opened = Journal.open(sandbox.goalHome, id);
    expect(opened.readNew()).toMatchObject(events);
    expect(opened.problems).toEqual([]);
    expect((await person.json("status", "--id", id)).goal).toMatchObject(view);
    expect(await person("log", "--id", id)).toMatchObject({ exitCode: 0, stderr: "" });
    expect(readFileSync(journal(id), "utf8")).toBe(text);
  },
);
