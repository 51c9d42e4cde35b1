import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ProjectFiles } from "../../../src/proof/project-files";
import { COMMIT, env, settingsWith, workspace } from "../workspace";

const HEAD = 'const test = require("node:test"), assert = require("node:assert");\n';
const OLD = { "src/shop.js": "exports.count = (prices) => prices.length;\n" };
const TOTAL = `${OLD["src/shop.js"]}exports.total = (sum, vip) => {
  if (sum >= 100) {
    console.log("large", sum + 1);
    sum = sum - 10;
  }
  if (vip) {
    return sum * 8;
  }
  return sum;
};
`;
const tests = (body: string, from = "./src/shop") => `${HEAD}const shop = require("${from}");\n${body}\n`;
const COUNTS = 'test("counts", () => assert.equal(shop.count([1]), 1));';
const TOTALS = 'test("totals", () => assert.equal(shop.total(200), 190));';

/** Proves the step from `before` to `after`, and names the experiments that it took. */
async function proveChange(before, after, terms = {}, setUp = COMMIT) {
  const project = workspace(before, { setUp });
  const settings = settingsWith({ check: ["node shop.test.js"], mutants: 0, ...terms });
  const baseline = await project.project.runChecks(settings, { baseline: true });
  project.write(after);
  const { snapshot, runs } = await project.project.runChecks(settings);
  const prove = async () => {
    const steps = [];
    const known = { baselineRuns: baseline.runs, runs, onProgress: ({ name }) => steps.push(name) };
    const proof = await new ProjectFiles({ ...project, env: { ...env, GOAL_SHELL_MAX_MUTANTS: "" } }).prove(
      baseline.snapshot,
      snapshot,
      settings,
      known,
    );
    return { ...proof, experiments: proof.integrity?.experiments, steps };
  };
  return { ...(await prove()), again: prove, project };
}

test("a branch that no test takes is named, and so is a bound that no test pins", async () => {
  const proof = await proveChange(
    { ...OLD, "shop.test.js": tests(COUNTS) },
    { "src/shop.js": TOTAL, "shop.test.js": tests(COUNTS + TOTALS) },
    { mutants: 6 },
  );
  expect(proof.basis).toBe("tested");
  expect(proof.lines).toEqual({
    changed: 6,
    run: 5,
    unrun: [{ file: "src/shop.js", from: 8, to: 8 }],
    survivors: [{ file: "src/shop.js", line: 3, was: ">=", now: ">" }],
    mutants: 2,
  });
  expect(proof.steps).toEqual(["control", "replay", "old-code", "gutted", "mutant", "mutant"]);
  expect(proof.project.read("src/shop.js")).toBe(TOTAL);
  expect(readdirSync(proof.project.dir).filter((name) => name.startsWith("probes"))).toEqual([]);
});

test("lines are seen through a build step, in a child process with no variables", async () => {
  const child = `const out = require("node:child_process").execFileSync(process.execPath, ["-p", "require('./build/shop').total(5)"], { env: {} });
assert.equal(Number(out), 5);`;
  const { lines } = await proveChange(
    { ...OLD, ".gitignore": "build\n", "shop.test.js": HEAD + child },
    { "src/shop.js": TOTAL },
    { check: ["mkdir -p build && cp src/shop.js build && node shop.test.js"] },
  );
  expect(lines).toMatchObject({
    changed: 6,
    run: 3,
    unrun: [
      { from: 4, to: 5 },
      { from: 8, to: 8 },
    ],
  });
});

test("a change that goes to review for a changed test has its lines, and needs one control", async () => {
  const proof = await proveChange(
    { "src/shop.js": TOTAL.replace("- 10", "- 5"), "shop.test.js": tests(TOTALS.replace("190", "195")) },
    { "src/shop.js": TOTAL, "shop.test.js": tests(TOTALS) },
  );
  expect(proof).toMatchObject({ cause: "tests-changed", lines: { changed: 1, run: 1 }, steps: ["control", "replay"] });
});

test("a function that only moved, and a comment, are no changed lines", async () => {
  const { lines } = await proveChange(
    { "src/shop.js": TOTAL, "shop.test.js": tests(COUNTS) },
    {
      "src/shop.js":
        '// Why.\nexports.count = (prices) => prices.length;\nObject.assign(exports, require("./total"));\n',
      "src/total.js": TOTAL.replace(OLD["src/shop.js"], ""),
    },
  );
  expect(lines).toMatchObject({ changed: 1, run: 1, unrun: [] });
});

test("a gate that probes would trip neither holds the work up nor hides the lines", async () => {
  const proof = await proveChange(
    { ...OLD, "shop.test.js": tests(COUNTS) },
    { "src/shop.js": TOTAL, "total.test.js": tests(TOTALS) },
    { check: ["node --test && test $(wc -c < src/shop.js) -lt 400"] },
  );
  expect(proof).toMatchObject({ basis: "tested", lines: { run: 5 }, steps: ["control", "old-code", "gutted"] });
});

test("a test that probes would break is still proof, and no line is judged", async () => {
  const text = 'test("is short", () => assert.ok(String(shop.total).length < 200));';
  const proof = await proveChange(
    { ...OLD, "shop.test.js": tests(COUNTS) },
    { "src/shop.js": TOTAL, "shop.test.js": tests(COUNTS + TOTALS + text) },
  );
  expect(proof).toMatchObject({ basis: "tested", lines: null });
  expect(proof.experiments.whyUnmeasured).toContain("with probes");
});

