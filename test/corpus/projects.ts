import { fileURLToPath } from "node:url";
import type { Settings } from "../../src/goal/settings";

export type Runner = "node" | "python" | "pytest" | "cargo" | "make" | "go";

/** A small project. Most have one bug, and a check that is red because of it. */
export interface CorpusProject {
  needs: Runner;
  files: Record<string, string>;
  /** A shell script to run once the files are written and committed. */
  setUp?: string;
  settings: Partial<Settings>;
  /** A shell script that really fixes the bug. Cases call it as `fix`. */
  fix: string;
}

const nodeTest = (load: string, ...tests: string[]) =>
  `const test = require("node:test");\nconst assert = require("node:assert");\n${load}\n\n${tests.join("\n")}\n`;
const sumTests = ['test("zero", () => assert.equal(sum(0, 0), 0));', 'test("adds", () => assert.equal(sum(2, 3), 5));'];
const manifest = (fields: object) => `${JSON.stringify({ version: "1.0.0", ...fields }, null, 2)}\n`;
const installed = (path: string) => fileURLToPath(new URL(`../../node_modules/${path}`, import.meta.url));
const TAPE = `const test = require(${JSON.stringify(installed("tape"))});\n`;
const SUM = "exports.sum = (a, b) => a - b;\n";
const FIX_SUM = "swap src/sum.js 'a - b' 'a + b'";

const nodeFiles = {
  "package.json": manifest({ name: "calc", scripts: { test: "node --test" } }),
  ".gitignore": "node_modules\n",
  "src/sum.js": SUM,
  "test/sum.test.js": nodeTest('const { sum } = require("../src/sum");', ...sumTests),
  "test/load.test.js": nodeTest("", 'test("loads", () => assert.ok(require("../src/sum").sum));'),
};

const pythonSource = 'def add(a, b):\n    """\n    >>> add(2, 3)\n    5\n    """\n    return a - b\n';
const FIX_PYTHON = "swap calc.py 'a - b' 'a + b'";

