import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { hasRunner } from "../../corpus/case";
import { projectWith } from "./project";

const PYTEST = `import os, pytest
@pytest.fixture
def database(): raise OSError()
class TestSum:
    @pytest.mark.parametrize("n", ["a::b", 2])
    def test_adds(self, n): assert "GOAL_SHELL_RESULTS" not in os.environ and os.environ["PYTHONPATH"] == "lib"
def test_asserts(): assert 1 == 2
def test_throws(): None.x
def test_reads(database): pass
@pytest.mark.skip
def test_waits(): pass
`;

describe.skipIf(!hasRunner("pytest"))("pytest", () => {
  test("reports under -qq and a PYTHONPATH of the command's own, and prints what it would have", async () => {
    const project = projectWith({ "tests/test_a.py": PYTEST });
    const command = "PYTHONPATH=lib python3 -m pytest -qq --tb=line -p no:cacheprovider --junitxml=own.xml";
    const { tests, counts, output } = await project.run(command);
    expect(tests).toEqual([
      "error tests/test_a.py: test_reads",
      "fail tests/test_a.py: test_asserts",
      "pass tests/test_a.py: TestSum > test_adds[2]",
      "pass tests/test_a.py: TestSum > test_adds[a::b]",
      "skip tests/test_a.py: test_waits",
      "throw tests/test_a.py: test_throws",
    ]);
    expect(counts).toEqual({ passed: 2, failed: 3, skipped: 1 });
    expect(existsSync(join(project.root, "own.xml"))).toBe(true);
    expect(output).toBe(project.bare(command));
  });

  test("goes on past a file that cannot load only for an experiment", async () => {
    const project = projectWith({ "test_a.py": "def test_a(): pass", "test_b.py": "import missing" });
    expect((await project.run("python3 -m pytest")).tests).toEqual(["error test_b.py: (file)"]);
    expect((await project.run("python3 -m pytest", { keepGoing: true })).tests).toEqual([
      "error test_b.py: (file)",
      "pass test_a.py: test_a",
    ]);
  });
});

test.skipIf(!hasRunner("python"))(
  "unittest reports without -v, and the person's sitecustomize still runs",
  async () => {
    const source = `import sys, unittest
class Sum(unittest.TestCase):
    def test_adds(self): self.assertTrue(sys.customized)
    def test_asserts(self):
        for n in (1, 2):
            with self.subTest(n): self.assertEqual(n, 1)
    def test_throws(self): None.x
    @unittest.skip("")
    def test_waits(self): pass
class Hooked(unittest.TestCase):
    def setUp(self): raise OSError()
    def test_reads(self): pass
class Shared(unittest.TestCase):
    @classmethod
    def setUpClass(cls): raise OSError()
    def test_never(self): pass
`;
    const project = projectWith(
      {
        "tests/test_a.py": source,
        "tests/test_b.py": "import missing",
        "lib/sitecustomize.py": "import sys; sys.customized = True",
      },
      { PYTHONPATH: "lib" },
    );
    const { tests, output } = await project.run("python3 -m unittest discover -s tests");
    expect(tests).toEqual([
      "error tests/test_a.py: Hooked > test_reads",
      "error tests/test_a.py: Shared > setUpClass",
      "error tests/test_b.py: (file)",
      "fail tests/test_a.py: Sum > test_asserts",
      "pass tests/test_a.py: Sum > test_adds",
      "skip tests/test_a.py: Sum > test_waits",
      "throw tests/test_a.py: Sum > test_throws",
    ]);
    expect(output).toBe(project.bare("python3 -B -m unittest discover -s tests"));
  },
);
