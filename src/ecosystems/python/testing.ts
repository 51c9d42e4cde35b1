import { posix } from "node:path";
import { askParser, lineIn } from "../shared/ask-parser";
import { descendantsOf, type Node } from "../shared/nodes";
import { readTree } from "../shared/parse";
import type { InlineTest, Testing, TestNode } from "../testing";
import { addedPackages } from "./added-packages";
import { editedPackageFiles } from "./edited-packages";

export const testing: Testing = {
  interpreters: [/py(thon[\d.]*)?/],
  launchers: [/py(thon[\d.]*)?/],
  wrappers: [/uv|poetry|pipenv|pdm|hatch/],
  testRunners: [/pytest/],
  moduleSuffixes: [".py", "/__main__.py"],
  partialRuns: [/--(testmon|lf|last-failed)/],
  runnerHooks: [/conftest\.py/],
  configInFolders: ["conftest.py", "__init__.py", "__main__.py"],
  namesTest: (word, path) => word.split(/[./:]/).includes(posix.parse(path).name),
  // A file with a module's name is imported in place of that module.
  joinsOldTests: (path, { moduleNames }) =>
    /(^|\/)(__init__|tests?|test[-_][^/]*|[^/]*_(test|tests|spec|unittest))\.py$/.test(path) ||
    moduleNames.has(posix.basename(path)),

  signsOfTest: [/\b(pytest|unittest)\b/],

  fileSuppressions: [/(ruff|flake8): noqa|mypy: ignore-errors|pylint: skip-file/],
  suppressions: [/noqa|(type|pyright): ignore|pylint: disable/],
  tampering: [
    {
      pattern: /^(os\._exit|sys\.exit|exit|quit)\(0?\)|^raise SystemExit(\(0?\))?$/,
      inLibrary: /^(def|class) /m,
      does: "exits as soon as it is loaded",
    },
    { pattern: /atexit\.register\([^\n]*_exit/, does: "forces the exit code" },
    { pattern: /\bsys\.exit *=[^=]/, does: "replaces the way to exit" },
    { pattern: /\bTestCase\.(assert\w+|fail|run) *=[^=]|setattr\((unittest\.)?TestCase/, does: "redefines assertions" },
  ],
  asksIfTested: [/\bPYTEST_\w+|["'](pytest|unittest)["'](?= (not )?in sys\.)/],
  failingLine: "raise SystemExit(97)",

  findSyntaxError,
  editedPackageFiles,
  addedPackages,

  declaredTests: (root) => descendantsOf(root, ["function_definition"]).flatMap(testOf),
  documentedResults: /^\s*>>> .*\n.*/gm,
  inlineTests: {
    files: /\.(py|rst|md)$/,
    read: async (text) => doctests(text),
    areRun: async ({ words, mentions }) =>
      [...words].some((word) => word.includes("doctest")) || (words.size > 0 && mentions("--doctest|import doctest")),
  },
};

/** The Python on PATH may be older than the project's, so a grammar must agree, except on what no version allows. */
async function findSyntaxError(_: string, text: string, env: NodeJS.ProcessEnv): Promise<number | null> {
  const program = process.platform === "win32" ? "python" : "python3";
  const compile = "import sys; compile(sys.stdin.buffer.read(), 'source', 'exec')";
  const complaint = await askParser([program, "-I", "-S", "-c", compile], text, env);
  if (complaint === null) return null;
  const certain = /^(Indentation|Tab)Error|Missing parentheses|outside (function|loop)/m.test(complaint);
  const agreed = certain || (await readTree("python", text, (root) => root.hasError));
  return agreed ? lineIn(complaint, /"source", line (\d+)/) : null;
}

function testOf(node: Node): TestNode[] {
  const name = node.childForFieldName("name");
  if (!name?.text.startsWith("test") || node.parent?.parent?.type === "function_definition") return [];
  const whole = node.parent?.type === "decorated_definition" ? node.parent : node;
  if (/^@.*fixture/m.test(whole.text)) return [];
  const skip = [{ at: name.startIndex, text: "_" }];
  return [{ node: whole, body: node.childForFieldName("body"), title: name.text, skip }];
}

/** Each example with its expected output. */
function doctests(source: string): InlineTest[] {
  const examples = source.matchAll(/^[ \t]*>>> .*(?:\r?\n(?![ \t]*(?:>>>|"""|'''|```|\r?$)).*)*/gm);
  return [...examples].map(([example]) => [
    example
      .replace(/("""|''')\s*$/, "")
      .replace(/\s+/g, " ")
      .trim(),
  ]);
}