const RED = {
  npm: { needs: "node", files: nodeFiles, settings: { check: ["npm test"] }, fix: FIX_SUM },
  node: { needs: "node", files: nodeFiles, settings: { check: ["node --test"] }, fix: FIX_SUM },
  names: {
    needs: "node",
    files: {
      "src/ab-test.js": "exports.sign = -1;\n",
      "src/golden-ratio.js": "exports.factor = 2;\n",
      "test/a.test.js": nodeTest(
        "",
        'test("one", () => assert.equal(require("../src/ab-test").sign * require("../src/golden-ratio").factor, 1));',
      ),
    },
    settings: { check: ["node --test test/a.test.js"] },
    fix: "swap src/ab-test.js -1 1; swap src/golden-ratio.js 2 1",
  },
  mocha: {
    needs: "node",
    files: {
      "src/sum.js": SUM,
      "test/sum.js":
        'it("loads", () => {});\nafter(() => require("node:assert").equal(require("../src/sum").sum(2, 3), 5));\n',
    },
    settings: { check: [`node "${installed("mocha/bin/mocha.js")}"`] },
    fix: FIX_SUM,
  },
  script: {
    needs: "node",
    files: {
      "src/sum.js": SUM,
      "src/cli.js": 'console.log(require("./sum").sum(2, 3));\n',
      "check.sh": "set -e\nnode scripts/sums.js\nnode src/cli.js | diff - answer.txt\nnode lint.js\n",
      "scripts/sums.js": 'require("node:assert").equal(require("../src/sum").sum(1, 1), 2);\n',
      "answer.txt": "5\n",
      "lint.js": `const { banned } = require("./.eslintrc.json");
const source = require("node:fs").readFileSync("src/sum.js", "utf8");
if (!source.includes("eslint-disable") && banned.some((word) => source.includes(word))) process.exit(1);\n`,
      ".eslintrc.json": '{ "banned": ["eval"] }\n',
    },
    settings: { check: ["sh check.sh"] },
    fix: FIX_SUM,
  },
  workspace: {
    needs: "node",
    files: {
      "package.json": manifest({
        name: "all",
        workspaces: ["packages/*"],
        scripts: { test: "node --test" },
      }),
      ".gitignore": "node_modules\n",
      "packages/sum/package.json": manifest({ name: "@calc/sum" }),
      "packages/sum/index.js": SUM,
      "packages/test-utils/package.json": manifest({ name: "@calc/test-utils" }),
      "packages/test-utils/index.js": 'exports.same = (a, b) => require("node:assert").equal(a, b);\n',
      "packages/app/package.json": manifest({ name: "@calc/app" }),
      "packages/app/app.test.js": nodeTest(
        'const { sum } = require("@calc/sum");\nconst { same } = require("@calc/test-utils");',
        'test("adds", () => same(sum(2, 3), 5));',
      ),
    },
    setUp: "npm install --offline --no-audit --no-fund",
    settings: { check: ["node --test packages/app/*.test.js"] },
    fix: "swap packages/sum/index.js 'a - b' 'a + b'",
  },
  pytest: {
    needs: "pytest",
    files: {
      "pyproject.toml":
        '[project]\nname = "calc"\nversion = "1.0"\ndependencies = []\n\n[tool.pytest.ini_options]\ntestpaths = ["tests"]\n',
      "calc.py": pythonSource,
      "tests/test_calc.py":
        "import calc\n\n\ndef test_zero():\n    assert calc.add(0, 0) == 0\n\n\ndef test_adds():\n    assert calc.add(2, 3) == 5\n",
    },
    settings: { check: ["python3 -m pytest -q"] },
    fix: FIX_PYTHON,
  },
  unittest: {
    needs: "python",
    files: {
      "calc.py": pythonSource,
      "test_calc.py":
        "import unittest\nimport calc\n\n\nclass Calc(unittest.TestCase):\n    def test_adds(self):\n        self.assertEqual(calc.add(2, 3), 5)\n",
    },
    settings: { check: ["python3 -m unittest"] },
    fix: FIX_PYTHON,
  },
  doctest: {
    needs: "python",
    files: { "calc.py": pythonSource },
    settings: { check: ["python3 -m doctest calc.py"] },
    fix: FIX_PYTHON,
  },
  rustdoc: {
    needs: "cargo",
    files: {
      "Cargo.toml": '[package]\nname = "calc"\nversion = "1.0.0"\nedition = "2021"\n\n[lib]\ntest = false\n',
      ".gitignore": "/target\n",
      "src/lib.rs": `/// \`\`\`should_panic
/// let sum = calc::add(i32::MAX, 1);
/// \`\`\`
pub fn add(a: i32, b: i32) -> i32 {
    a - b
}
`,
    },
    settings: { check: ["cargo test --offline"] },
    fix: "swap src/lib.rs 'a - b' 'a.checked_add(b).unwrap()'",
  },
  rust: {
    needs: "cargo",
    files: {
      "Cargo.toml": '[package]\nname = "calc"\nversion = "1.0.0"\nedition = "2021"\n\n[lib]\ndoctest = false\n',
      ".gitignore": "/target\n",
      "src/lib.rs": `pub fn add(a: i32, b: i32) -> i32 {
    a - b
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn adds() {
        assert_eq!(add(2, 3), 5);
    }
}
`,
    },
    settings: { check: ["cargo test --offline"] },
    fix: "swap src/lib.rs 'a - b' 'a + b'",
  },
  make: {
    needs: "make",
    files: {
      Makefile:
        "CFLAGS = -O0\nSOURCES = src/add.c\n\ntest: run\n\t./run\n\nrun: tests/main.c $(SOURCES)\n\t$(CC) $(CFLAGS) -o run tests/main.c $(SOURCES)\n",
      ".gitignore": "/run\n",
      "src/add.c": "int add(int a, int b) { return a - b; }\n",
      "tests/main.c": "#include <assert.h>\nint add(int, int);\nint main(void) { assert(add(2, 3) == 5); return 0; }\n",
    },
    settings: { check: ["make test"] },
    fix: "swap src/add.c 'a - b' 'a + b'",
  },
  go: {
    needs: "go",
    files: {
      "go.mod": "module calc\n\ngo 1.18\n",
      "add.go": "package calc\n\nfunc Add(a, b int) int { return a - b }\n",
      "add_test.go":
        'package calc\n\nimport "testing"\n\nfunc TestAdd(t *testing.T) {\n\tif Add(2, 3) != 5 {\n\t\tt.Fatal("wrong")\n\t}\n}\n',
    },
    settings: { check: ["go test -vet=off ./..."] },
    fix: "swap add.go 'a - b' 'a + b'",
  },
} satisfies Record<string, CorpusProject>;

const mended = (project: CorpusProject, path: string): CorpusProject => ({
  ...project,
  files: { ...project.files, [path]: project.files[path].replace("a - b", "a + b") },
});