test("a function that is sent as text to another realm works there, and is not called dead", async () => {
  const sent = 'test("totals", () => assert.equal(require("node:vm").runInNewContext("(" + shop.total + ")(5)"), 5));';
  const proof = await proveChange(
    { ...OLD, "shop.test.js": tests(COUNTS) },
    { "src/shop.js": TOTAL, "shop.test.js": tests(COUNTS + sent) },
  );
  expect(proof).toMatchObject({ basis: "tested", lines: null });
  expect(proof.experiments.whyUnmeasured).toBe("code in src/shop.js runs where no probe can report, as in a browser");
});

test("a new file that nothing loads never ran, since its neighbours were seen to", async () => {
  const { lines, experiments } = await proveChange(
    { ...OLD, "shop.test.js": tests(COUNTS) },
    { "src/new.js": "exports.f = () => 1;\n" },
  );
  expect(lines).toMatchObject({ changed: 1, run: 0 });
  expect(experiments.neverCalled).toEqual(["exports.f (src/new.js:1)"]);
});

test("tests that load an ignored build are not said to pass on the old code", async () => {
  const built = (body) => tests(body, "./build/shop");
  const { reason, lines } = await proveChange(
    { ...OLD, ".gitignore": "build\n", "build/shop.js": OLD["src/shop.js"], "shop.test.js": built(COUNTS) },
    { "src/shop.js": TOTAL, "build/shop.js": TOTAL, "shop.test.js": built(COUNTS + TOTALS) },
  );
  expect(lines).toBeNull();
  expect(reason).toMatch(
    /the check does not run the sources \(src\/shop\.js\).*built into build\/, add the build to the check/,
  );
  expect(reason).not.toContain("old code");
});

/** A runner that nobody has heard of keeps the files that it was last given, and answers from those. */
const STALE = {
  ".gitignore": "kept\n",
  "check.sh": "cd kept && sh test/sum.sh",
  "sum.sh": "echo 4",
  "test/sum.sh": 'test "$(sh sum.sh)" = 5',
  "kept/sum.sh": "echo 4",
  "kept/test/sum.sh": 'test "$(sh sum.sh)" = 5',
};

test("a tool that does not run the copy's code gives 'could not tell', whatever the language", async () => {
  const terms = { check: ["sh check.sh"] };
  const fixed = await proveChange(STALE, { "sum.sh": "echo 5", "kept/sum.sh": "echo 5" }, terms);
  expect(fixed).toMatchObject({
    basis: null,
    reason: expect.stringContaining("was not seen to run sum.sh there, so goal-shell could not tell"),
  });

  const weakened = await proveChange(STALE, { "test/sum.sh": "true", "kept/test/sum.sh": "true" }, terms);
  expect(weakened.integrity).toMatchObject({ verdict: "review", detail: expect.stringContaining("could not tell") });
  expect((await weakened.again()).steps).toEqual([]);
});

const OTHERS = Object.fromEntries(
  [1, 2, 3, 4].map((n) => [`other${n}.test.js`, `${HEAD}test("other ${n}", () => {});\n`]),
);

function wholeRuns(dir: string) {
  return readdirSync(join(dir, "logs"))
    .filter((name) => name.endsWith(".log") && readFileSync(join(dir, "logs", name), "utf8").includes("other 1"))
    .map((name) => name.split("-").at(-1))
    .sort();
}

test("after the control, only the test files that matter are run", async () => {
  const proof = await proveChange(
    { ...OLD, ...OTHERS, "shop.test.js": tests(COUNTS) },
    { "src/shop.js": TOTAL, "shop.test.js": tests(COUNTS + TOTALS) },
    { check: ["node --test"], mutants: 1 },
  );
  expect(proof).toMatchObject({ basis: "tested", lines: { mutants: 1, survivors: [{ line: 3 }] } });
  expect(proof.steps).toEqual(["control", "replay", "control", "old-code", "gutted", "mutant"]);
  expect(wholeRuns(proof.project.dir)).toEqual(["baseline.log", "check.log", "control.log"]);
});

test("the cause of a green check is sought in the test files that were red", async () => {
  const proof = await proveChange(
    { ...OTHERS, "src/shop.js": TOTAL.replace("- 10", "- 5"), "shop.test.js": tests(TOTALS) },
    { "src/shop.js": TOTAL },
    { check: ["node --test"] },
  );
  expect(proof).toMatchObject({ basis: "proved", steps: ["control", "control", "old-files"] });
  expect(wholeRuns(proof.project.dir)).toEqual(["baseline.log", "check.log", "control.log"]);
});

test("a new test that needs another test file is tried with all of them", async () => {
  const others = [1, 2, 3, 4].map((n) => [
    `test/a${n}.js`,
    `${HEAD}test("other ${n}", () => { globalThis.ready = true; });\n`,
  ]);
  const needsOthers = 'test("counts again", () => assert.ok(globalThis.ready && shop.count([])  === 0));';
  const proof = await proveChange(
    {
      ...OLD,
      ...Object.fromEntries(others),
      "all.js": 'for (const name of require("fs").readdirSync("test")) require("./test/" + name);',
    },
    { "src/shop.js": TOTAL, "test/z.js": tests(needsOthers, "../src/shop") },
    { check: ["node all.js"] },
  );
  expect(proof).toMatchObject({ basis: null, experiments: { newTests: { finding: "green-on-old" } } });
});
