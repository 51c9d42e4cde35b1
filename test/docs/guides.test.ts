// Runs each `$ command` in the manual's console blocks. UPDATE_DOCS=1 rewrites the output that no longer matches.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { REPOSITORY } from "../support/copilot-cache";
import { PAGES, read } from "./pages";
import { STORIES, stage } from "./stories";

const BLOCK = /^(`{3,})console\n([\s\S]*?)^\1$/gm;
const STEP = /^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)/gm;
/** Stands for lines that a page leaves out. */
const GAP = "…";

const stepsOf = (page: string) => [...read(page).matchAll(BLOCK)].flatMap(([, , block]) => [...block.matchAll(STEP)]);

/** Ids, hashes and durations differ from run to run. */
const steadyLines = (text: string) =>
  text
    .replace(/\b[0-9a-f]{7,}(?:-[0-9a-f]+)*\b/gi, "ID")
    .replace(/\b(?:\d+m ?)?[\d.]+ ?(?:ms|s|m)\b/g, "TIME")
    .split("\n")
    .map((line) => line.trim().replace(/ +/g, " "))
    .filter((line) => line !== "" && line !== GAP);

test("every page that shows a command's output is run", () => {
  const run = Object.values(STORIES).flatMap(({ pages }) => pages);
  expect(PAGES.filter((page) => stepsOf(page).length > 0).sort()).toEqual(run.sort());
});

test.for(Object.entries(STORIES))("%s: the commands print what the manual shows", async ([, story]) => {
  const sandbox = await stage(story);
  let printed = "";
  for (const page of story.pages) {
    for (const [step, command, shown] of stepsOf(page)) {
      const { exitCode, stdout } = await sandbox.run("sh", ["-c", `exec 2>&1\n${command}`]);
      const output = `${stdout}\n`.replaceAll(sandbox.root, "/home/me").trimStart();
      printed += output;
      const lines = steadyLines(output);
      const missing = steadyLines(shown || "(No output is shown.)").filter((line) => !lines.includes(line));
      if (missing.length > 0 && process.env.UPDATE_DOCS) {
        const updated = read(page).replace(step, () => `$ ${command}\n${output}`);
        writeFileSync(join(REPOSITORY, page), updated);
      } else expect(missing, `${page} is out of date; run with UPDATE_DOCS=1. Printed:\n${output}`).toEqual([]);
      const [, wanted = 0] = Object.entries(story.exits ?? {}).find(([start]) => command.startsWith(start)) ?? [];
      expect(exitCode, `${command}\n${output}`).toBe(wanted);
    }
  }
  expect(printed).toContain(story.shows);
});
