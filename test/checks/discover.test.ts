import { expect, test } from "vitest";
import { discoverChecks } from "../../src/checks/discover";
import { workspace } from "../proof/workspace";

const scripts = (entries: object, more = {}) => JSON.stringify({ scripts: entries, ...more });

test.each([
  [
    "npm",
    { "package.json": scripts({ test: "jest", lint: "eslint .", typecheck: "tsc" }) },
    ["check npm test", "guard npm run lint", "guard npm run typecheck"],
  ],
  [
    "TypeScript that only its build checks",
    { "package.json": scripts({ test: "vitest", build: "tsc -b" }), "tsconfig.json": "{}" },
    ["check npm test", "guard npm run build"],
  ],
  [
    "TypeScript with a script for its types",
    { "package.json": scripts({ build: "tsup", types: "tsc" }), "tsconfig.json": "{}" },
    ["guard npm run types"],
  ],
  ["a build without TypeScript", { "package.json": scripts({ build: "vite build" }) }, []],
  ["pnpm", { "package.json": scripts({ test: "vitest" }), "pnpm-lock.yaml": "" }, ["check pnpm test"]],
  ["yarn", { "package.json": scripts({ test: "jest" }, { packageManager: "yarn@4.0.0" }) }, ["check yarn test"]],
  ["bun", { "package.json": scripts({ test: "vitest" }), "bun.lock": "" }, ["check bun run test"]],
  ["npm's placeholder", { "package.json": scripts({ test: 'echo "Error: no test specified" && exit 1' }) }, []],
  ["a linter that rewrites", { "package.json": scripts({ lint: "eslint --fix ." }) }, []],
  ["a broken manifest", { "package.json": "{", Makefile: "test:\n\ttrue\n" }, ["check make test"]],
  [
    "a Makefile around go",
    { Makefile: "lint := x\nall test: a\n\tgo test\n", "go.mod": "" },
    ["check make test", "guard go vet ./..."],
  ],
  ["just", { justfile: "test *args:\n  cargo test\nlint file:\n  x\n" }, ["check just test"]],
  ["a Cargo workspace", { "Cargo.toml": "[workspace]\n" }, ["check cargo test --workspace"]],
  [
    "uv",
    { "pyproject.toml": "[tool.pytest.ini_options]\n[tool.ruff]\n", "uv.lock": "" },
    ["check uv run python -m pytest", "guard uv run python -m ruff check ."],
  ],
  ["unittest", { "tests/test_a.py": "import unittest" }, ["check python3 -m unittest discover -s tests"]],
  [
    "a Python environment",
    { "test_a.py": "def test_a(): pass", ".venv/pyvenv.cfg": "" },
    ["check .venv/bin/python -m pytest"],
  ],
  ["Maven", { "pom.xml": "" }, ["check mvn -B test"]],
  ["Gradle", { "build.gradle.kts": "", gradlew: "" }, ["check ./gradlew test"]],
  ["Deno", { "deno.json": "{}" }, ["check deno test"]],
  ["a Deno task", { "deno.jsonc": '// tasks\n{ "tasks": { "test": "deno test -A" } }' }, ["check deno task test"]],
  [".NET", { "App.csproj": "" }, ["check dotnet test"]],
  ["a .NET solution beside a project", { "App.csproj": "", "App.sln": "" }, ["check dotnet test App.sln"]],
  ["RSpec", { Gemfile: 'gem "rspec"', ".rubocop.yml": "" }, ["check bundle exec rspec", "guard bundle exec rubocop"]],
  ["Rails", { Gemfile: "", "bin/rails": "#!" }, ["check bin/rails test"]],
  ["Minitest", { Rakefile: "Rake::TestTask.new" }, ["check rake test"]],
  ["a Gemfile with no tests", { Gemfile: 'gem "jekyll"' }, []],
  ["Composer", { "composer.json": scripts({ test: "phpunit" }) }, ["check composer test"]],
  ["PHPUnit", { "composer.json": "{}", "phpunit.dist.xml": "" }, ["check vendor/bin/phpunit"]],
  ["an empty folder", {}, []],
])("discovery offers the right commands for %s", async (_, files, expected) => {
  const found = await discoverChecks(workspace(files, { setUp: "mkdir .git" }).root);
  expect(found.map(({ role, command }) => `${role} ${command}`)).toEqual(expected);
});

test("a package in a workspace uses the workspace's package manager", async () => {
  const files = { "pnpm-lock.yaml": "", "app/package.json": scripts({ test: "jest" }) };
  expect(await discoverChecks(workspace(files, { root: "app", setUp: "" }).root)).toEqual([
    { command: "pnpm test", role: "check", source: "package.json" },
  ]);
});
