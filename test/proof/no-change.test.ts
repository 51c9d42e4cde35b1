import { expect, test } from "vitest";
import { settingsWith, workspace } from "./workspace";

test("a check that cannot be tried on the old files is no proof when no file changed", async () => {
  const { project, shell } = workspace({ "a.txt": "" });
  const command = "test -e ../ready";
  const settings = settingsWith({ check: [command] });
  const { snapshot, runs: baselineRuns } = await project.runChecks(settings, { baseline: true });
  shell("touch ../ready");
  const { runs } = await project.runChecks(settings);
  const proof = await project.prove(snapshot, snapshot, settings, { baselineRuns, runs, wereRed: [command] });
  expect(proof.integrity.experiments.causes).toMatchObject([
    { finding: "outside", detail: expect.stringContaining("passes with no file changed") },
  ]);
});
