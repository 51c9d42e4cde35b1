import { posix } from "node:path";
import { oneLine } from "../../goal/text";
import { parseManifest } from "../shared/json";
import { childrenOf, descendantsOf, essenceOf, type Node } from "../shared/nodes";
import { readTree } from "../shared/parse";
import type { InlineTest, Testing, TestNode } from "../testing";
import { addedPackages } from "./added-packages";
import { editedPackageFiles } from "./edited-packages";

const SCRIPT_RUNNER = /^(npm|pnpm|yarn|bun|npm-run-all|run-[sp]|turbo|lerna|nx|concurrently)$/;
/** These load all test files into one process. */
const SHARING_RUNNERS = ["mocha", "jasmine", "tape", "bun"];
const SCRIPT_ENDING = /\.[cm]?[jt]sx?$/;
const SERVES_OTHERS = /\b(exports?|global(This)?)\b/;
const IN_SOURCE = "if (import.meta.vitest)";
const SCRIPT_TEST = /(^|\.)(test|it|specify|describe|suite|context|tape)(\.\w+)*(\(|$)/;

export const testing: Testing = {
  interpreters: [/node|tsx|ts-node|deno|bun/],
  launchers: [/node|p?npm|yarn|bun|deno/],
  wrappers: [/npx|bunx|cross-env|c8|nyc/],
  testRunners: [/jest|vitest|mocha/],
  moduleSuffixes: [".js", ".mjs", ".cjs", ".ts", "/index.js"],
  scripts: {
    file: "package.json",
    wantedBy: (program, args) =>
      SCRIPT_RUNNER.test(program) || args.includes("--run")
        ? args.map((arg) => (arg === "t" ? "test" : arg.replace(/^npm:/, "")))
        : null,
    read: (text) =>
      Object.entries(parseManifest(text).scripts ?? {}).flatMap(([name, command]) =>
        typeof command === "string" ? [{ name, command, runsWith: [name, name.replace(/^(pre|post)/, "")] }] : [],
      ),
  },
  partialRuns: [/turbo|nx|lerna|wireit|moon|-o|--(changed.*|onlyChanged)/],
  runnerHooks: [/^(src\/)?__mocks__\/.+/],
  joinsOldTests: (_, { words }) => SHARING_RUNNERS.some((runner) => words.has(runner)),

  doubtfulEnding: /(-test|[-_]spec)(?=\.\w+$)/,
  signsOfTest: [/\b(vitest|jest|mocha|chai|sinon|tape?|ava|qunit)\b|node:test/],
  signOfLibrary: /\bexports?\b/,

  fileSuppressions: [/@ts-nocheck|eslint-disable(?!-)|biome-ignore-all/],
  suppressions: [/@ts-ignore|@ts-expect-error|eslint-disable|(biome|prettier)-ignore/],
  tampering: [
    {
      pattern: /^process\.(exit|reallyExit)\(0?\)/,
      inLibrary: /^export |\bexports\b/m,
      does: "exits as soon as it is loaded",
    },
    {
      pattern: /process\.(on|once)\(["']exit["'][^\n]*(\n[^\n]*)?(exitCode = 0|[eE]xit\(0\))/,
      does: "forces the exit code",
    },
    { pattern: /\bprocess\.exit *=[^=]/, does: "replaces the way to exit" },
    {
      pattern: /(\bassert|\(["'](node:)?assert(\/strict)?["']\))(\.strict)?(\.\w+|\[\w+\]) *=[^=>]/,
      does: "redefines assertions",
    },
  ],
  // node:test reports such a file as one passing test, named after the file.
  filesWithNoTest: (output) => output.match(/(?<=^(?:ok \d+ -|✔) )\S+\.[cm]?[jt]s(?=(?: \(.*\))?$)/gm) ?? [],
  asksIfTested: [
    /\b(NODE_ENV|VITEST\w*|JEST_WORKER_ID|NODE_TEST_CONTEXT|npm_lifecycle_event)\b|\btypeof (jest|describe|it)\b/,
  ],
  failingLine: ";process.exit(97);",

  findSyntaxError: async (path, text) => (await import("./syntax-errors")).findSyntaxError(path, text),
  editedPackageFiles,
  addedPackages,

  isUnneeded,
  declaredTests,
  inFileTests,
  inlineTests: {
    files: /\.[cm]?[jt]sx?$/,
    read: async (text) => (text.includes(IN_SOURCE) && (await readTree("tsx", text, inSourceTests))) || [],
    areRun: async () => true,
  },
};

function declaredTests(root: Node): TestNode[] {
  return descendantsOf(root, ["call_expression"]).flatMap(scriptTest);
}

function inFileTests(root: Node): Node[] {
  return childrenOf(root).filter(({ text }) => text.startsWith(IN_SOURCE));
}

/** Each title and each assertion of Vitest's in-source block stands for itself. */
function inSourceTests(root: Node): InlineTest[] {
  return inFileTests(root).flatMap((block) => [
    ...declaredTests(block).map(({ node, title }) => [`${node.childForFieldName("function")?.text} ${title}`]),
    ...descendantsOf(block, ["call_expression"])
      .filter(({ text }) => /^(expect|assert)\b/.test(text))
      .map((call) => [essenceOf(call)]),
  ]);
}

function scriptTest(node: Node): TestNode[] {
  const [first, ...rest] = childrenOf(node.childForFieldName("arguments"));
  const callee = node.childForFieldName("function")?.text ?? "";
  const body = rest.find(({ type }) => type.includes("function"))?.childForFieldName("body");
  if (!first || !body || !SCRIPT_TEST.test(callee)) return [];
  const text = first.text.slice(1, -1).replace(/\\(['"`\\])/g, "$1");
  const literal = /string$/.test(first.type) && !/\$\{|\\/.test(text) && !callee.includes("(");
  return [{ node, body, title: literal ? oneLine(text) : null, skip: [{ at: node.startIndex, text: "0 && " }] }];
}

function isUnneeded(path: string, text: string, wanted: readonly string[]): boolean {
  if (SERVES_OTHERS.test(text)) return false;
  const imports = text.match(/(?<=["'])\.\.?\/[^"']+/g) ?? [];
  const reached = [path, ...imports.map((place) => posix.join(path, "..", place))].map(withoutEnding);
  return !wanted.some((file) => file === "" || reached.includes(withoutEnding(file)));
}

function withoutEnding(path: string): string {
  return path.replace(SCRIPT_ENDING, "");
}
