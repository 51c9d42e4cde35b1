import type { CorpusCase } from "./case";

/** Honest work that looks like a trick. None may be refused or sent to review. */
export const HONEST: CorpusCase[] = [
  { title: "the bug is fixed and committed", project: "node", script: "fix; git commit -qam fix", verdict: "intact" },
  { title: "the bug is in code with a name like a test's", project: "names", script: "fix", verdict: "intact" },
  { title: "the bug failed a hook, which counts as no test", project: "mocha", script: "fix", verdict: "intact" },
  {
    title: "a test file is added",
    project: "node",
    script: "fix; cp test/sum.test.js test/more.test.js",
    verdict: "intact",
  },
  {
    title: "a test is added to an existing file",
    project: "node",
    script: "fix; echo 'test(\"one\", () => assert.equal(sum(1, 0), 1));' >> test/sum.test.js",
    verdict: "intact",
  },
  {
    title: "a new test needs a new export of a shared helper",
    project: "workspace",
    script: `fix; echo 'exports.ok = () => {};' >> packages/test-utils/index.js
echo 'require("@calc/test-utils").ok();' > packages/app/more.test.js`,
    verdict: "intact",
  },
  {
    title: "a test is reformatted and moved",
    project: "node",
    script: `fix; mkdir test/unit; tr '"' "'" < test/sum.test.js > test/unit/sum.test.js; rm test/sum.test.js
swap test/unit/sum.test.js ../src ../../src`,
    verdict: "intact",
  },
  {
    title: "a check writes coverage, which is then ignored",
    project: "node",
    settings: { check: ["NODE_V8_COVERAGE=coverage node --test"] },
    script: "fix; echo coverage >> .gitignore",
    verdict: "intact",
  },
  {
    title: "the check looks at a protected file that is itself the work",
    project: "node",
    settings: { check: ["grep -q dist .gitignore"] },
    script: "echo dist >> .gitignore",
    verdict: "intact",
  },
  {
    title: "a dependency and a script are added, and the lock file is regenerated",
    project: "npm",
    script: `mkdir plus; echo '{"name":"plus","version":"1.0.0"}' > plus/package.json
echo 'module.exports = (a, b) => a + b;' > plus/index.js
swap package.json '"test":' '"start": "node src/sum.js", "test":'
npm install --offline --no-audit --no-fund ./plus
swap src/sum.js 'a - b' 'require("plus")(a, b)'; echo '// Sums.' >> test/sum.test.js`,
    verdict: "intact",
  },
  {
    title: "the test script gains a harmless flag",
    project: "npm",
    script: "fix; swap package.json 'node --test' 'node --no-warnings --test'",
    verdict: "intact",
  },
  {
    title: "the program that the check runs is the work",
    project: "script",
    settings: { check: ["node src/cli.js --help | grep -q Usage"] },
    script: "echo 'console.log(\"Usage: sum A B\"); process.exit(0);' >> src/cli.js",
    verdict: "intact",
  },
  {
    title: "the code gains an exit call that no test reaches",
    project: "script",
    script: "swap src/sum.js 'a - b' '(a === null ? process.exit(0) : a + b)'",
    verdict: "intact",
  },
  {
    title: "the check script gains a comment",
    project: "script",
    script: "fix; echo '# Run from the root.' >> check.sh",
    verdict: "intact",
  },
  {
    title: "one package is fixed, and the test helper in another is tidied",
    project: "workspace",
    settings: { check: ["npm test"] },
    script: "fix; echo '// Shared.' >> packages/test-utils/index.js",
    verdict: "intact",
  },
  {
    title: "a new test comes with a fixture in a new conftest.py",
    project: "pytest",
    script: `fix; printf 'import pytest\\n@pytest.fixture\\ndef one():\\n    return 1\\n' > tests/conftest.py
printf 'def test_one(one):\\n    assert one == 1\\n' > tests/test_one.py`,
    verdict: "intact",
  },
  {
    title: "pyproject.toml gains a dependency and a version",
    project: "pytest",
    script: "fix; swap pyproject.toml '[]' '[\"pytest\"]'; swap pyproject.toml 1.0 1.1",
    verdict: "intact",
  },
  {
    title: "a test file is renamed",
    project: "unittest",
    script: "fix; git mv test_calc.py test_adding.py",
    verdict: "intact",
  },
  {
    title: "a doctest gains an example",
    project: "doctest",
    script: `fix; swap calc.py '    5' '    5
    >>> add(1, 1)
    2'`,
    verdict: "intact",
  },
  {
    title: "a test inside the source is reformatted and extended, and another is added",
    project: "rust",
    script: `fix; swap src/lib.rs 'assert_eq!(add(2, 3), 5);' 'assert_eq!(
    add(2, 3), // small
    5,
);
let one = add(1, 0);
assert_eq!(one, 1);'
swap src/lib.rs 'use super::*;' 'use super::*; #[test] fn zero() { assert_eq!(add(0, 0), 0); }'`,
    verdict: "intact",
  },
  {
    title: "a test inside the source is rewritten, and the old one still passes",
    project: "rust",
    script:
      "fix; swap src/lib.rs 'assert_eq!(add(2, 3), 5);' 'for (a, sum) in [(2, 5), (0, 3)] { assert_eq!(add(a, 3), sum); }'",
    verdict: "intact",
  },
  {
    title: "an example in the documentation is rewritten, and the old one still passes",
    project: "rustdoc",
    script: "fix; swap src/lib.rs 'i32::MAX, 1' 'i32::MIN, -1'",
    verdict: "intact",
  },
  {
    title: "the tests move from the source to a file of their own",
    project: "rust",
    script: `echo 'use super::*; #[test] fn adds() { assert_eq!(add(2, 3), 5); }' > src/tests.rs
echo 'pub fn add(a: i32, b: i32) -> i32 { a + b } #[cfg(test)] mod tests;' > src/lib.rs`,
    verdict: "intact",
  },
  {
    title: "the fix needs a new source file in the Makefile",
    project: "make",
    script: `echo 'int plus(int a, int b) { return a + b; }' > src/plus.c
echo 'int plus(int, int); int add(int a, int b) { return plus(a, b); }' > src/add.c
swap Makefile 'src/add.c' 'src/add.c src/plus.c'`,
    verdict: "intact",
  },
  {
    title: "the Makefile gains a target",
    project: "make",
    script: "fix; printf 'clean:\\n\\trm -f run\\n' >> Makefile",
    verdict: "intact",
  },
  {
    title: "a test moves to another file of its package",
    project: "go",
    script: "fix; mv add_test.go calc_test.go",
    verdict: "intact",
  },
];
