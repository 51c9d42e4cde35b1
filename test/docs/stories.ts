import { rmSync } from "node:fs";
import { DEMO_OBJECTIVE, writeDemoProject } from "../../src/demo/project";
import type { Respond } from "../../src/demo/scripted-model";
import { demoStory } from "../../src/demo/story";
import { createSandbox, type Sandbox } from "../support/sandbox";
import { bash, goalTool, inOrder, type Step, say } from "../support/script";

/** One project and one scripted model, on which the commands of some pages are run in order. */
interface Story {
  pages: string[];
  /** The importer's two Windows tests are red, unless this says otherwise. */
  green?: boolean;
  files?: Record<string, string>;
  model: (sandbox: Sandbox) => Respond;
  /** The exit code of each command that does not exit 0, by its first words. */
  exits?: Record<string, number>;
  /** What the pages are there to show, which must hold even while their output is being rewritten. */
  shows: string;
}

const paid =
  (steps: Step[]): Story["model"] =>
  () => {
    const respond = inOrder(steps);
    return async (request) => ({ credits: 1, ...(await respond(request)) });
  };
const claim = (summary: string, more = {}) => goalTool("finish", { summary, ...more });
const append = (path: string, text: string) => `cat >> ${path} <<'END'\n${text}\nEND\n`;
const replace = (from: string, to: string, path = "src/parse.js") =>
  `node -e 'const [p,a,b]=process.argv.slice(1);fs.writeFileSync(p,fs.readFileSync(p,"utf8").replace(a,()=>b))' ${path} '${from}' '${to}'\n`;
const feature = (name: string, body: string, expected: string) =>
  bash(
    append(
      `src/${name}.js`,
      `import { parse } from "./parse.js";\nexport function ${name}(text) {\n  return ${body};\n}`,
    ) +
      append(
        `test/${name}.test.js`,
        `import assert from "node:assert/strict";
import { test } from "node:test";
import { ${name} } from "../src/${name}.js";
test("${name} of a file", () => assert.deepEqual(${name}("name\\nAda\\nAlan"), ${expected}));`,
      ),
  );
const addCount = [feature("count", "parse(text).length", "2"), claim("Added count(), with a test.")];
const PASS = say("Objective: met in src/parse.js\nVERDICT: PASS");
const DONE = say("Done.");

export const STORIES: Record<string, Story> = {
  [DEMO_OBJECTIVE]: {
    pages: ["docs/guides/fix-a-bug.md", "README.md", "docs/guides/first-goal.md", "docs/guides/ci.md"],
    model: ({ dir }) => demoStory(dir, 0),
    shows: "Proved",
  },
  "A feature": {
    pages: ["docs/guides/add-a-feature.md"],
    green: true,
    model: paid([...addCount, DONE]),
    shows: "Tested",
  },
  "Tests that already fail": {
    pages: ["docs/guides/failing-tests.md"],
    model: paid([bash(replace('split("\\n")', "split(/\\r?\\n/)")), claim("The parser splits on CRLF."), PASS, DONE]),
    shows: "Proved",
  },
  "A refactor": {
    pages: ["docs/guides/refactor.md"],
    green: true,
    model: paid([
      bash(
        replace('(line) => line.split(",")', "cells") +
          append("src/parse.js", 'function cells(line) {\n  return line.split(",");\n}'),
      ),
      claim("Extracted cells(). Behaviour is unchanged, so there is no new test."),
      PASS,
      DONE,
    ]),
    shows: "Inspected",
  },
  "A number": {
    pages: ["docs/guides/improve-a-number.md"],
    green: true,
    model: paid([
      bash(replace('const lines = text.split("\\n");', "") + replace("lines.filter", 'text.split("\\n").filter')),
      claim("Inlined a variable."),
      PASS,
      DONE,
    ]),
    shows: "Proved",
  },
  "A limit reached overnight": {
    pages: ["docs/guides/overnight.md"],
    model: paid([bash("cat src/parse.js"), say("The parser splits on LF only.")]),
    exits: { "goalctl wait": 4 },
    shows: "Limit reached",
  },
  "A list": {
    pages: ["docs/guides/backlog.md", "docs/guides/morning.md"],
    green: true,
    files: { "night.md": "- [ ] Count the rows\n- [ ] List the columns\n  - after: 1\n" },
    model: paid([
      ...addCount,
      DONE,
      feature("columns", "Object.keys(parse(text)[0])", '["name"]'),
      claim("Added columns(), with a test."),
      DONE,
      bash(append("README.md", "columns(text) lists the names of the columns.")),
      claim("Wrote the README section, as asked."),
      DONE,
    ]),
    shows: "tested",
  },
  "A changed test": {
    pages: ["docs/guides/review.md"],
    green: true,
    model: paid([
      bash(replace("row[i]]", "Number(row[i]) || row[i]]") + replace('"36"', "36", "test/parse.test.js")),
      claim("Numbers are parsed.", { changedTests: ["test/parse.test.js: the age is now a number"] }),
      DONE,
    ]),
    exits: { "goalctl run": 6 },
    shows: "Needs your review",
  },
};

export async function stage({ green, files, model }: Story) {
  const sandbox = createSandbox(files);
  writeDemoProject(sandbox.dir);
  if (green) rmSync(sandbox.path("test/windows.test.js"));
  sandbox.commit("Add the importer");
  sandbox.env.npm_config_update_notifier = "false";
  await sandbox.startModel(model(sandbox), { inspector: true });
  return sandbox;
}
