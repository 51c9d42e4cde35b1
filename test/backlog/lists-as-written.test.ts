import { describe, expect, test } from "vitest";
import { parseList } from "../../src/backlog/lists/read-list";

const read = (text, name = "f") => parseList(typeof text === "string" ? text : JSON.stringify(text), name);
const open = (text) => read(text).items.flatMap(({ title, mark }) => (mark === "open" ? title : []));
const order = ({ items }) => items.map(({ key, mark, after }) => `${key} ${mark} ${after.join(",")}`.trim());

describe("a plan with a heading for each task", () => {
  const PLAN = `# VAT plan

**Goal:** Invoices show VAT.

## Tasks

### Task 1: Add VAT

**Files:**
- Modify: src/vat.js

- [ ] Write the failing test

\`\`\`markdown
## Step 9: A sample
\`\`\`js
expect(vat(100)).toBe(120);
\`\`\`
- [ ] Not a step
\`\`\`

- [ ] Commit

#### Acceptance criteria
- Rounds to cents

### Task 2: Choose a rate
- [x] Ask

### Task 3: Show it
Put it under the total.

## Success criteria
- [ ] All tests pass
`;

  test("has one item a task, with all of its text, and says what it left out", () => {
    const list = read(PLAN);
    expect(order(list)).toEqual(["1 open", "2 done 1", "3 open 1,2"]);
    const [first, , last] = list.items;
    expect(first).toMatchObject({
      title: "Add VAT",
      tasks: ["Write the failing test", "Commit"],
      requirements: ["Rounds to cents"],
    });
    expect(first.details).toBe(PLAN.slice(PLAN.indexOf("**Files"), PLAN.indexOf("### Task 2")).trim());
    expect(last.details).toBe("Put it under the total.");
    expect(list.warnings).toEqual(['Left out 1 open checkbox, under "Success criteria".']);
    expect(list.brief.notes).toContain("Invoices show VAT.");
  });

  test.each(["## Step $1 -", "### $1.", "### **task $1**:", "### US-00$1:", "### [ ]", "### 🚧 Story $1 —"])(
    "reads the same with headings like %s",
    (form) => expect(open(PLAN.replace(/### Task (\d):/g, form))).toEqual(["Add VAT", "Show it"]),
  );

  test("needs no checkboxes under its tasks, and follows their status", () => {
    const plan =
      "## Task 1: A\nText\n## Task 2: B ✅\n## Task 3: C\n**Status:** Done\n## ~~Task 4: D~~\n## Done when\n- [ ] E";
    expect(open(plan)).toEqual(["A"]);
    expect(open("# Plan\n## Phase 1: A\n- x\n- y\n## Phase 2: B\n- z")).toEqual(["A", "B"]);
  });
});

describe("what is not to be done is not run", () => {
  test.each([
    "## Todo\n- A\n- B\n## Done\n- ✅ C",
    "## Bugs\n- A\n## Features\n- B\n## Completed tasks\n- [x] C",
    "- A\n- B\n\n## Done\n- C\n### Backend\n- D\n## Out of scope\n- E",
    "TODO:\n- A\n- B\nDONE:\n- C\n\n**Won't do**\n- D",
    "- To do\n  - A\n  - B\n- Done\n  - C",
    "- A\n- ~~C~~\n- ✅ D\n- B\n- E (done)\n- DONE: F\n- ~~G~~ (no longer needed)\n- H ✅",
    "- [ ] A\n- [ ] ~~C~~\n- [ ] B\n## Later\n- [ ] D\n## Done\n- [ ] E\n## Definition of done\n- [ ] F",
    "# Plan\n## Problem\nText\n## Approach\n- x\n- y\n## Todos\n1. A\n2. B\n## Notes\n- z",
    "# Plan\n## Findings\n- x\n## Implementation steps\n- A\n- B",
    "# Shop\n## Goals\n- [ ] A\n- [ ] B",
  ])("%j", (text) => expect(open(text)).toEqual(["A", "B"]));

  test("a word of standing inside a task changes nothing", () => {
    const titles = ["List tickets (closed)", "~~Use A~~ Use B", "Done button is grey", "Show a ✅ when saved"];
    expect(open(titles.map((title) => `- [ ] ${title}`).join("\n"))).toEqual(titles);
    expect(open("## ✅ Backend\n- [ ] A")).toEqual(["A"]);
  });

  test("and is named", () => {
    expect(read("## Todo\n- A\n## Out of scope\n- B\n## Notes\n- c").warnings).toEqual([
      'Left out 1 bullet with no checkbox, under "Notes".',
      "Not run, being deferred, cancelled or out of scope in the list: item 2.",
    ]);
  });

  test("where tasks have ids, a checkbox without one is no task", () => {
    const criteria = Array.from({ length: 5 }, (_, at) => `- [ ] Holds ${at}\n`).join("");
    const list = read(
      `## Phase 1\n- [ ] T001 A\n- [ ] T002 B\n\n**Exit criteria**:\n${criteria}## Verification\n- [ ] T002.5 C`,
    );
    expect(order(list)).toEqual(["T001 open", "T002 open T001", "T002.5 open T002"]);
    expect(list.warnings).toEqual(['Left out 5 open checkboxes, under "Exit criteria".']);
  });
});

test.each([
  "# Design\n\n## Parts\nThere are two.\nThey talk.\nOften.\n- Server\n\n## Wire\nIt is JSON.\n- Lines",
  "# Export\nAdd CSV export.\n## Acceptance criteria\n- [ ] It quotes commas",
  `## Pages\n${"- A page\n".repeat(30)}## Next steps\n- Confirm this design`,
  `${"1.1 A task with no bullet\n".repeat(9)}\n- A remark`,
  "| Task | Status |\n|---|---|\n| A | open |",
])("a file that is no list points to the planner (%#)", (text) => {
  expect(() => read(text, "spec.md")).toThrow("goalctl plan --goal-file spec.md");
});

describe("a status in JSON", () => {
  const task = (id, rest = {}) => ({ id, title: `T${id}`, ...rest });

  test.each([
    { status: "done" },
    { status: "Closed" },
    { passes: true },
    { completed: "true" },
    { state: "COMPLETED" },
  ])("%j is done in every format", (done) => {
    const tasks = [task(1, done), task(2, { status: "in_progress" })];
    for (const list of [tasks, { stories: tasks }, { userStories: tasks }, { tasks }])
      expect(open(list)).toEqual(["T2"]);
  });

  test("that is not known is named, and never taken as open", () => {
    const list = read({ tasks: [task(1, { status: "qa" }), task(2)] });
    expect(order(list)).toEqual(["1 put-off", "2 open"]);
    expect(list.warnings.join()).toContain('the status of item 1 says neither open nor done: "qa"');
    expect(() => read([task(1, { status: "done", passes: false })])).toThrow("done, but not passing");
  });

  test("of cancelled holds nothing up, and one of deferred does", () => {
    const tasks = [
      task(1, { status: "cancelled" }),
      task(2, { status: "deferred" }),
      task(3, { dependencies: [1, 2] }),
    ];
    expect(order(read({ tasks })).at(-1)).toBe("3 open 2");
    expect(order(read("- [ ] T1 a\n- [ ] T2 ~~b~~\n- [ ] T3 c")).at(-1)).toBe("T3 open T1");
  });
});

test("beads are read as JSON lines, with long ids, all their text, and epics done through their parts", () => {
  const long = "x".repeat(61);
  const link = (depends_on_id, type) => ({ depends_on_id, type });
  const issues = [
    { id: "e", issue_type: "epic", dependencies: [link(long, "blocks"), link("a", "blocks")] },
    { id: "z", dependencies: [link("e", "blocks"), link("gone", "related")] },
    { id: "a", dependencies: [link("e", "parent-child")], design: "Use a queue.", created_by: "Ann Lee" },
    { id: long },
  ].map((issue) => JSON.stringify({ title: "Cart", status: "open", issue_type: "task", ...issue }));
  const list = read(`${issues.join("\n")}\n`);
  expect(order(list)).toEqual([`z open ${long},a`, `a open ${long}`, `${long} open`]);
  expect(list.items[1]).toMatchObject({ details: "design: Use a queue.", group: "Cart" });
  expect(list.warnings).toEqual(["Left out 1 epic, since an epic is done through its parts: e."]);
  expect(order(read(issues[3], "issues.jsonl"))).toEqual([`${long} open`]);
  expect(() => read(`${issues[3]}\n{"id":"b","title":5}`)).toThrow('f, line 2: "title" must be text');
});

test("an OpenSpec task is known by its number", () => {
  const list = read("## 1. Model\n- [ ] 1.1 A\n- [ ] 1.2 B\n## 2. Verification\n- [ ] 2.1 C\n  - after: 1.1");
  expect(list.format).toBe("OpenSpec");
  expect(order(list)).toEqual(["1.1 open", "1.2 open 1.1", "2.1 open 1.2,1.1"]);
  expect(list.items[0].group).toBe("1. Model");
});

test("issues that stop at gh's default limit are pointed out", () => {
  const issues = Array.from({ length: 30 }, (_, at) => ({ number: at + 1, title: "A" }));
  expect(read(issues).warnings.join()).toContain("--limit 1000");
});

test("a plan's objective comes from its front matter", () => {
  expect(read("---\nObjective: Add export\nrequirements:\n  - Quotes commas\n---\n- [ ] A").brief).toEqual({
    objective: "Add export",
    requirements: ["Quotes commas"],
    notes: "",
  });
  expect(() => read("---\nobjective: Add: export\n---\n- [ ] A")).toThrow("Put the objective in quotes");
});
