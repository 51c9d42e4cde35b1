import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseList, readList } from "../../src/backlog/lists/read-list";
import { UsageError } from "../../src/goal/errors";
import { tempDir } from "../store/stage";

const fixture = (name) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));
const textOf = (name) => readFileSync(fixture(name), "utf8").replaceAll("\r", "");
const order = ({ items }) => items.map(({ key, mark, after }) => `${key} ${mark} ${after.join(",")}`.trim());
const CHECKLIST = textOf("checklist.md");

test("a checklist keeps its order, criteria, sub-tasks, dependencies, commands and ticks", async () => {
  const blank = { details: "", requirements: [], tasks: [], checks: [], after: [], mark: "open" };
  expect((await readList(fixture("checklist.md"))).items).toEqual([
    {
      ...blank,
      key: "1",
      title: "Add a discount function",
      requirements: ["Rounds to whole cents"],
      tasks: ["Write the function"],
    },
    { ...blank, key: "2", title: "Show the discount on the invoice", after: ["1"], checks: ["npm run test:invoice"] },
    { ...blank, key: "3", title: "Something already done", mark: "done" },
  ]);
});

const TYPED = {
  "a byte-order mark and CRLF": (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`,
  "UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  "stars and capital ticks": (text) => text.replace(/^( *)-(?= )/gm, "$1*").replaceAll("[x]", "[X]"),
  "round bullets": (text) => text.replace(/^( *)- /gm, "$1• "),
  numbers: (text) => text.replace(/^- /gm, "1. "),
  "tight boxes": (text) => text.replaceAll("- [ ]", "-[]"),
  "boxes without bullets": (text) => text.replace(/^- \[/gm, "["),
  tabs: (text) => text.replace(/^ {2}/gm, "\t"),
  "deep indentation": (text) => text.replace(/^ {2}/gm, "        "),
  "no-break spaces": (text) => text.replaceAll(" ", "\u00a0").replace("description:\u00a0", "description: "),
  "every line indented": (text) => text.replace(/^/gm, "    "),
  "blank lines everywhere": (text) => text.replaceAll("\n", "  \n\n"),
  "no blank lines": (text) => text.replace(/\n+/g, "\n"),
  "a comment and a sample": (text) => `${text}\n<!--\n- [ ] T900 Old\n-->\n\n~~~\n- [ ] 9. Sample\n~~~\n`,
};

test.each(Object.keys(TYPED))("each Markdown list reads the same with %s", async (name) => {
  const folder = tempDir();
  cpSync(fixture("kiro/requirements.md"), join(folder, "requirements.md"));
  for (const file of ["checklist.md", "spec-kit.md", "kiro/tasks.md"]) {
    writeFileSync(join(folder, "tasks.md"), TYPED[name](textOf(file)));
    // The text around the items is kept as it was typed.
    const brief = expect.objectContaining({ objective: null });
    expect(await readList(join(folder, "tasks.md"))).toEqual({ ...(await readList(fixture(file))), brief });
  }
});

test("bullets are items only in a list with no checkboxes, and are otherwise reported", () => {
  expect(order(parseList("- One\n- Two\n  After: #1", "f"))).toEqual(["1 open", "2 open 1"]);
  const grouped = parseList("- Backend\n  - [ ] One\n- Frontend\n  - [ ] Two", "f");
  expect(grouped.items.map(({ title }) => title)).toEqual(["One", "Two"]);
  expect(grouped.warnings).toEqual(["Left out 2 bullets with no checkbox, at line 1, 3."]);
});

test("spec-kit tasks need the ones before them, but for parallel neighbours in one phase", async () => {
  const list = await readList(fixture("spec-kit.md"));
  expect(order(list)).toEqual([
    "T001 done",
    "T002 open T001",
    "T003 open T001,T002",
    "T004 open T002,T003",
    "T005 open T002,T003,T004",
    "T005a open T004,T005",
  ]);
  expect(list.items[4]).toMatchObject({ title: "Add totals, with a title that is wrapped (depends on T004)" });
  expect(list.items[3].details).toContain("A buyer sees a total.");
  expect(list.items.flatMap(({ key, requirements }) => requirements.map((text) => [key, text]))).toEqual([
    ["T005a", "Two items show their sum."],
  ]);
  expect(order(parseList("- [ ] T1 a\n- [x] T2 b\n- [ ] T3 c", "f")).at(-1)).toBe("T3 open T1,T2");
});

test("Kiro sub-tasks nest by number, and criteria come from requirements.md", async () => {
  const list = await readList(fixture("kiro/tasks.md"));
  expect(order(list)).toEqual(["1 done", "2 open 1", "3 open 2", "4 open 3"]);
  expect(list.items[1]).toMatchObject({ title: "Build the cart", tasks: ["2.2 Add totals"] });
  expect(list.items[1].details).toContain("Use whole cents");
  expect(list.items[1].requirements).toEqual([
    "WHEN an item is added THEN the cart SHALL list it",
    "WHEN two items are added THEN the cart SHALL show their sum",
    "WHEN the cart is empty THEN the total SHALL be 0",
  ]);
  const waves = '```json\n{"waves":[{"id":0,"tasks":["2.2","3"]}]}\n```';
  expect(order(parseList(`${textOf("kiro/tasks.md")}\n${waves}`, "f")).slice(2)).toEqual(["3 open 1", "4 open 2,3"]);
});

test("Ralph stories go by priority, with or without ids", async () => {
  const list = await readList(fixture("prd.json"));
  expect(order(list)).toEqual(["US-001 open", "US-002 open US-001", "US-003 done"]);
  expect(list.items[0]).toMatchObject({ details: "As a buyer I want a cart.", requirements: ["It sums"] });
  expect(parseList('[{"description":"Cart","steps":["Add one"],"passes":false}]', "f").items).toMatchObject([
    { key: "1", title: "Cart", requirements: ["Add one"] },
  ]);
});

test("Task Master's current tag is read, with ids compared as text", async () => {
  const list = await readList(fixture("task-master.json"));
  expect(order(list)).toEqual(["1 open", "2 open 1", "3 done", "4 put-off"]);
  expect(list.items[0]).toMatchObject({ requirements: ["It sums", "Whole cents"], tasks: ["Add totals"] });
  const folder = tempDir();
  mkdirSync(join(folder, "tasks"));
  cpSync(fixture("task-master.json"), join(folder, "tasks/tasks.json"));
  writeFileSync(join(folder, "state.json"), '{"currentTag":"other"}');
  expect((await readList(join(folder, "tasks/tasks.json"))).items).toMatchObject([{ title: "Elsewhere" }]);
});

test("GitHub issues are read from standard input, without pull requests", async () => {
  const list = await readList("-", Readable.from([readFileSync(fixture("issues.json"))]));
  expect(order(list)).toEqual(["12 open 7", "7 open", "5 done"]);
  expect(list.items[0]).toMatchObject({ requirements: ["Shows the total"], tasks: ["Add a row"] });
  expect(list.warnings).toEqual(["Issue 12 needs issue 3, which is not in the list and is taken as done."]);
});

test.each([
  [CHECKLIST.replace("after: 1", "after: 7"), 'f, line 8: item 2 needs "7", which is not in the list.'],
  [
    CHECKLIST.replace("Rounds to whole cents", "after: 2"),
    "f, line 4: these items wait for each other in a circle: 1 needs 2 needs 1.",
  ],
  ["- [ ] T1 a (depends on T2)\n- [ ] T2 b", "f, line 1: these items wait"],
  ["- [ ] T1 a\n- [ ] T1 b", "f, line 2: the id T1 is used a second time."],
  ["- [ ] a\n\n```\n- [ ] b", "f, line 3: this code block or comment is never closed."],
  ["# Nothing yet\n", "f, line 1: the list has no items"],
  ["[]", "f, line 1: the list has no items"],
  [`- [ ] ${"long ".repeat(30_000)}`, "f, line 1: item 1 is too long for one goal"],
  [textOf("task-master.json").replace('"1.2"', "8"), 'f, line 16: item 2 needs "8"'],
  [textOf("prd.json").replace('["It sums"]', "[5]"), 'f, line 10: "acceptanceCriteria.0" must be text.'],
  ['[{"number":1}]', "gh issue list --limit 1000 --json number,title,body"],
  ['{"name":"shop"}', "this JSON is no list of tasks"],
])("a faulty list is refused with its line (%#)", (text, message) => {
  expect(() => parseList(text, "f")).toThrow(message);
});

