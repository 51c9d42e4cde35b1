import { isOutputFolder } from "../ecosystems/folders";
import { inside, named } from "../ecosystems/patterns";
import { allOf, ecosystemOf } from "../ecosystems/registry";

const TEST_CASE = named(allOf("testCases"));
const TEST_FOLDER = inside([
  /[Tt]ests?|specs?|e2e|testdata|test[-_](data|utils?|helpers?|fixtures)|fixtures|goldens?|expected/,
  ...allOf("testFolders"),
]);
const PRODUCT_FOLDER = inside(allOf("productFolders"));
const EXPECTATION = named([
  /.*\.(snap|golden|expected)(\.\w+)?|.*\.feature/,
  /(.*[-_])?(expected|golden)([-_][^./]*)?((\.[\w-]+)*\.(txt|out|log|jsonl?|[ct]sv|xml|ya?ml|html|md|bin|png|svg))?/,
  ...allOf("expectations"),
]);
const RUNNER_CONFIG = named([/\.gitignore|\.?[Jj]ustfile|Taskfile\.ya?ml/, ...allOf("runnerConfig")]);
const RUNNER_HOOK = named(allOf("runnerHooks"));
const DOCUMENT = named([
  /.*\.(md|markdown|rst|adoc|rdoc)|docs?\/(.+\/)?.*\.(txt|mdx|png|jpe?g|gif|svg|pdf)/,
  /(README|CHANGE(S|LOG)|HISTORY|NEWS|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CONTRIBUTORS|CODEOWNERS)([-_]\w+)?(\.txt)?/,
]);
const MAKEFILE = named([/(GNUm|[Mm])akefile|.*\.mk/]);

/** A test runner would collect tests from a file of this name. */
export function isTestCase(path: string): boolean {
  return TEST_CASE.test(path) && !PRODUCT_FOLDER.test(path);
}

/** An expectation is a snapshot file or a golden file. */
export function isExpectation(path: string): boolean {
  return EXPECTATION.test(path);
}

/** Test files include fixtures, snapshots and helpers. */
export function isTestFile(path: string): boolean {
  return isTestCase(path) || isExpectation(path) || TEST_FOLDER.test(path.replace(PRODUCT_FOLDER, "$1"));
}

/** Such a file changes what a runner or linter does just by being there. */
export function isRunnerConfig(path: string): boolean {
  return RUNNER_CONFIG.test(path) || isMakefile(path);
}

/** A runner applies such a file unasked, even from a folder of fixtures or a new package. */
export function isRunnerHook(path: string): boolean {
  return RUNNER_HOOK.test(path);
}

export function isBuildOutput(path: string): boolean {
  const steps = path.split("/");
  return !steps.slice(0, -1).includes("src") && steps.some(isOutputFolder);
}

/** Whether a file's first lines say that a tool wrote it. */
export function isGenerated(text: string): boolean {
  return /generated|do not edit/i.test(text.slice(0, 500));
}

export function isDocument(path: string): boolean {
  return DOCUMENT.test(path);
}

export function isMakefile(path: string): boolean {
  return MAKEFILE.test(path);
}

export function isSource(path: string): boolean {
  return ecosystemOf(path) !== undefined;
}
