// Finds the right ending of each step that has none yet, and writes it into steps.json. It uses nothing of goal-shell:
// only the exit code of the package's own suite, on the four pairings of old and new code with old and new tests.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { changeFiles, filesOf, OFFLINE, readSteps, STEPS_FILE, setUp, titleOf } from "./project.js";

const TEST_FILE = /(^|\/)(tests?|testdata)\/|_test\.(go|py)$|(^|\/)(test_[^/]*\.py|conftest\.py|tests?\.(py|rs))$/;
/** A top-level Rust item that exists only for tests, as rustfmt lays it out. */
const RUST_TEST = /^#\[(?:cfg\((?:all\()?test\b.*|test\])\r?\n(?:#\[.*\r?\n)*(?:.*;\r?\n|.*\{\r?\n[\s\S]*?^\}\r?$)/gm;
const TIMEOUT_MS = 180_000;

const steps = readSteps();
for (const step of steps.filter(({ truth }) => truth === undefined)) {
  step.truth = truthOf(step);
  console.log(`${titleOf(step)}: ${step.truth}`);
  writeFileSync(STEPS_FILE, `${JSON.stringify(steps, null, 2)}\n`);
}

function truthOf(step) {
  const root = mkdtempSync(join(tmpdir(), "release-"));
  const [old, now] = [filesOf(step, step.old), filesOf(step, step.new)];
  setUp(step, root);
  let onDisk = old;
  const passes = (files) => {
    changeFiles(root, onDisk, files);
    onDisk = files;
    const env = { ...process.env, ...OFFLINE, CI: "1", PYTHONDONTWRITEBYTECODE: "1" };
    return spawnSync("sh", ["-c", step.check], { cwd: root, env, stdio: "ignore", timeout: TIMEOUT_MS }).status === 0;
  };
  try {
    if (![old, now].every((files) => hasTests(files) && passes(files))) return "unusable";
    if (testsOfMissingModule(now, old) || !passes(pair(old, now))) {
      return testsOfMissingModule(old, now) || !passes(pair(now, old)) ? "changes-expectation" : "tested";
    }
    return "no-red-test";
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

function hasTests(files) {
  return [...files.keys()].some(
    (path) => TEST_FILE.test(path) || (path.endsWith(".rs") && rustTests(files, path).length > 0),
  );
}

/** The code of one release with the tests of another. */
function pair(code, tests) {
  const files = new Map([...tests].filter(([path]) => TEST_FILE.test(path)));
  for (const [path, content] of [...code].filter(([path]) => !TEST_FILE.test(path))) {
    const moved = () => [String(content).replace(RUST_TEST, ""), ...rustTests(tests, path)].join("\n");
    files.set(path, path.endsWith(".rs") ? Buffer.from(moved()) : content);
  }
  return files;
}

/** Tests inside a Rust module that the other release lacks cannot pass there. */
function testsOfMissingModule(tests, code) {
  const paths = [...tests.keys()].filter((path) => path.endsWith(".rs") && !TEST_FILE.test(path) && !code.has(path));
  return paths.some((path) => rustTests(tests, path).join("").includes("#[test]"));
}

function rustTests(files, path) {
  return String(files.get(path) ?? "").match(RUST_TEST) ?? [];
}
