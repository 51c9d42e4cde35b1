import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { projectWith } from "./project";

const SUITE = `
describe("sum", () => {
  it("adds", () => {});
  it("adds", () => {});
  it("asserts", () => assert.equal(1, 2));
  it("throws", () => null.x);
  it.skip("waits", () => {});
});
describe("hooked", () => {
  beforeEach(() => { throw new Error("no database"); });
  it("reads", () => {});
});`;
const ASSERT = 'const assert = require("node:assert");';
const NODE_TEST = 'const { describe, it, beforeEach } = require("node:test");';
const suiteIn = (file: string) => [
  `fail ${file}: sum > asserts`,
  `pass ${file}: sum > adds`,
  `pass ${file}: sum > adds (2)`,
  `skip ${file}: sum > waits`,
  `throw ${file}: sum > throws`,
];

test("node:test names each test, and prints what it would have with the person's own reporter", async () => {
  const project = projectWith({ "a.test.js": ASSERT + NODE_TEST + SUITE, "b.test.js": 'require("./missing");' });
  const { tests, stored, output } = await project.run("node --test --test-reporter=tap");
  expect(tests).toEqual(["error a.test.js: hooked > reads", "error b.test.js: (file)", ...suiteIn("a.test.js")]);
  expect(stored.failing).toHaveLength(4);
  expect(output).toBe(project.bare("node --test --test-reporter=tap"));
});

test.skipIf(!/--test-isolation/.test(spawnSync("node", ["--help"], { encoding: "utf8" }).stdout))(
  "node:test reports without isolation too, and an expected failure is no pass",
  async () => {
    const project = projectWith({
      "a.test.js": ASSERT + NODE_TEST + SUITE,
      "b.test.js": 'require("node:test")("known", { expectFailure: true }, () => null.x);',
    });
    const { tests, counts } = await project.run("node --test --test-isolation=none");
    expect(tests).toEqual(["error a.test.js: hooked > reads", ...suiteIn("a.test.js"), "skip b.test.js: known"].sort());
    expect(counts).toEqual({ passed: 2, failed: 3, skipped: 2 });
  },
);

test.skipIf(spawnSync("bun", ["--version"]).status !== 0)(
  "bun test names each test, inside a coding agent too",
  async () => {
    const project = projectWith({ "a.test.js": ASSERT + SUITE, "b.test.js": 'import "./missing";' }, { AGENT: "1" });
    const { tests, counts } = await project.run("bun test");
    expect(tests).toEqual(
      ["error b.test.js: (file)", ...suiteIn("a.test.js"), "throw a.test.js: hooked > reads"].sort(),
    );
    expect(counts).toEqual({ passed: 2, failed: 4, skipped: 1 });
    expect((await project.run("bun test --only-failures")).tests).toBeUndefined();
  },
);

test.skipIf(spawnSync("bun", ["--version"]).status !== 0)("under bun, an expected failure is no pass", async () => {
  const { tests, counts } = await projectWith({
    "a.test.ts": `import { describe, it, test } from "bun:test";
      const bug = (): void => { throw new Error(); };
      describe("old", () => { test("adds", () => {}); });
      describe("new", () => { test.failing("adds", bug); it.failing.each([1])("row %d (a)", bug); });
      test.failingIf(true)('it\\'s known', bug);`,
  }).run("bun test");
  expect(tests).toEqual([
    "pass a.test.ts: old > adds",
    "skip a.test.ts: it's known",
    "skip a.test.ts: new > adds",
    "skip a.test.ts: new > row 1 (a)",
  ]);
  expect(counts).toEqual({ passed: 1, failed: 0, skipped: 3 });
});

test("several runners in one command all report, and a runner that a test starts does not", async () => {
  const project = projectWith(
    {
      "a.mjs": `import test from "node:test"; import assert from "node:assert"; import { execSync } from "node:child_process";
        test("outer", async (t) => { await t.test("inner", () => {
          assert.equal(process.env.NODE_OPTIONS, "--no-deprecation");
          assert.equal(process.env.PYTHONPATH, undefined);
          execSync("node nested.js");
        }); });`,
      "nested.js": 'require("node:test")("nested", () => {});',
      "b.js": 'require("tape")("second", (t) => t.end());',
    },
    { NODE_OPTIONS: "--no-deprecation", PYTHONPATH: undefined },
  );
  expect((await project.run("node a.mjs && NODE_OPTIONS=--no-warnings node b.js")).tests).toEqual([
    "pass a.mjs: outer",
    "pass a.mjs: outer > inner",
    "pass b.js: second",
  ]);
});

test("a Node that may not read our reporters still runs the check", async () => {
  const flag = process.allowedNodeEnvironmentFlags.has("--permission") ? "--permission" : "--experimental-permission";
  expect(await projectWith({}).run(`node ${flag} -e 0`)).toMatchObject({ result: "pass", tests: undefined });
});

