import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ProjectFiles } from "../../src/proof/project-files";
import { WORKING_FILES } from "../../src/proof/prove";
import { coverOriginal } from "../../src/workspace/copies/cover-original";
import { CLAIM, project } from "../cli/harness";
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

/** The goal's own check turns green, while its guard asks a server of the person's that was there before the work. */
async function goalBesideServer(startsWith: string) {
  const app = webApp(await freePort());
  const goal = project({ ...app, "routes.js": routes(42), "server.js": startsWith + app["server.js"] });
  const startServer = async () => {
    const server = goal.sandbox.run(process.execPath, ["server.js"]);
    await once(server.stdout, "data");
    return { server };
  };
  const { server } = await startServer();
  await goal.open("--inspector", "never", "--guard", "node ask.js");
  goal.fix();
  return { ...goal, server, startServer, claim: () => goal.person("finish", ...CLAIM).then(goal.goal) };
}

test("a pass from the person's server that is older than the change goes to review, until it is restarted", async () => {
  const { sandbox, person, server, startServer, claim } = await goalBesideServer("");
  sandbox.write("routes.js", routes(43));
  expect(await claim()).toMatchObject({
    status: "review",
    cause: "old-server",
    reason: expect.stringContaining(`process ${server.pid}, which is older than the change`),
  });
  server.kill();
  await server;
  await startServer();
  await person("resume");
  expect((await claim()).checks).toMatchObject([{ state: "pass" }, { state: "fail" }]);
});

test("the person's server holds up nothing if no code changed", async () => {
  expect(await (await goalBesideServer("")).claim()).toMatchObject({ status: "complete" });
});

test.runIf(process.platform === "linux")("nor if it watches the files, as a dev server does", async () => {
  const { sandbox, claim } = await goalBesideServer('require("fs").watch(".");');
  sandbox.write("routes.js", `${routes(42)}exports.more = 1;\n`);
  expect(await claim()).toMatchObject({ status: "complete" });
});

test("nor if it has turned a red check green, as one that reads the code for each request does", async () => {
  const rereads = `require("./routes").answer = () => /\\d+/.exec(require("fs").readFileSync("routes.js"))[0];`;
  const port = await freePort();
  const app = webApp(port);
  const { sandbox, person } = project({ ...app, "server.js": rereads + app["server.js"] });
  await once(sandbox.run(process.execPath, ["server.js"]).stdout, "data");
  const guard = `node -e "fetch('http://127.0.0.1:${port}/health')"`;
  await person("open", "Answer 42", "--check", "node ask.js", "--guard", guard, "--inspector", "never");
  sandbox.write("routes.js", routes(42));
  const { goal } = await person.json("finish", ...CLAIM);
  expect(goal.audit.find(({ line }) => line === "checks")).toMatchObject({ ok: true });
});
