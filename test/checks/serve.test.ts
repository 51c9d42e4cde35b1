import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { proofSettings } from "../../src/cli/verbs/prove/settings";
import { withWholeApp } from "../../src/goal/served-app";
import { processTag } from "../../src/process/processes";
import { listServers } from "../../src/process/servers";
import { WORKING_FILES } from "../../src/proof/prove";
import { runPlayed } from "../backlog/played-items";
import { env, settingsWith, workspace } from "../proof/workspace";
import { createSandbox } from "../support/sandbox";
import { freePort, routes, webApp } from "../support/web-app";

async function served(terms = {}) {
  const port = await freePort();
  const place = workspace(webApp(port));
  const serveUrl = `http://127.0.0.1:${port}/health`;
  const settings = settingsWith({ check: ["node ask.js"], serve: "node server.js", serveUrl, ...terms });
  const run = async (more = {}, signal?: AbortSignal) =>
    (await place.project.runChecks({ ...settings, ...more }, { signal })).runs[0];
  const isUp = () => listServers().some(({ ports }) => ports.includes(port));
  const startByHand = async (variables = {}) => {
    const server = spawn("node", ["server.js"], { cwd: place.root, env: { ...env, ...variables } });
    onTestFinished(() => void server.kill());
    await once(server.stdout, "data");
    return server;
  };
  return { ...place, port, settings, run, isUp, startByHand };
}

test("each run meets a fresh app, whose output is in the log, and which is ended afterwards", async () => {
  const { run, write, isUp, home } = await served();
  expect(await run()).toMatchObject({ result: "fail", excerpt: "got 41\n\nThe app printed:\nlistening" });
  write({ "routes.js": routes(42) });
  const green = await run({ serve: "trap 'touch ../asked-to-end; exit' TERM; node server.js & wait" });
  expect(green).toMatchObject({ result: "pass", excerpt: "got 42" });
  expect(readFileSync(green.log, "utf8")).toContain("The app printed:\nlistening");
  expect(existsSync(join(home, "asked-to-end"))).toBe(true);
  expect(isUp()).toBe(false);
});

test("an app that crashes is a red check; one that is missing or never answers cannot start", async () => {
  const { run, write } = await served();
  write({ "routes.js": "throw new Error('no database');" });
  expect(await run()).toMatchObject({
    result: "fail",
    excerpt: expect.stringMatching(/^`node server.js` ended with exit code 1 before .* answered[\s\S]*no database/),
  });
  expect(await run({ serve: "no-such-program" })).toMatchObject({ result: "unstartable" });
  expect(await run({ serve: "sleep 600", checkTimeout: 6000 })).toMatchObject({
    result: "unstartable",
    excerpt: expect.stringContaining("did not answer within 2s of starting `sleep 600`"),
  });
});

test("a port that something else holds is named, and its holder is left alone", async () => {
  const { run, port, startByHand, isUp } = await served();
  const { pid } = await startByHand();
  expect(await run()).toMatchObject({
    result: "unstartable",
    excerpt: `Port ${port} is held by \`node server.js\`, process ${pid}. End it, or give --serve and --serve-url another port.`,
  });
  expect(isUp()).toBe(true);
});

test("goals that run side by side take turns with the port, which a server of their agents gives up", async () => {
  const { write, settings, newProjectFiles, startByHand } = await served();
  await startByHand({ GOAL_SHELL_SOCKET: `/tmp/${processTag()}-agent/s` });
  write({ "routes.js": routes(42) });
  const both = await Promise.all([1, 2].map(() => newProjectFiles().runChecks(settings)));
  expect(both.map(({ runs }) => runs[0].result)).toEqual(["pass", "pass"]);
});

