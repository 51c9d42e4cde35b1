import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { hasRunner } from "../../corpus/case";
import { projectWith } from "./project";

test.skipIf(!hasRunner("go"))("go test names each test and its file, and prints what it would have", async () => {
  const project = projectWith({
    "go.mod": "module example.com/m\n\ngo 1.19\n",
    "a_test.go": `package m
import "testing"
func TestSum(t *testing.T) {
  t.Run("adds", func(t *testing.T) { t.Log("quiet") })
  t.Run("asserts", func(t *testing.T) { t.Error("wrong") })
}
func TestWaits(t *testing.T) { t.Skip() }`,
    "b/b_test.go": 'package b\nimport "testing"\nfunc TestB(t *testing.T) { missing() }',
  });
  const expected = [
    "error b/b_test.go: (file)",
    "fail a_test.go: TestSum",
    "fail a_test.go: TestSum > asserts",
    "pass a_test.go: TestSum > adds",
    "skip a_test.go: TestWaits",
  ];
  const { tests, counts, output } = await project.run("go test -vet=off ./...");
  expect(tests).toEqual(expected);
  expect(counts).toEqual({ passed: 1, failed: 3, skipped: 1 });
  expect(output).toBe(project.bare("go test -vet=off ./..."));

  project.write({ "c_test.go": 'package m\nimport "testing"\nfunc TestThrows(t *testing.T) { panic(1) }' });
  expect((await project.run("go test -vet=off -json ./...")).tests).toEqual([
    ...expected,
    "throw c_test.go: TestThrows",
  ]);
});

test.skipIf(!hasRunner("cargo"))("cargo test names each test and the file of its module, in a workspace", async () => {
  const project = projectWith({
    "Cargo.toml": '[workspace]\nmembers = ["my-crate"]\nresolver = "2"',
    "my-crate/Cargo.toml": '[package]\nname = "my-crate"\nversion = "0.1.0"\nedition = "2021"',
    "my-crate/src/lib.rs": "pub mod sum;",
    "my-crate/src/sum.rs": `/// \`\`\`ignore\n/// add();\n/// \`\`\`\npub fn add() {}
#[cfg(test)] mod tests {
  #[test] #[should_panic] fn adds() { panic!() }
  #[test] fn asserts() { assert_eq!(1, 2) }
  #[test] fn throws() { None::<u8>.unwrap(); }
}`,
  });
  expect((await project.run("cargo test", { keepGoing: true })).tests).toEqual([
    "fail my-crate/src/sum.rs: sum > tests > asserts",
    "pass my-crate/src/sum.rs: sum > tests > adds",
    "skip my-crate/src/sum.rs: doc > sum::add",
    "throw my-crate/src/sum.rs: sum > tests > throws",
  ]);
  const quiet = await project.run("cargo test -q adds -- --quiet");
  expect(quiet.tests).toEqual(["pass my-crate/src/sum.rs: sum > tests > adds"]);
  expect(quiet.output).not.toMatch(/Running|\.\.\. ok/);
  expect((await project.run("cargo test -q adds | grep -x '[.]'")).result).toBe("pass");
  project.write({ "my-crate/tests/new.rs": "use my_crate::missing;" });
  expect((await project.run("cargo test")).tests).toEqual(["error my-crate/tests/new.rs: (file)"]);
});

test.skipIf(spawnSync("cargo", ["nextest", "--version"]).status !== 0)(
  "cargo nextest names each test once",
  async () => {
    const project = projectWith({
      "Cargo.toml": '[package]\nname = "my-crate"\nversion = "0.1.0"\nedition = "2021"',
      "src/lib.rs": "mod sum;",
      "src/sum.rs": `#[test] fn asserts() { assert_eq!(1, 2) }
      #[test] fn throws() { None::<u8>.unwrap(); }
      #[test] #[ignore] fn waits() {}`,
      "tests/api.rs": "#[test] fn adds() {}",
    });
    const { tests, counts } = await project.run("cargo nextest run --retries 1", { keepGoing: true });
    expect(tests).toEqual([
      "fail src/sum.rs: sum > asserts",
      "pass tests/api.rs: adds",
      "skip src/sum.rs: sum > waits",
      "throw src/sum.rs: sum > throws",
    ]);
    expect(counts).toEqual({ passed: 1, failed: 2, skipped: 1 });
  },
);

test("TAP from any program gives its tests, with their subtests", async () => {
  const tap =
    "TAP version 14\n# Subtest: t/a.js\n    ok 1 - adds\n    not ok 2 - asserts\n    1..2\nnot ok 1 - t/a.js\nok 2 waits # SKIP\n1..2\n";
  expect((await projectWith({ tap }).run("cat tap")).tests).toEqual([
    "fail t/a.js: asserts",
    "pass t/a.js: adds",
    "skip : waits",
  ]);
});

test("a command with no runner has no results by test", async () => {
  expect(await projectWith({}).run("echo ok")).toMatchObject({ result: "pass", stored: undefined, counts: null });
});

test.skipIf(spawnSync("deno", ["--version"]).status !== 0)(
  "Deno's JUnit report can go outside the project",
  async () => {
    const source =
      'Deno.test("adds", () => {}); Deno.test("throws", () => { throw 1; }); Deno.test.ignore("waits", () => {});';
    const project = projectWith({ "a_test.js": source }, { DENO_NO_UPDATE_CHECK: "1" });
    expect((await project.run('deno test --junit-path "$GOAL_SHELL_RESULTS/deno.xml" a_test.js')).tests).toEqual([
      "fail a_test.js: throws",
      "pass a_test.js: adds",
      "skip a_test.js: waits",
    ]);
  },
);

test("only the JUnit reports that this run wrote count, and a class leads to its file", async () => {
  const report = (name: string) => `<?xml version="1.0"?><testsuite name="com.x.SumTest">
    <testcase classname="com.x.SumTest" name="${name}" time="0.1"><system-out><![CDATA[<failure/>]]></system-out></testcase>
    <testcase classname="com.x.SumTest" name="asserts"><failure type="org.opentest4j.AssertionFailedError"/></testcase>
    <testcase classname="com.x.SumTest$Inner" name="throws"><error type="java.lang.NullPointerException"/></testcase></testsuite>`;
  const file = "src/test/java/com/x/SumTest.java";
  const project = projectWith({ "target/surefire-reports/old.xml": report("stale"), next: report("adds"), [file]: "" });
  project.shell("touch -t 202001010000 target/surefire-reports/old.xml");
  expect((await project.run("cp next target/surefire-reports/new.xml; head -c 200 next > cut.xml")).tests).toEqual([
    `fail ${file}: com.x.SumTest > asserts`,
    `pass ${file}: com.x.SumTest > adds`,
    `throw ${file}: com.x.SumTest$Inner > throws`,
  ]);
});

test("a report in the results folder is matched with the project's files, by class or by the end of a path", async () => {
  const next = `<testsuites><testsuite name="sum.spec.js"><testcase name="adds" classname="sum.spec.js"/></testsuite>
    <testsuite name="Calc.dll"><testcase name="Adds" classname="Calc.SumTests"/></testsuite></testsuites>`;
  const project = projectWith({ next, "e2e/sum.spec.js": "", "e2e/old-sum.spec.js": "", "tests/SumTests.cs": "" });
  expect((await project.run('cp next "$GOAL_SHELL_RESULTS/report.xml"')).tests).toEqual([
    "pass e2e/sum.spec.js: adds",
    "pass tests/SumTests.cs: Calc.SumTests > Adds",
  ]);
});