test("a list over 16 MiB is refused, and a long chain is no trouble", async () => {
  const stream = Readable.from([Buffer.alloc(2 ** 24), Buffer.alloc(1)]);
  await expect(readList("-", stream)).rejects.toThrow("larger than the limit of 16 MiB");
  const chain = Array.from({ length: 15_000 }, (_, at) => `- [ ] Step\n  - after: ${at + 2}\n`).join("");
  expect(parseList(`${chain}- [ ] Last`, "f").items).toHaveLength(15_001);
});

test("no text does worse than a usage error", () => {
  const pieces = [
    "- ",
    "[ ] ",
    "[x] ",
    "T1 ",
    "1. ",
    "1.1 ",
    "after: ",
    "check: ",
    "\n",
    "  ",
    "```",
    "|",
    "-",
    "#",
    "a",
  ];
  const soup = fc.array(fc.constantFrom(...pieces), { maxLength: 30, size: "max" }).map((parts) => parts.join(""));
  const reads = fc.property(fc.oneof(soup, fc.json()), (text) => {
    try {
      expect(parseList(text, "f").items.length).toBeGreaterThan(0);
    } catch (error) {
      expect(error).toBeInstanceOf(UsageError);
    }
  });
  fc.assert(reads, { seed: 1, numRuns: 1500 });
});