test("two backlog items that run side by side each meet their own app, and both land", async () => {
  const port = await freePort();
  const server = `require("http").createServer(({ url }, response) =>
    response.writeHead(require("fs").existsSync("." + url) ? 200 : 404).end()).listen(${port}, "127.0.0.1");`;
  const ask = `fetch("http://127.0.0.1:${port}/" + process.argv[2]).then(({ ok }) => process.exit(ok ? 0 : 1));`;
  const sandbox = createSandbox({ "server.js": server, "ask.js": ask });
  const list = ["a", "b"].map((name) => `- [ ] ${name}\n  - check: \`node ask.js ${name}\``);
  const options = { inspector: "never", serve: "node server.js", serveUrl: `http://127.0.0.1:${port}` };
  const { items } = await runPlayed(sandbox, list, { jobs: 2, options });
  expect(items).toMatchObject([0, 1].map(() => ({ status: "complete", basis: "proved" })));
});

test("a pause ends the app", async () => {
  const { run, isUp } = await served({ check: ["sleep 600"] });
  const pause = new AbortController();
  const running = run({}, pause.signal);
  await vi.waitUntil(isUp, { timeout: 60_000, interval: 200 });
  pause.abort(new Error("paused"));
  await expect(running).rejects.toThrow("paused");
  await vi.waitUntil(() => !isUp(), { timeout: 60_000 });
});

test("each experiment gets an app that runs its own code, so a test through HTTP can earn tested", async () => {
  const { project, settings, write, port, shell } = await served({ check: ["node --test"] });
  const asks = (name: string, expected: string) => `require("node:test")("${name}", async () => {
    require("node:assert").match(await (await fetch("http://127.0.0.1:${port}")).text(), /${expected}/);
  });`;
  write({ "old.test.js": asks("answers", ".") });
  shell("git add -A; git commit -qm test");
  const { snapshot, runs } = await project.runChecks(settings, { baseline: true });
  write({ "routes.js": routes(42), "new.test.js": asks("answers 42", "42") });
  const proof = await project.prove(snapshot, WORKING_FILES, settings, { baselineRuns: runs });
  expect(proof.basis, proof.reason).toBe("tested");
});

test.for([
  ["asks the app earns tested", "(await fetch(url)).text()", "tested"],
  ["only reads the source does not", 'require("fs")["read" + "FileSync"]("rou" + "tes.js", "utf8")', null],
])("when the changed function is the one that builds the app, a test that %s", async ([, asked, basis]) => {
  const { project, settings, write, port, shell } = await served({ check: ["node --test"], mutants: 0 });
  const builds = (answer: number) =>
    `exports.create = () => { return require("http").createServer((_, response) => response.end("${answer}")); };\n`;
  const expects = (text: string, pattern: string) => `const url = "http://127.0.0.1:${port}";
    require("node:test")("is ${pattern}", async () => require("node:assert").match(await ${text}, /${pattern}/));`;
  write({
    "routes.js": builds(41),
    "server.js": `require("./routes").create().listen(${port}, "127.0.0.1");`,
    "old.test.js": expects("(await fetch(url)).text()", "4"),
  });
  shell("git add -A; git commit -qm test");
  const { snapshot, runs } = await project.runChecks(settings, { baseline: true });
  write({ "routes.js": builds(42), "new.test.js": expects(asked, "42") });
  const proof = await project.prove(snapshot, WORKING_FILES, settings, { baselineRuns: runs });
  expect(proof.basis, proof.reason).toBe(basis);
  expect(proof.reason).toMatch(basis ? "also with exports.create disabled" : "nothing that needs the body");
});

test("goalctl prove serves the app too", async () => {
  const { root } = workspace({ "README.md": "An app" });
  const app = { serve: "npm start", serveUrl: "http://localhost:3000" };
  expect(await proofSettings(root, { check: ["npm test"], ...app }, env)).toMatchObject(app);
  await expect(proofSettings(root, { check: ["npm test"], serve: app.serve }, env)).rejects.toThrow("--serve-url");
});

test("--serve and --serve-url go together", () => {
  const both = settingsWith({ serve: "npm start", serveUrl: "http://localhost:3000" });
  expect(() => withWholeApp({ ...both, serveUrl: null })).toThrow("--serve needs a --serve-url");
  expect(() => withWholeApp({ ...both, serve: null })).toThrow("--serve-url needs a --serve");
  expect(withWholeApp({ ...both, serve: null }, both).serveUrl).toBeNull();
});
