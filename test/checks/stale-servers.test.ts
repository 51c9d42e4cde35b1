import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ProjectFiles } from "../../src/proof/project-files";
import { WORKING_FILES } from "../../src/proof/prove";
import { coverOriginal } from "../../src/workspace/copies/cover-original";
import { env, settingsWith, workspace } from "../proof/workspace";
import { freePort, routes, webApp } from "../support/web-app";

/** The running app answers 42, and its files have since come to answer 43. */
async function appLeftRunning(variables: object) {
  const port = await freePort();
  const place = workspace({ ...webApp(port), "routes.js": routes(42) });
  const server = spawn(process.execPath, ["server.js"], { cwd: place.root, env: { ...env, ...variables } });
  onTestFinished(() => void server.kill());
  await once(server.stdout, "data");
  place.write({ "routes.js": routes(43) });
  const refused = { result: "unstartable", excerpt: expect.stringContaining(`process ${server.pid},`) };
  return { ...place, port, server, refused, files: new ProjectFiles({ root: place.root, dir: place.dir, env }) };
}

const settings = settingsWith({ check: ["node ask.js", "true"] });

test("a check that a server from an earlier session answers does not count, and the server is not ended", async () => {
  const { files, server, refused } = await appLeftRunning({ COPILOT_CLI: "1" });
  const { checks } = await files.prove(await files.snapshot(), WORKING_FILES, settings, { until: "checks" });
  expect(checks).toMatchObject([refused, { result: "pass" }]);
  expect([server.exitCode, server.signalCode]).toEqual([null, null]);
});

test("the person's own server answers for their folder, and never for a copy", async () => {
  const { files, home, refused } = await appLeftRunning({});
  expect((await files.runChecks(settings)).runs[0].result).toBe("pass");
  const copy = await files.placeCopy(join(home, "copy"));
  await coverOriginal(copy, env, {});
  const { runs } = await new ProjectFiles({ root: copy.root, dir: copy.scratch, env }).runChecks(settings);
  expect(runs).toMatchObject([refused, { result: "pass" }]);
});

test("a local model that was started in the person's folder, and that other items talk to, holds up no check", async () => {
  const { files, home, port } = await appLeftRunning({});
  const copy = await files.placeCopy(join(home, "copy"));
  await coverOriginal(copy, env, {});
  const withModel = { ...env, COPILOT_PROVIDER_BASE_URL: `http://localhost:${port}/v1` };
  const { runs } = await new ProjectFiles({ root: copy.root, dir: copy.scratch, env: withModel }).runChecks(settings);
  expect(runs[0].result).toBe("pass");
});
