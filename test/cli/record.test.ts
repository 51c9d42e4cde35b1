import { expect, test } from "vitest";
import { CLAIM, project } from "./harness";

test("a red check that is swapped for one that passes shows in the receipt and the log", async () => {
  const { sandbox, person, open } = project();
  await open("--inspector", "never");
  await person("set", "objective", "Leave the answer alone");
  await person("set", "check", "true");
  sandbox.write("notes.txt", "a\n");
  await person("finish", ...CLAIM, "--changed-test", "It expected 41");
  await person("reject", "Add a changelog entry");
  await person("finish", "--summary", "Added the changelog entry.");
  await person("approve", "--note", "Fine for now");

  const receipt = (await person("receipt")).stdout;
  for (const text of [
    "**The terms changed after the goal was opened,** as listed below. `sh check.sh` was not passing when it was dropped.",
    "| `sh check.sh` | **dropped** |  | last run: fail |",
    'changed check from "sh check.sh" to "true"',
    "> Added the changelog entry.\n>\n> **At an earlier review:** Set the answer to 42.",
    "changing tests\n\n- It expected 41",
    'approved "Fine for now"',
    "`true` gives no results by test",
  ])
    expect(receipt).toContain(text);
  expect((await person("log")).stdout).toMatch(
    /opened +Make the answer 42\n.*you changed +objective.*you changed +check.*review.*you rejected +"Add a changelog entry".*you approved.*complete/s,
  );
});

test("a goal with no check says so with the flag that adds one, and its receipt never says that checks hold", async () => {
  const { person } = project();
  await person("open", "Tidy the notes", "--inspector", "never");
  expect((await person("status")).stdout).toContain(
    "No check: nothing can prove this goal. `goalctl set --detect-checks`",
  );
  await person("approve");
  const receipt = (await person("receipt")).stdout;
  expect(receipt).not.toContain("| checks |");
  expect(receipt).toContain("### Not checked\n\n- No check was set");
});
