import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { Journal } from "../../src/store/journal";
import { project } from "../cli/harness";

/** Journals of real runs against a scripted model, as format 1 stored them, with what `goalctl status` said of each. */
const FORMAT_1 = {
  blocked: {
    status: "blocked",
    cause: "agent-blocked",
    passes: 1,
    tokens: 330,
    blockers: ["The staging password is missing"],
  },
  capped: { status: "paused", outcome: "exhausted", cause: "credit-limit", passes: 1, credits: 5 },
  compacted: { status: "complete", basis: "proved", passes: 1, credits: 9, tokens: 60_890 },
  inspected: { status: "complete", basis: "inspected", passes: 2, requirements: ["It has an example"] },
  "long-pass": { status: "paused", outcome: "exhausted", passes: 4, tokens: 330 },
  stirred: { status: "paused", outcome: "interrupted", passes: 4, tokens: 990 },
  swarm: { status: "complete", basis: "proved", passes: 2, tokens: 330, personEdits: ["answer.txt"] },
};
const RENAMED = { rested: "agent-idle", stirred: "agent-active" };
const FOLDER = new URL("fixtures/journal-1/", import.meta.url);

function stored(name) {
  const text = readFileSync(new URL(`${name}.jsonl`, FOLDER), "utf8");
  const [, ...writes] = text.trimEnd().split("\n");
  const events = writes.flatMap((line) => JSON.parse(line));
  const setUp = project();
  const { id } = events[0];
  mkdirSync(dirname(setUp.journal(id)), { recursive: true });
  writeFileSync(setUp.journal(id), text);
  return { ...setUp, id, text, events };
}

test("every stored journal is under test", () => {
  expect(readdirSync(FOLDER).sort()).toEqual(Object.keys(FORMAT_1).map((name) => `${name}.jsonl`));
});

test.each(Object.entries(FORMAT_1))(
  "the %s goal in format 1 opens whole, and is left as it was",
  async (name, view) => {
    const { sandbox, person, journal, id, text, events } = stored(name);
    const opened = Journal.open(sandbox.goalHome, id);
    expect(opened.readNew()).toMatchObject(
      events.map((event) => ({ ...event, type: RENAMED[event.type] ?? event.type })),
    );
    expect(opened.problems).toEqual([]);
    expect((await person.json("status", "--id", id)).goal).toMatchObject(view);
    expect(await person("log", "--id", id)).toMatchObject({ exitCode: 0, stderr: "" });
    expect(readFileSync(journal(id), "utf8")).toBe(text);
  },
);

test("a goal that format 1 left open becomes format 3, and takes new events after its old ones", async () => {
  const { person, journal, id, text } = stored("capped");
  const { goal } = await person.json("set", "--id", id, "--max-credits", "50");
  expect(goal).toMatchObject({ credits: 5, settings: { maxCredits: 50 } });
  expect(readFileSync(journal(id), "utf8").slice(0, text.length)).toBe(text.replace('Journal":1', 'Journal":3'));
});
