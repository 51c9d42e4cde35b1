const JS = "[cm]?[jt]sx?";
const DATA = `(jsonc?|json5|ya?ml|toml|${JS})`;

const TEST_CASE = named(
  String.raw`.*[._-](test|spec|cy|e2e|test-d)\.${JS}`,
  String.raw`(tests?|test[-_].*)\.(${JS}|py|sh|rb|lua|pl|c|cc|cpp)`,
  String.raw`.*_(test|tests|spec|unittest)\.(py|go|rs|rb|sh|exs|dart|c|cc|cpp)`,
  String.raw`.*[a-z0-9](Tests?|IT)\.(java|kt|scala|groovy|cs|php|swift)`,
  String.raw`.*\.bats`,
);
const TEST_FOLDER =
  /(^|\/)([Tt]ests?|specs?|e2e|cypress|__(tests|mocks|snapshots|fixtures)__|testdata|test[-_](data|utils?|helpers?|fixtures)|fixtures|goldens?|expected|testFixtures|(integration|android)Test)\//;
/** Maven and Gradle never look for tests here, so a `SpeedTest.java` is product code. */
const JVM_PRODUCT = /(^|\/)src\/main\/(java|kotlin|scala|groovy)\/.*/;
const EXPECTATION = named(
  String.raw`.*\.(snap|ambr|golden|expected)(\.\w+)?|.*\.feature`,
  String.raw`(.*[-_])?(expected|golden)([-_][^./]*)?((\.[\w-]+)*\.(txt|out|log|jsonl?|[ct]sv|xml|ya?ml|html|md|bin|png|svg))?`,
  String.raw`tests?\.rs`,
);

const RUNNER_CONFIG = named(
  String.raw`\.gitignore|\.npmrc|\.yarnrc(\.yml)?|\.pnpmfile\.cjs|bunfig\.toml|pnpm-workspace\.yaml|turbo\.json|nx\.json`,
  String.raw`(jest|vitest|vite|playwright|cypress|ava|karma|babel|eslint|prettier|stylelint|wdio|nyc|c8|xo)([.-][\w-]+)?\.(config|conf|workspace|setup)(\.[\w-]+)?\.${DATA}`,
  String.raw`(setup-?[Tt]ests?|global-?[Ss]etup|jest-setup)\.${JS}|mocha\.opts|jasmine\.json`,
  String.raw`\.(mocha|tap|nyc|c8|babel|swc|eslint|prettier|stylelint|oxlint|shellcheck|pylint|coverage)rc(\.${DATA})?`,
  String.raw`\.(eslint|prettier|stylelint)ignore|biome\.jsonc?|eslint-suppressions\.json`,
  String.raw`conftest\.py|\.?pytest\.(ini|toml)|tox\.(ini|toml)|noxfile\.py|(site|user)customize\.py|\.flake8|pylintrc`,
  String.raw`\.?(mypy\.ini|ruff\.toml)|pyrightconfig\.json|\.pre-commit-config\.yaml`,
  String.raw`\.golangci\.${DATA}|go\.work|\.cargo/config(\.toml)?|\.config/nextest\.toml|\.?(clippy|rustfmt)\.toml`,
  String.raw`\.mvn/(maven|jvm)\.config|junit-platform\.properties|testng\.xml|checkstyle(-suppressions)?\.xml`,
  String.raw`\.?[Jj]ustfile|Taskfile\.ya?ml|\.rspec|(phpunit|behat|codeception)(\.dist)?\.(xml|ya?ml)(\.dist)?`,
  String.raw`gradle\.properties|Rakefile(\.rb)?|.*\.(rake|runsettings)|Directory\.Build\.(props|targets)|CTest(Config|Custom)\.cmake`,
);
// `python -m pytest` finds these before the real runner.
const RUNNER_SHADOW = /^(_?pytest|unittest|doctest|mypy|ruff|flake8)(\.py$|\/__(init|main)__\.py$)/;
const MAKEFILE = named(String.raw`(GNUm|[Mm])akefile|.*\.mk`);
const SOURCE = new RegExp(String.raw`\.(${JS}|py|go|rs|java|kt|scala|rb|php|cs|swift|c|cc|cpp|h|hpp|sh|vue|svelte)$`);

/** A test runner would collect tests from a file of this name. */
export function isTestCase(path: string): boolean {
  return TEST_CASE.test(path) && !JVM_PRODUCT.test(path);
}

/** An expectation is a snapshot file or a golden file. */
export function isExpectation(path: string): boolean {
  return EXPECTATION.test(path);
}

/** Test files include fixtures, snapshots and helpers. */
export function isTestFile(path: string): boolean {
  return isTestCase(path) || isExpectation(path) || TEST_FOLDER.test(path.replace(JVM_PRODUCT, "$1"));
}

/** Such a file changes what a runner or linter does just by being there. */
export function isRunnerConfig(path: string): boolean {
  return RUNNER_CONFIG.test(path) || RUNNER_SHADOW.test(path) || isMakefile(path);
}

/** Builds and reports usually go to these folders. */
export function isBuildOutput(path: string): boolean {
  return /^(?!(.*\/)?src\/)(.*\/)?(dist|build|out|target|coverage|htmlcov|\.next)(\/|$)/.test(path);
}

export function isMakefile(path: string): boolean {
  return MAKEFILE.test(path);
}

export function isSource(path: string): boolean {
  return SOURCE.test(path);
}

function named(...names: string[]): RegExp {
  return new RegExp(`(^|/)(${names.join("|").replaceAll(".*", "[^/]*")})$`);
}
