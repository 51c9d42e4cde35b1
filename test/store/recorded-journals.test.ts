import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { GOAL_JOURNAL, Journal } from "../../src/store/journal";
import { project } from "../cli/harness";

/** Journals that `npm run record:journals` made from real runs against a scripted model. */
const VIEWS = {
  killed: { status: "active", passes: 1, credits: 2, remaining: ["Change the answer"] },
  paused: { status: "paused", outcome: "exhausted", cause: "pass-limit", passes: 1 },
  plain: { status: "paused", outcome: "exhausted", cause: "pass-limit", passes: 2, credits: 4 },
  proved: { status: "complete", basis: "proved", passes: 2, credits: 5, settings: { maxPasses: 7 } },
  review: { status: "review", cause: "no-basis", basis: null, credits: 3 },
};
/** The Inspector reads a proved goal too. */
const SINCE_3 = { proved: { credits: 6 } };
const folderOf = (format) => new URL(`fixtures/journal-${format}/`, import.meta.url);
const FORMATS = Array.from({ length: GOAL_JOURNAL.format - 1 }, (_, at) => at + 2);

test.each(FORMATS)("every journal in format %i is under test", (format) => {
  expect(readdirSync(folderOf(format)).sort()).toEqual(Object.keys(VIEWS).map((name) => `${name}.jsonl`));
});

test.each(FORMATS.flatMap((format) => Object.entries(VIEWS).map(([name, view]) => [name, format, view] as const)))(
  "the %s goal in format %i opens whole, and is left as it was",
  async (name, format, view) => {
    const { sandbox, person, journal } = project({}, { git: false });
    const text = readFileSync(new URL(`${name}.jsonl`, folderOf(format)), "utf8").replaceAll("@ROOT@", sandbox.root);
    const [header, ...writes] = text.trimEnd().split("\n");
    const events = writes.flatMap((line) => JSON.parse(line));
    const { id } = events[0];
    mkdirSync(dirname(journal(id)), { recursive: true });
    writeFileSync(journal(id), text);

    expect(header).toBe(`{"goalShellJournal":${format}}`);
    const opened = Journal.open(sandbox.goalHome, id);
    expect(opened.readNew()).toMatchObject(events);
    expect(opened.problems).toEqual([]);
    expect((await person.json("status", "--id", id)).goal).toMatchObject({ ...view, ...(format > 2 && SINCE_3[name]) });
    expect(await person("log", "--id", id)).toMatchObject({ exitCode: 0, stderr: "" });
    expect(readFileSync(journal(id), "utf8")).toBe(text);
  },
);
