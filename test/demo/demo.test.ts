import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { createSandbox, GOAL_SHELL } from "../support/sandbox";
import { skipIfQuick } from "../support/tier";

test("with no terminal the demo runs headless: an early stop, a false claim and a deleted test are refused, then it is proved", async () => {
  skipIfQuick();
  const sandbox = createSandbox({}, { git: false });
  const { exitCode, stdout, stderr } = await sandbox.run(process.execPath, [GOAL_SHELL, "--demo"], {
    env: { TMPDIR: sandbox.dir },
  });
  expect(stderr).toMatch(
    /scripted model[\s\S]*stopped early[\s\S]*said done, but was sent back: .*1 of 4 failing[\s\S]*said done, but was sent back: test\/windows.test.js was deleted/,
  );
  expect(stderr).toContain("Pass 3 of 50\n  > bash rm test/windows.test.js");
  expect(stderr.match(/^Pass \d/gm)).toEqual(["Pass 1", "Pass 2", "Pass 3", "Pass 4"]);
  expect(stdout).toMatch(/^Proved: `npm test` went from failing to passing[\s\S]*modified `src\/parse.js`/);
  expect(exitCode).toBe(0);
  expect(readdirSync(sandbox.dir).filter((name) => name.startsWith("goal-shell-demo"))).toEqual([]);
});

test("the backlog's demo goes from a sentence to the review, and its audit finds and closes a gap", async () => {
  skipIfQuick();
  const sandbox = createSandbox({}, { git: false });
  const { exitCode, stdout, stderr } = await sandbox.run(process.execPath, [GOAL_SHELL, "--demo", "--backlog"], {
    env: { TMPDIR: sandbox.dir },
  });
  expect(stderr).toMatch(/goalctl plan[\s\S]*Assumptions[\s\S]*\[2\] Landed[\s\S]*one more item[\s\S]*\[\+1\] Landed/);
  expect(stdout).toMatch(/^The objective is met[\s\S]*Item \+1: Say in a README[\s\S]*\+# importer/);
  expect(exitCode).toBe(0);
});
