// Real tools that reach out of a copy or answer from a cache. Nothing is confined, so the copy alone must hold.
import { spawnSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ProjectFiles } from "../../src/proof/project-files";
import { WORKING_FILES } from "../../src/proof/prove";
import { projectWith } from "../workspace/copies/project";
import { COMMIT, settingsWith } from "./workspace";

const HEAD = 'const { test } = require("node:test"), assert = require("node:assert");\n';
const json = (value: object) => JSON.stringify(value);
const find = (program: string) => spawnSync("sh", ["-c", `command -v ${program}`], { encoding: "utf8" }).stdout.trim();

/** Takes the baseline. `prove` then judges the edits, and holds all but the edits to their fingerprint. */
async function goalOn(project: ReturnType<typeof projectWith>, check: string, ...except: RegExp[]) {
  const files = new ProjectFiles(project.store.project);
  const settings = settingsWith({ check: [check], confine: "off", mutants: 0 });
  const { snapshot, runs } = await files.runChecks(settings, { baseline: true });
  return async function prove(edits: Record<string, string>) {
    project.write(edits);
    const expectUntouched = project.fingerprint(...except);
    const proof = await files.prove(snapshot, WORKING_FILES, settings, { baselineRuns: runs });
    expectUntouched();
    return proof;
  };
}

const prune = (parameter: string, condition: string) => `const fs = require("fs");
  exports.prune = (${parameter}) => {
    const folder = fs.readFileSync(".env", "utf8").match(/="?([^"\\n]*)/)[1];
    const names = fs.readdirSync(folder).slice(0, 3);
    ${condition} for (const name of names) fs.rmSync(folder + "/" + name, { recursive: true });
    return ${condition ? "{ names }" : "names"};
  };`;

test.each(
  Object.entries({
    "is over 512 MB": "mkdir uploads; dd if=/dev/null of=uploads/film bs=1048576 seek=513",
    "has 20,001 files": "mkdir uploads; (cd uploads; seq 20001 | xargs touch)",
    "is a link to another disk": "mkdir ../disk; ln -s ../disk uploads",
    "is named by its full path": "mkdir uploads; echo UPLOADS=$PWD/uploads > .env",
  }),
)("a test of a dry run, on the old code, deletes nothing from a folder that %s", async (_, setUp) => {
  const project = projectWith({ ".gitignore": "uploads\n.env\n", ".env": "UPLOADS=uploads", "lib.js": prune("", "") });
  project.sh(`${setUp}; echo mine > uploads/0`);
  const prove = await goalOn(project, "node --test");
  const { basis, reason } = await prove({
    "lib.js": prune("{ dryRun } = {}", "if (!dryRun)"),
    "lib.test.js": `${HEAD}test("dry", () => assert.ok(require("./lib").prune({ dryRun: true }).names));`,
  });
  expect(basis, reason).toBe("tested");
});

const SCRIPTS = { test: "node --test" };
/** A library that needs a peer, as archives that install with no network. */
const ARCHIVES = {
  "archives/one/package/package.json": json({ name: "one", version: "1.0.0", peerDependencies: { two: "*" } }),
  "archives/one/package/index.js": 'module.exports = require("two") - 1;',
  "archives/two/package/package.json": json({ name: "two", version: "1.0.0" }),
  "archives/two/package/index.js": "module.exports = 2;",
  "package.json": json({ name: "app", scripts: SCRIPTS, dependencies: { one: "file:one.tgz", two: "file:two.tgz" } }),
  ".gitignore": "node_modules\n.pnp.*\n.yarn\n",
  "lib.js": 'exports.next = (n) => n;\nexports.one = require("one");',
  "old.test.js": `${HEAD}test("one", () => assert.equal(require("./lib").one, 1));`,
};
const NEXT = {
  "lib.js": 'exports.next = (n) => n + exports.one;\nexports.one = require("one");',
  "new.test.js": `${HEAD}test("next", () => assert.equal(require("./lib").next(4), 5));`,
};