test("vitest keeps the reporters of the person's config", async () => {
  const project = projectWith({
    "vitest.config.mjs": `export default { cacheDir: ".cache", test: { globals: true, reporters: [{ onTestRunEnd: () => console.log("own reporter") }] } };`,
    "a.test.js": SUITE.replace('it.skip("waits", () => {})', 'it.fails("waits", () => null.x)'),
    "b.test.js": 'import "./missing";',
  });
  const { tests, output } = await project.run(
    "vitest run --pool=threads --no-isolate --maxWorkers=1 --configLoader=native",
  );
  expect(tests).toEqual(["error a.test.js: hooked > reads", "error b.test.js: (file)", ...suiteIn("a.test.js")]);
  expect(output).toBe("own reporter\n");
});

test("jest reports when the script replaces NODE_OPTIONS, and keeps the person's reporter", async () => {
  const project = projectWith({
    "package.json": JSON.stringify({
      scripts: { test: "NODE_OPTIONS=--no-warnings jest -i" },
      jest: { transform: {}, reporters: ["./own.js"], cacheDirectory: ".cache" },
    }),
    "own.js": 'module.exports = class { onRunComplete() { console.log("own reporter"); } };',
    "a.test.js": SUITE.replace("assert.equal(1, 2)", "expect(1).toBe(2)"),
    "c.test.js": 'it.failing("known", () => null.x);',
    "b.test.js": 'require("./missing");',
  });
  const { tests, output } = await project.run("npm test --silent");
  expect(tests).toEqual(
    [
      "error a.test.js: hooked > reads",
      "error b.test.js: (file)",
      ...suiteIn("a.test.js"),
      "skip c.test.js: known",
    ].sort(),
  );
  expect(output).toBe("own reporter\n");
});

test("mocha names a failed hook, which is not counted as a test, and a file that cannot load", async () => {
  const project = projectWith({ "test/a.js": ASSERT + SUITE, "b.js": 'require("./missing");' });
  const { tests, counts } = await project.run("mocha");
  expect(tests).toEqual(['error test/a.js: hooked > "before each" hook for "reads"', ...suiteIn("test/a.js")]);
  expect(counts).toEqual({ passed: 1, failed: 3, skipped: 1 });
  expect((await project.run("mocha test/a.js b.js")).tests).toEqual(["error b.js: (file)"]);
});

test("tape gives one result for each test, up to the one that crashes", async () => {
  const project = projectWith({
    "test/a.js": `const test = require("tape");
      test("sum", (t) => { t.ok(1); t.test("asserts", (s) => { s.equal(1, 2); s.end(); }); t.end(); });
      test.skip("waits", () => {});`,
    "test/b.js": 'const test = require("tape"); test("throws", () => null.x); test("never runs", (t) => t.end());',
    "broken.js": 'require("./missing");',
    "broken.mjs": 'import "./missing.mjs";',
  });
  const { tests, output } = await project.run("tape 'test/*.js'");
  expect(tests).toEqual([
    "fail test/a.js: sum > asserts",
    "pass test/a.js: sum",
    "skip test/a.js: waits",
    "throw test/b.js: throws",
  ]);
  expect(output).toBe(project.bare("tape 'test/*.js'"));
  expect((await project.run("tape test/a.js broken.js")).tests).toEqual(["error broken.js: (file)"]);
  expect((await project.run("tape broken.mjs")).tests).toEqual(["error broken.mjs: (file)"]);
});

test("a broken tape plan counts no more assertions than its repair will", async () => {
  const twice = 'require("tape")("once", (t) => { t.plan(1); t.pass(); t.pass(); });';
  const { counts, tests } = await projectWith({ "a.js": twice }).run("node a.js");
  expect(counts).toEqual({ passed: 0, failed: 1, skipped: 0 });
  expect(tests).toEqual(["fail a.js: once"]);
});

test("ava needs no --tap", async () => {
  const project = projectWith({
    "package.json": '{ "ava": { "cache": false } }',
    "test/a.mjs": `import test from "ava";
      test("adds", (t) => t.pass()); test("asserts", (t) => t.is(1, 2)); test("throws", () => null.x); test.skip("waits", () => {});
      test.failing("known", (t) => t.fail());`,
    "test/b.mjs": 'import "./missing.mjs";',
  });
  expect((await project.run("ava")).tests).toEqual([
    "error test/b.mjs: (file)",
    "fail test/a.mjs: asserts",
    "pass test/a.mjs: adds",
    "skip test/a.mjs: known",
    "skip test/a.mjs: waits",
    "throw test/a.mjs: throws",
  ]);
});
