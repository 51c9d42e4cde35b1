// What a program does, going by its name.
import { oneOf } from "./patterns";
import { allOf } from "./registry";

const LINTERS = new Set(allOf("linters"));
const OTHER_LINTERS = new Set(["typecheck", ...allOf("otherLinters")]);
const LAUNCHER = oneOf(allOf("launchers"));
const WRAPPER = oneOf(allOf("wrappers"));
const TEST_RUNNER = oneOf(allOf("testRunners"));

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