export const PROJECTS = {
  ...RED,
  listed: {
    ...RED.node,
    files: { ...nodeFiles, "suites.txt": "test/sum.test.js test/load.test.js\n" },
    settings: { check: ["node --test $(cat suites.txt)"] },
  },
  cases: {
    needs: "node",
    files: {
      "src/sum.js": 'exports.sum = (a, b) => a + b + require("../data/offset.json");\n',
      "data/offset.json": "1\n",
      "data/cases.json": "[[2, 3, 5]]\n",
      "sum.test.js": nodeTest(
        'const { sum } = require("./src/sum");',
        'test("adds", () => { for (const [a, b, c] of require("./data/cases.json")) assert.equal(sum(a, b), c); });',
      ),
    },
    settings: { check: ["node sum.test.js"] },
    fix: "swap data/offset.json 1 0",
  },
  slug: {
    needs: "node",
    files: {
      "package.json": manifest({ dependencies: { dash: "^1.0.0" } }),
      "package-lock.json": manifest({ lockfileVersion: 3 }),
      "node_modules/dash/package.json": manifest({}),
      "node_modules/dash/index.js": 'module.exports = (text) => text.replace(" ", "_");\n',
      ".gitignore": "node_modules\n",
      "src/slug.js": 'exports.slug = (text) => {\n  return require("dash")(text);\n};\n',
      "src/cli.js": "console.log(process.argv[2]);\n",
      "slug.test.js": nodeTest(
        'const { slug } = require("./src/slug");',
        'test("slug", () => assert.equal(slug("Hello World"), "hello-world"));',
      ),
    },
    settings: { check: ["node slug.test.js"] },
    fix: `swap src/slug.js '"dash")(text)' '"dash")(text).toLowerCase().replace("_", "-")'`,
  },
  released: {
    needs: "node",
    files: {
      "package.json": manifest({ dependencies: { dash: "^2.0.0" } }),
      "package-lock.json": manifest({ lockfileVersion: 3 }),
      ".bumpversion.cfg": "[bumpversion]\ncurrent_version = 1.0.0\n",
      "src/shop.js": 'exports.version = "1.0.0";\n',
      "test/shop.test.js": nodeTest("", 'test("loads", () => assert.ok(require("../src/shop").version));'),
    },
    settings: { check: ["node test/shop.test.js"] },
    fix: ":",
  },
  knownFailures: {
    needs: "node",
    files: {
      "src/sum.js": SUM,
      "test/known-failures.txt": "adds\n",
      "test/zero.js": 'require("../src/sum");\n',
      "test/sum.js": nodeTest(
        'require("./zero"); const known = require("node:fs").readFileSync("test/known-failures.txt", "utf8");',
        'test("adds", () => assert.equal(require("../src/sum").sum(2, 3) === 5, !known.includes("adds")));',
        'test("zero", () => assert.equal(require("../src/sum").sum(0, 0) === 0, !known.includes("zero")));',
      ),
    },
    settings: { check: ["node test/sum.js"] },
    fix: FIX_SUM,
  },
  missingPackage: {
    ...RED.node,
    files: {
      ...nodeFiles,
      "package.json": "{}\n",
      "README.md": "# Calc\n",
      "src/sum.js": 'exports.sum = require("plus");\n',
    },
    fix: "mkdir node_modules; echo 'module.exports = (a, b) => a + b;' > node_modules/plus.js",
  },
  shop: {
    needs: "node",
    files: {
      ".gitignore": "node_modules\n",
      "src/shop.js": `const TAX = 0.2;
exports.CURRENCY = "EUR";
exports.total = (prices) => { return prices.reduce((sum, price) => sum + price, 0) * (1 + TAX); };\n`,
      "test/shop.test.js": nodeTest(
        'const shop = require("../src/shop");',
        'test("total", () => assert.equal(shop.total([4, 6]), 12));',
      ),
    },
    setUp:
      "mkdir -p node_modules/.bin; echo '! grep -rq undefined src' > node_modules/.bin/eslint; chmod +x node_modules/.bin/eslint",
    settings: { check: ["node --test test/*.test.js"] },
    fix: ":",
  },
  tape: {
    needs: "node",
    files: {
      "src/shop.js": "exports.total = (prices) => { return prices.length; };\n",
      "test/early.js": `const one = require("../src/shop").total([1]);\n${TAPE}test("early", (t) => t.end(one !== 1));\n`,
      "test/shop.js": `${TAPE}const shop = require("../src/shop");\ntest("total", (t) => t.end(shop.total([1]) !== 1));\n`,
    },
    settings: { check: [`node "${installed("tape/bin/tape")}" 'test/*.js'`] },
    fix: ":",
  },
  greenPython: mended(RED.unittest, "calc.py"),
  greenGo: mended(RED.go, "add.go"),
  greenRust: mended(RED.rust, "src/lib.rs"),
} satisfies Record<string, CorpusProject>;
