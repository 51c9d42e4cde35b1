// What a program does, going by its name.
import { allOf } from "./registry";

const LINTERS = new Set(allOf("linters"));
const OTHER_LINTERS = new Set(["typecheck", ...allOf("otherLinters")]);

/** Whether a program, subcommand or script of this name judges code without running it. */
export function isLinterName(name: string): boolean {
  return LINTERS.has(name) || OTHER_LINTERS.has(name) || /^lint(\.\w+)?$/.test(name);
}

/** Nothing that tests need is lost when such a program does not run. */
export function onlyLints(program: string): boolean {
  return LINTERS.has(program);
}
