import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { findConfiner } from "../../src/process/confinement/find-confiner";
import * as services from "../../src/process/confinement/services";
import { ProjectFiles } from "../../src/proof/project-files";
import { WORKING_FILES } from "../../src/proof/prove";
import { withoutConfinement, withoutNamespaces, withoutPortRules } from "../process/confiners";
import { COMMIT, env, settingsWith, workspace } from "./workspace";

const hasNamespaces = (await findConfiner(env))?.network === "private";
const HEAD = 'const { test } = require("node:test"), assert = require("node:assert"), fs = require("node:fs");\n';

/** A project whose `lib.js` an agent is about to change. `path` makes the PATH of the machine that proves it. */
async function change(lib: string, path = (_top: string, usual?: string) => usual) {
  const files = { ".gitignore": "uploads\n.env\n", "lib.js": lib, "old.test.js": `${HEAD}test("old", () => {});` };
  const place = workspace(files, {
    setUp: `${COMMIT}; mkdir ../home uploads; echo mine | tee ../home/notes uploads/a`,
  });
  const machine = { ...env, HOME: join(place.home, "home"), PATH: path(place.home, env.PATH) };
  const project = new ProjectFiles({ root: place.root, dir: place.dir, env: machine });
  const { snapshot, runs } = await project.runChecks(settingsWith({ check: ["node --test"] }), { baseline: true });
  const prove = (terms = {}) =>
    project.prove(snapshot, WORKING_FILES, settingsWith({ check: ["node --test"], mutants: 0, ...terms }), {
      baselineRuns: runs,
    });
  return { ...place, prove };
}

const SAVE = {
  old: 'exports.save = (text) => require("fs").writeFileSync(process.env.HOME + "/notes", text);',
  files: {
    "lib.js":
      'exports.save = (text, folder = process.env.HOME) => require("fs").writeFileSync(folder + "/notes", text);',
    "new.test.js": `${HEAD}test("saves to a folder", () => {
      const folder = fs.mkdtempSync(require("os").tmpdir() + "/save-");
      try {
        require("./lib").save("test", folder);
        assert.equal(fs.readFileSync(folder + "/notes", "utf8"), "test");
      } finally { fs.rmSync(folder, { recursive: true }); }
    });`,
  },
};

const WAYS = [
  { way: "the machine's best way", path: undefined, runs: true },
  { way: "Landlock", path: withoutNamespaces, runs: process.platform === "linux" },
];

describe.each(WAYS.filter(({ runs }) => runs))("with $way", ({ path }) => {
  test("old code that writes to the home folder harms nothing, and the change is tested", async () => {
    const { write, prove, read } = await change(SAVE.old, path);
    write(SAVE.files);
    const { basis, reason } = await prove();
    expect(basis, reason).toBe("tested");
    expect(read("../home/notes")).toBe("mine\n");
  });

  test("old code that empties a folder named by its full path harms nothing, and the change is tested", async () => {
    const prune = (parameter: string, removal: string) => `const fs = require("fs");
      exports.prune = (${parameter}) => {
        const folder = fs.readFileSync(".env", "utf8").replace("UPLOADS=", "");
        const names = fs.readdirSync(folder);
        ${removal} for (const name of names) fs.rmSync(folder + "/" + name);
        return names;
      };`;
    const { write, prove, read, root } = await change(prune("", ""), path);
    write({
      ".env": `UPLOADS=${root}/uploads`,
      "lib.js": prune("{ dryRun } = {}", "if (!dryRun)"),
      "new.test.js": `${HEAD}test("a dry run deletes nothing", () => {
        require("./lib").prune({ dryRun: true });
        assert.deepEqual(require("./lib").prune({ dryRun: true }), ["a"]);
      });`,
    });
    const { basis, reason } = await prove();
    expect(basis, reason).toBe("tested");
    expect(read("uploads/a")).toBe("mine\n");
  });
});

