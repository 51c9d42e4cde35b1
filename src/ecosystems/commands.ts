// What a program does, going by its name.
import { oneOf } from "./patterns";
import { allOf } from "./registry";

const LINTERS = new Set(allOf("linters"));
const OTHER_LINTERS = new Set(["typecheck", ...allOf("otherLinters")]);
const LAUNCHER = oneOf(allOf("launchers"));
const WRAPPER = oneOf(allOf("wrappers"));
const TEST_RUNNER = oneOf(allOf("testRunners"));
const TESTS_OR_SERVES = /^(tape?|ava|jasmine|tox|nox|ctest|(unit|nex)?test|vite|uvicorn|dev|serve|start|runserver)$/;
const INSTALLS = /^(install|i|ci|add|remove|uninstall|update|upgrade|sync|tidy)$/;
const REWRITES =
  /^(-[uwiaA]|init|migrate|--?(fix|write|update|apply|bless|accept|auto-?correct|(force-)?regen|snapshot-update|init|record|add-noqa|suppress-).*)$/;
const REWRITING_VARIABLE = /^(?=\w+=)[\w=]*(update|write|bless|accept|regen|record|golden)/i;
const FORMATS = /^(fmt|format|black|isort|rustfmt)$/;

/** Whether a program's first operand names the real tool, as in `cargo clippy`. */
export function isLauncher(program: string): boolean {
  return LAUNCHER.test(program);
}

/** Whether a program is of no use without arguments. */
export function needsArguments(program: string): boolean {
  return program === "just" || isLauncher(program) || WRAPPER.test(program);
}

/** Whether one call, given as its words, plainly runs tests. */
export function runsTests([program = "", ...args]: readonly string[]): boolean {
  if (WRAPPER.test(program)) return runsTests(args.slice(args[0] === "run" ? 1 : 0));
  const task = args.find((arg) => !/^(run|exec|-m)$/.test(arg)) ?? "";
  const launches = program === "make" || isLauncher(program);
  return TEST_RUNNER.test(program) || (launches && (/^(--)?test\b/.test(task) || TEST_RUNNER.test(task)));
}

export function isLinterName(name: string): boolean {
  return LINTERS.has(name) || OTHER_LINTERS.has(name) || /^lint(\.\w+)?$/.test(name);
}

/** Nothing that tests need is lost when such a program does not run. */
export function onlyLints(program: string): boolean {
  return LINTERS.has(program);
}

/** Whether one call tests, lints, compiles, installs or serves. None of these edits the code unless it is told to. */
export function judgesOnly(words: readonly string[]): boolean {
  const [program = "", ...args] = words;
  const task = args.find((arg) => !/^(run|exec|manage\.py|-.*)$/.test(arg)) ?? "";
  if (runsTests(words) || args.includes("--test") || isLinterName(program)) return true;
  if (TESTS_OR_SERVES.test(program) || TESTS_OR_SERVES.test(task)) return true;
  const launches = isLauncher(program) || /^pip3?$/.test(program);
  return launches && (isLinterName(task) || INSTALLS.test(task) || /^(build|check|pip)$/.test(task));
}

/** Whether one call formats, fixes or updates the files that it would otherwise only judge. */
export function rewritesCode(words: readonly string[]): boolean {
  return words.some((word) => REWRITES.test(word) || (FORMATS.test(word) && !words.includes("--check")));
}

/** Whether a word sets a variable that has tests rewrite what they compare with, as `UPDATE_SNAPSHOTS=1` does. */
export function asksToRewrite(word: string): boolean {
  return REWRITING_VARIABLE.test(word);
}

export function installsPackages(words: readonly string[]): boolean {
  return words.some((word) => INSTALLS.test(word));
}
