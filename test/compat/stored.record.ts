import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "vitest";
import { version } from "../../package.json";
import { backlogsOf } from "../../src/backlog/journal";
import { REPOSITORY } from "../support/copilot-cache";
import { ANSWER_PROJECT } from "../support/goals";
import { createSandbox } from "../support/sandbox";
import { halfANight } from "./half-a-night";
import { pack, withPlaceholders } from "./stored-state";
import { STORIES, twoNights } from "./stories";

const QUESTIONS = ["list", "status", "log", "log --checks", "log --baseline", "diff", "diff --pass 1", "receipt"];

function save(folder: string, name: string, text: string, flag: string) {
  mkdirSync(join(REPOSITORY, folder), { recursive: true });
  writeFileSync(join(REPOSITORY, folder, name), text, { flag });
}

test.each(Object.keys(STORIES))("journal: %s", async (name) => {
  const sandbox = createSandbox(ANSWER_PROJECT);
  await STORIES[name](sandbox);
  const goals = join(sandbox.goalHome, "goals");
  const text = readFileSync(join(goals, readdirSync(goals)[0], "journal.jsonl"), "utf8");
  const format = JSON.parse(text.split("\n")[0]).goalShellJournal;
  save(`test/store/fixtures/journal-${format}`, `${name}.jsonl`, withPlaceholders(text, sandbox), "w");
});

test("journal: a backlog", async () => {
  const sandbox = createSandbox(ANSWER_PROJECT);
  await twoNights(sandbox);
  const text = readFileSync(backlogsOf(sandbox.goalHome, sandbox.dir)[0].path, "utf8");
  const format = JSON.parse(text.split("\n")[0]).goalShellBacklog;
  save("test/backlog/fixtures", `journal-${format}.jsonl`, withPlaceholders(text, sandbox), "w");
});

test.each(Object.keys(STORIES))("release: %s", async (name) => {
  const sandbox = createSandbox(ANSWER_PROJECT);
  await STORIES[name](sandbox);
  const answers = {};
  for (const line of QUESTIONS) {
    answers[line] = JSON.parse(String((await sandbox.goalctl([...line.split(" "), "--json"])).stdout));
  }
  // What a release stored is never recorded over.
  save(`test/compat/fixtures/stored/${version}`, `${name}.json`, pack(sandbox, answers), "wx");
});

test("release: a backlog", async () => {
  const sandbox = createSandbox(ANSWER_PROJECT);
  await halfANight(sandbox);
  const status = JSON.parse(String((await sandbox.goalctl(["backlog", "status", "--json"])).stdout));
  save(`test/compat/fixtures/stored/${version}`, "backlog.json", pack(sandbox, { status }, { withRepo: true }), "wx");
});