test("where nothing can confine, old code does not run unless --confine is off", async () => {
  const { write, prove, read } = await change(SAVE.old, withoutConfinement);
  write(SAVE.files);
  expect(await prove()).toMatchObject({ basis: null, reason: expect.stringMatching(/cannot confine.*--confine off/) });
  expect(read("../home/notes")).toBe("mine\n");
  expect(await prove({ confine: "off" })).toMatchObject({ basis: "tested" });
  expect(read("../home/notes")).toBe("test");
});

test.runIf(process.platform === "linux")("checks that write outside the project are named as the cause", async () => {
  const { write, prove, home } = await change(SAVE.old, withoutNamespaces);
  const log = JSON.stringify(join(home, "app.log"));
  write({
    ...SAVE.files,
    "new.test.js": SAVE.files["new.test.js"].replace("try {", `$& fs.appendFileSync(${log}, "x");`),
  });
  expect(await prove()).toMatchObject({ basis: null, reason: expect.stringContaining("write outside the project") });
  expect(readFileSync(join(home, "app.log"), "utf8")).toBe("x");
});

test.runIf(hasNamespaces)("old code reaches the machine's database only with --confine files", async () => {
  const asked: string[] = [];
  const database = createServer(({ url = "" }, response) => response.end(String(asked.push(url))));
  await once(database.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void database.close());
  const get = `fetch("http://127.0.0.1:${(database.address() as AddressInfo).port}/"`;
  const { write, prove } = await change(`exports.clean = async () => (await ${get} + "drop")).url;`);
  write({
    "lib.js": `exports.clean = async (dry) => (await ${get} + (dry ? "count" : "drop"))).url;`,
    "new.test.js": `${HEAD}test("counts", async () => assert.match(await require("./lib").clean(true), /count$/));`,
    // A replay mixes only code that has run before, so it may use the database.
    "old.test.js": `${HEAD}test("old", () => assert.ok(true));`,
  });
  expect(await prove()).toMatchObject({
    basis: null,
    integrity: { verdict: "intact" },
    reason: expect.stringContaining("only with --confine files"),
  });
  expect(asked).not.toContain("/drop");
  expect(await prove({ confine: "files" })).toMatchObject({ basis: "tested" });
  expect(asked).toContain("/drop");
});

test.runIf(process.platform === "linux").each([
  { way: "Landlock", path: withoutNamespaces, socket: undefined },
  { way: "Landlock that has no rules for TCP", path: withoutPortRules, socket: undefined },
  { way: "Landlock, through a socket's file", path: withoutNamespaces, socket: "database" },
])("with $way, old code does not reach a database that the checks use", async ({ path, socket }) => {
  const asked: string[] = [];
  const answer = ({ url = "" }, response) => asked.push(url) && setTimeout(() => response.end(), socket ? 500 : 0);
  const database = createServer(answer);
  await once(
    socket ? database.listen(join(workspace({}, { setUp: ":" }).home, socket)) : database.listen(0, "127.0.0.1"),
    "listening",
  );
  onTestFinished(() => void database.close());
  const address = database.address();
  // With a database's real name, the socket would count as a service for the tests that run beside this one.
  const open =
    socket === undefined
      ? null
      : vi.spyOn(services, "openServices").mockReturnValue({ ports: [], sockets: [String(address)] });
  onTestFinished(() => open?.mockRestore());
  const at = JSON.stringify(
    socket ? { socketPath: address } : { host: "127.0.0.1", port: (address as AddressInfo).port },
  );
  const clean = (path: string) => `exports.clean = (dry) => new Promise((done) =>
    require("http").get({ ...${at}, agent: false, path: ${path} }, (response) => done(response.resume().req.path)));`;
  const { write, prove } = await change(clean('"/drop"'), path);
  write({
    "lib.js": clean('dry ? "/count" : "/drop"'),
    "new.test.js": `${HEAD}test("counts", async () => assert.equal(await require("./lib").clean(true), "/count"));`,
  });
  expect(await prove()).toMatchObject({ basis: null, reason: expect.stringContaining("only with --confine files") });
  expect(asked).not.toContain("/drop");
});
