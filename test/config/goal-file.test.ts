import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseGoalFile, readGoalFile } from "../../src/config/goal-file";
import { renderGoalFile } from "../../src/config/render-goal-file";
import { tempDir } from "../store/stage";

const CLEAN = readFileSync(new URL("fixtures/goal.md", import.meta.url), "utf8").replaceAll("\r", "");
const EXPECTED = {
  objective: "Make the importer read files with CRLF line ends.",
  options: { require: ["A CRLF file gives the same rows as an LF file", "Line breaks inside quotes are kept"] },
  scope: ["In scope: The parser", "Out of scope: The exporter"],
  constraints: ["Commit convention: Short imperative subjects"],
  suggested: [{ command: "npm test", role: "check", source: "goal.md" }],
};

function read(content) {
  const path = join(tempDir(), "goal.md");
  writeFileSync(path, content);
  return readGoalFile(path);
}

const SAVED = {
  "as written": CLEAN,
  "with a byte-order mark and CRLF": `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`,
  "in UTF-16LE": Buffer.from(`\ufeff${CLEAN}`, "utf16le"),
  "in UTF-16BE": Buffer.from(`\ufeff${CLEAN}`, "utf16le").swap16(),
  "with headings in capitals": CLEAN.replace(/^(#|\*\*).*/gm, (line) => line.toUpperCase()),
  "with colour codes round headings": CLEAN.replace(/^#.*/gm, "\x1b[1m$&\x1b[0m"),
  "with bold headings": CLEAN.replace(/^## (.*)/gm, "**$1:**"),
  "with underlined headings": CLEAN.replace(/^## (.*)/gm, "$1\n-----"),
  "with numbered headings": CLEAN.replace(/^## /gm, "## 1. "),
  "with labels as subheadings": CLEAN.replace(/^\*\*(.*):\*\*/gm, "### $1"),
  "with labels as sections": CLEAN.replace(/^\*\*(.*):\*\*/gm, "## $1"),
  "with labels and values on one line": CLEAN.replace(/^(\*\*.*)\n- /gm, "- $1 "),
  "with round bullets": CLEAN.replace(/^- (\[.\] )?/gm, "• "),
  "with numbered items": CLEAN.replace(/^- /gm, "1) "),
  "with no bullets": CLEAN.replace(/^- (\[.\] )?/gm, ""),
  "with no blank lines": CLEAN.replace(/\n+/g, "\n"),
  "with blank lines everywhere": CLEAN.replaceAll("\n", "  \n\n"),
  "with a wrapped item": CLEAN.replace("same rows", "same\n  rows"),
  "with the gate in a code block": CLEAN.replace("- `npm test`", "```sh\n# all tests\n$ npm test\n```"),
  "with no-break spaces": CLEAN.replace(/^(#+|-) /gm, "$1\u00a0"),
  "with a remark in a heading": CLEAN.replace("Criteria", "Criteria (all must pass)"),
  "with front matter": `---\ntitle: CRLF\ntags:\n  - import\n---\n${CLEAN}`,
  "with a comment over several lines": CLEAN.replace("- [x]", "<!--\n- Dropped\n-->\n- [x]"),
  "with a sentence that leads into the criteria": CLEAN.replace("- [ ]", "All of these must hold:\n\n- [ ]"),
  "with the criteria in a table": CLEAN.replace("- [ ]", "| # | Criterion | Status |\n|---|:--|---|\n- [ ]").replace(
    /^- \[.\] Criterion (\d): (.*)/gm,
    "| $1 | $2 | open |",
  ),
  "with plain scope lists right under the criteria": CLEAN.replace(/\n+## Scope.*\n/, "").replace(
    /\*\*(.* scope:)\*\*/g,
    "$1",
  ),
  "with rules between sections": CLEAN.replace(/^## /gm, "---\n\n## "),
};

test.each(Object.keys(SAVED))("a goal.md %s gives the same goal, and its gate is only suggested", (name) => {
  expect(read(SAVED[name])).toEqual(EXPECTED);
});

test.each(["Fix the bug\n\n# Notes\n- it's in `parse`", "Tidy up\n\n## Scope\nsrc only"])(
  "plain text is the objective, whole",
  (text) => {
    expect(read(`${text}\n`)).toEqual({ objective: text, options: {}, suggested: [] });
  },
);

test("a table's other columns, and a lead-in that is a condition, stay with the criterion", () => {
  const table = "| Criterion | Target |\n|-|-|\n| Loads fast | 100 ms |\n\nWhen the file is empty:\n- it exits 0";
  expect(read(`Speed it up\n\n## Acceptance criteria\n${table}`).options.require).toEqual([
    "Loads fast (Target: 100 ms)",
    "When the file is empty: it exits 0",
  ]);
});

test("a section with no place of its own stays with the objective", () => {
  expect(read(`${CLEAN}\n## Background\nExcel writes CRLF.`).objective).toBe(
    `${EXPECTED.objective}\n\n## Background\nExcel writes CRLF.`,
  );
});

test("the request or the title stands in for a missing refined goal, and a gate of none suggests nothing", () => {
  const bare = CLEAN.replace(/## Refined[^#]*/, "").replace("`npm test`", "None found");
  expect(read(bare)).toMatchObject({ objective: "make the importer cope with windows files", suggested: [] });
  expect(read(bare.replace(/## User[^#]*/, "")).objective).toBe("CRLF import");
});

test("a file that cannot be a goal is refused with the cause", () => {
  expect(() => read(" \n")).toThrow("holds no goal");
  expect(() => read(Buffer.from("café", "latin1"))).toThrow("is not UTF-8 text. Save it as UTF-8.");
  expect(() => read("x".repeat(2 ** 20 + 1))).toThrow("larger than the limit of 1024 KiB");
  expect(() => readGoalFile(tempDir())).toThrow("it is not a file");
  expect(() => readGoalFile(join(tempDir(), "none"))).toThrow("there is no such file");
});

const PIECES = [
  "## ",
  "# ",
  "Scope",
  "Acceptance Criteria",
  "Objective",
  "in scope:",
  "Rules:",
  "Quality gate:",
  "Criterion 1:",
  "none",
  "- ",
  "[x] ",
  "1. ",
  "**",
  "_",
  "```",
  "`",
  "---",
  "===",
  "> ",
  "\\",
  '"',
  "<!--",
  "-->",
  " ",
  "\n",
  "word",
  "é",
];
const soup = fc.array(fc.constantFrom(...PIECES), { maxLength: 8 }).map((parts) => parts.join("").trim());
const someText = soup.filter((text) => text !== "");
const entries = fc.array(
  someText.map((text) => text.replace(/\s+/g, " ")),
  { minLength: 1, maxLength: 3 },
);

test("whatever a draft holds, its file reads back the same", () => {
  const roundTrip = fc.property(
    someText,
    entries,
    entries,
    entries,
    someText,
    someText,
    (objective, require, scope, constraints, check, guard) => {
      const draft = { objective, options: { require }, scope, constraints };
      const suggested = [
        { command: check, role: "check", source: "f" },
        { command: guard, role: "guard", source: "f" },
      ];
      expect(parseGoalFile(renderGoalFile(draft, suggested), "f")).toEqual({ ...draft, suggested });
    },
  );
  fc.assert(roundTrip, { seed: 3, numRuns: 1500 });
});

test("no text crashes the reader, or sets anything but requirements", () => {
  const reads = fc.property(fc.array(fc.oneof(soup, fc.string({ unit: "binary" })), { maxLength: 20 }), (lines) => {
    const { require: _, ...others } = parseGoalFile(lines.join("\n"), "f").options;
    expect(others).toEqual({});
  });
  fc.assert(reads, { seed: 4, numRuns: 500 });
});
