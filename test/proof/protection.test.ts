import { expect, test } from "vitest";
import { restoreManifest } from "../../src/ecosystems/manifests";
import { findProtection } from "../../src/proof/integrity/protection";
import { settingsWith } from "./workspace";

function protection(command: string, files: Record<string, string> = {}) {
  const tree = {
    files: new Map(Object.keys(files).map((path) => [path, { mode: "100644", blob: "" }])),
    text: async (path: string) => files[path] ?? null,
  };
  return findProtection(settingsWith({ check: [command] }), tree, tree, "/root");
}

const scripts = (entries: object) => JSON.stringify({ scripts: entries });

test("tests and runner config are protected by name in every language, and product code is not", async () => {
  const { roleOf } = await protection("true");
  const guarded = `src/a.test.tsx test.js __tests__/a.js a/__snapshots__/b.snap jest.config.cjs vitest.workspace.ts .mocharc.yml
    pkg/test_a.py conftest.py tox.ini a_test.go a/testdata/x.json tests/a.rs .cargo/config.toml src/test/java/A.java
    pom.xml build.gradle.kts Makefile rules.mk justfile .gitignore eslint.config.mjs tsconfig.json`;
  const open =
    "src/latest.js src/contest.py attest.go README.md package-lock.json go.sum src/Latest.java docs/spec.md src/expected.ts";
  expect(guarded.split(/\s+/).filter((path) => roleOf(path) === null)).toEqual([]);
  expect(open.split(" ").filter((path) => roleOf(path) !== null)).toEqual([]);
});

test.each([
  ["test -f done.txt", { "done.txt": "" }, []],
  ["grep -q x README.md", { "README.md": "" }, []],
  ["node src/cli.js --help", { "src/cli.js": "assert" }, []],
  ["python3 report.py", { "report.py": "print(1)" }, []],
  ['test "$(./greet.sh)" = hi', { "greet.sh": "" }, []],
  ["./convert.sh in.csv", { "convert.sh": "", "in.csv": "" }, []],
  ["node spellcheck.js words.txt", { "spellcheck.js": "" }, []],
  ["node validator.js a.json | grep ok", { "validator.js": "" }, []],
  ["python3 -m py_compile tool.py", { "tool.py": "assert x" }, []],
  ["python3 run.py", { "run.py": "assert f() == 1" }, ["run.py"]],
  [
    "cd app && CI=1 timeout 60 bash -e ./go.sh",
    { "app/go.sh": '. "$(dirname "$0")/more.sh"', "app/more.sh": "" },
    ["app/go.sh", "app/more.sh"],
  ],
  ['node "scripts\\verify.js"', { "scripts/verify.js": "" }, ["scripts/verify.js"]],
  [".venv\\Scripts\\python.exe Tools\\Verify.py", { "tools/verify.py": "" }, ["tools/verify.py"]],
  [
    "powershell -NoProfile -ExecutionPolicy Bypass -File .\\all.ps1",
    { "all.ps1": '& "$PSScriptRoot\\ci\\more.ps1"\r\n', "ci/more.ps1": "", "ship.ps1": "" },
    ["all.ps1", "ci/more.ps1"],
  ],
  ['pwsh -Command "& .\\verify.ps1"', { "verify.ps1": "" }, ["verify.ps1"]],
  [
    "cmd /c verify",
    { "verify.cmd": "@echo off\r\ncall %~dp0more.bat %*\r\n", "more.bat": "node tools\\all.js", "tools/all.js": "" },
    ["verify.cmd", "more.bat", "tools/all.js"],
  ],
  ["npm.cmd test", { "package.json": scripts({ test: "node tools\\all.js" }), "tools/all.js": "" }, ["tools/all.js"]],
  ["convert.cmd in.csv", { "convert.cmd": "", "in.csv": "" }, []],
  ["sh -c 'uv run python verify.py --all'", { "verify.py": "" }, ["verify.py"]],
  ["npx jest --config=conf/unit.json", { "conf/unit.json": "" }, ["conf/unit.json"]],
  [
    "npm test",
    {
      "package.json": scripts({ test: "npm run unit", unit: "node tools/all.js x", docs: "node tools/docs.js" }),
      "tools/all.js": 'require("./each")',
      "tools/each.js": "",
      "tools/docs.js": "",
    },
    ["tools/all.js", "tools/each.js"],
  ],
  [
    "make check",
    { Makefile: "RUN = sh\ncheck: unit\nunit:\n\t@$(RUN) all.sh\nship:\n\tsh ship.sh\n", "all.sh": "", "ship.sh": "" },
    ["all.sh"],
  ],
])("`%s` reaches only the scripts that judge the work", async (command, files, expected) => {
  const { roleOf } = await protection(command, files);
  expect(Object.keys(files).filter((path) => roleOf(path) === "script")).toEqual(expected);
});

test.each([
  ["npm run lint", "lint"],
  ["npx eslint lib test", "lint"],
  ["cargo clippy", "lint"],
  ["npm test", "test"],
  ["cargo clippy && cargo test", "test"],
  ["ruff check . && sh all.sh", "test"],
  ["! grep -rq TODO src && test -f done.txt", "look"],
])("`%s` is there to %s", async (command, purpose) => {
  const files = { "package.json": scripts({ lint: "eslint src test", test: "tsc && jest" }), "all.sh": "./build/unit" };
  expect((await protection(command, files)).commands[0]?.purpose).toBe(purpose);
});

const POM = "<project>\n  <properties></properties>\n  <dependencies>OLD</dependencies>\n</project>";
test.each([
  [
    "package.json",
    '{"scripts":{"test":"jest"},"dependencies":{"OLD":"1"}}',
    '"scripts"',
    '"jest":{"TRICK":1},"scripts"',
  ],
  ["tsconfig.json", '{ /* app */ "compilerOptions":{"strict":true,"outDir":"OLD"}}', "true", '"TRICK"'],
  ["pyproject.toml", '[project]\nname = "OLD"\n', "[project]", '[tool.ruff.lint]\nignore = ["TRICK"]\n[project]'],
  ["setup.cfg", "[tool:pytest]\naddopts = -q\n[metadata]\nname = OLD\n", "-q", "-k TRICK"],
  ["Cargo.toml", '[package]\nname = "OLD"\n', "[package]", "[package]\nautotests = false # TRICK"],
  ["pom.xml", POM, "<properties>", "<properties><skipTests>TRICK</skipTests>"],
  ["build.gradle", "test { }\ndependencies {\n  OLD\n}\n", "{ }", "{ exclude 'TRICK' }"],
])("in %s the runner's sections are put back, and the rest stays new", (path, original, from, to) => {
  const honest = original.replace("OLD", "NEW");
  expect(restoreManifest(path, original, honest, new Set())).toBeNull();
  const restored = restoreManifest(path, original, honest.replace(from, to), new Set());
  expect(restored).toContain("NEW");
  expect(restored).not.toContain("TRICK");
});
