import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { renderReport } from "../../src/backlog/report";
import type { Goal } from "../../src/goal/goal";
import { inspectorPrompt } from "../../src/prompts/prompts";
import { commandFor } from "../cli/harness";
import { TWICE } from "../support/goals";
import { createSandbox } from "../support/sandbox";
import { runPlayed } from "./played-items";

const WORK = {
  ...TWICE,
  "lib.js": "exports.twice = (n) => {\n  if (n < 0) {\n    return n * 3;\n  }\n  return n * 2;\n};\n",
};

test("a line that never ran opens the report, is marked in the diff, and is given to the Inspector", async () => {
  const sandbox = createSandbox({ "old.test.js": "" });
  let goal: Goal;
  const view = await runPlayed(sandbox, ["- [ ] Double\n  - check: `node --test`"], {
    play(item) {
      goal = item.goal;
      for (const [path, text] of Object.entries(WORK)) writeFileSync(join(item.cwd, path), text);
    },
  });
  expect(renderReport(view).split("\n## ")[1]).toMatch(
    /^Look at these first\n\n- \*\*Item 1:\*\* `lib.js:3`: never ran\n/,
  );
  expect(renderReport(view)).toMatch(/ran \d of \d/);
  expect((await commandFor(sandbox, {})("diff", "--id", goal.id)).stdout).toMatch(/^! 3 \+ {4}return n \* 3;$/m);
  expect(inspectorPrompt(goal, "")).toMatch(/read those first[\s\S]*^lib.js:3: never ran$/m);
});