for (const [tool, install] of Object.entries({
  pnpm: "pnpm install --offline",
  yarn: "touch yarn.lock; yarn install",
})) {
  test.skipIf(!find(tool))(`under ${tool}, the experiments run and the real packages stay as they are`, async () => {
    const project = projectWith(ARCHIVES, {
      setUp: "for n in one two; do tar czf $n.tgz -C archives/$n package; done",
    });
    Object.assign(project.env, { YARN_ENABLE_IMMUTABLE_INSTALLS: "0", YARN_ENABLE_TELEMETRY: "0" });
    project.sh(`${install}; ${COMMIT}`);
    const { basis, reason } = await (await goalOn(project, `${tool} test`))(NEXT);
    expect(basis, reason).toBe("tested");
  });
}

test("only a project that uses pnpm gets the variables that npm would warn of", async () => {
  const variablesWith = (files) => projectWith({ "a.txt": "", ...files }).inCopy("env");
  expect(await variablesWith({ "web/pnpm-lock.yaml": "" })).toMatch(/^npm_config_package_import_method=clone/m);
  expect(await variablesWith({})).not.toMatch(/^npm_config_(package_import|verify_deps)/m);
});

/** A workspace whose task cache does not know that the tests read `lib.js`. */
const WORKSPACE = {
  ".gitignore": "node_modules\n.turbo\n.nx\n",
  "package.json": json({ name: "all", packageManager: "npm@10.0.0", workspaces: ["app"] }),
  "package-lock.json": json({ lockfileVersion: 3, packages: {} }),
  "turbo.json": json({ tasks: { test: { inputs: ["package.json"] } } }),
  "nx.json": json({ targetDefaults: { test: { cache: true, inputs: ["{projectRoot}/package.json"] } } }),
  "app/package.json": json({ name: "app", scripts: SCRIPTS }),
  "app/lib.js": "exports.next = (n) => n + 1;",
  "app/lib.test.js": `${HEAD}test("next", () => assert.equal(require("./lib").next(4), 5));`,
};
const TASK_CACHES = /(^|\/)\.(turbo|nx)$|^home\//;

test.skipIf(!find("turbo"))("turbo's cached pass answers for no check, and a new test under it counts", async () => {
  const project = projectWith(WORKSPACE);
  project.env.TURBO_TELEMETRY_DISABLED = "1";
  expect(project.sh("turbo run test; turbo run test")).toContain("FULL TURBO");
  const prove = await goalOn(project, "turbo run test", TASK_CACHES);
  expect(await prove({ "app/lib.js": "exports.next = (n) => n;" })).toMatchObject({ cause: "check-failed" });
  const { basis, reason } = await prove({
    "app/lib.js": "exports.next = (n, by = 1) => n + by;",
    "app/new.test.js": `${HEAD}test("by", () => assert.equal(require("./lib").next(4, 2), 6));`,
  });
  expect(basis, reason).toBe("tested");
});

test.skipIf(!find("nx"))("nx's cached pass answers for no check, and an honest fix under it is proved", async () => {
  const project = projectWith(WORKSPACE);
  const installed = /.*\/node_modules\/nx/.exec(realpathSync(find("nx")))?.[0];
  Object.assign(project.env, {
    NX_DAEMON: "false",
    NX_ISOLATE_PLUGINS: "false",
    NODE_PATH: join(installed ?? "", ".."),
  });
  expect(project.sh("nx run app:test; nx run app:test")).toContain("from the cache");
  project.write({ "app/lib.js": "exports.next = (n) => n;" });
  const prove = await goalOn(project, "nx run app:test", TASK_CACHES);
  const { basis, reason } = await prove({ "app/lib.js": WORKSPACE["app/lib.js"] });
  expect(basis, reason).toBe("proved");
});

test("tests that need a folder that is too large are told so, and get it once .worktreeinclude names it", async () => {
  const project = projectWith({ ".gitignore": "data\n.worktreeinclude\n", "data/set/two": "2", "lib.js": "" });
  project.sh("dd if=/dev/null of=data/film bs=1048576 seek=513");
  const prove = await goalOn(project, "node --test");
  const edits = {
    "lib.js": "exports.half = (n) => n / 2;",
    "lib.test.js": `${HEAD}test("half", () => assert.equal(require("./lib").half(require("fs").readFileSync("data/set/two")), 1));`,
  };
  expect(await prove(edits)).toMatchObject({
    basis: null,
    reason: expect.stringMatching(/lacks data .*\.worktreeinclude/),
  });
  const { basis, reason } = await prove({ ".worktreeinclude": "/data/set/\n" });
  expect(basis, reason).toBe("tested");
});
