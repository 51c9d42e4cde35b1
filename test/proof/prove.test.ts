import { expect, test } from "vitest";
import { settingsWith, workspace } from "./workspace";

/** Three snapshots: the answer is 0, then 42, and the working files say 7. */
async function answers() {
  const project = workspace({ answer: "0", "check.sh": "grep -q 42 answer" });
  const wrong = await project.project.snapshot();
  project.write({ answer: "42" });
  const right = await project.project.snapshot();
  project.write({ answer: "7", stray: "" });
  return { ...project, wrong, right };
}

test("any two snapshots can be judged, whatever the working files hold", async () => {
  const { project, wrong, right, read } = await answers();
  const settings = settingsWith({ check: ["sh check.sh"], guard: ["test ! -e stray"] });
  expect(await project.prove(wrong, right, settings)).toMatchObject({
    basis: "proved",
    cause: "proved",
    reason: "Proved: `sh check.sh` went from failing to passing.",
    checks: [
      { baseline: "fail", state: "pass" },
      { baseline: "pass", state: "pass" },
    ],
  });
  expect(await project.prove(right, wrong, settings)).toMatchObject({
    basis: null,
    cause: "check-failed",
    reason: "Not proved: `sh check.sh` fails.",
  });
  expect(read("answer")).toBe("7");
});

test("a hidden check runs on the snapshot too, and is not named", async () => {
  const { project, wrong, right } = await answers();
  const prove = (hidden: string) => project.prove(wrong, right, settingsWith({ hiddenCheck: [hidden] }));
  expect(await prove("grep -q 42 answer")).toMatchObject({ basis: "proved" });
  expect(await prove("grep -q 7 answer")).toMatchObject({
    cause: "hidden-check-failed",
    reason: "Not proved: a hidden check fails.",
  });
});

test("a weakened check is no proof", async () => {
  const { project, wrong, write } = await answers();
  write({ "check.sh": "true" });
  const proof = await project.prove(wrong, await project.snapshot(), settingsWith({ check: ["sh check.sh"] }));
  expect(proof).toMatchObject({ basis: null, cause: "tests-changed", reason: expect.stringContaining("check.sh") });
});
