import { tmpdir } from "node:os";
import { execa } from "execa";

const TIMEOUT_MS = 10_000;

/**
 * Gives source text to a program that only parses it, and returns what it complained of, or null. It starts outside the
 * project, whose files could otherwise choose which program runs.
 */
export async function askParser(
  [program = "", ...args]: readonly string[],
  text: string,
  env: NodeJS.ProcessEnv,
): Promise<string | null> {
  const options = { cwd: tmpdir(), env, extendEnv: false, input: text, reject: false, timeout: TIMEOUT_MS };
  const { exitCode, stderr } = await execa(program, args, { ...options, stdout: "ignore" });
  return exitCode ? stderr : null;
}

/** The number that `pattern` finds in a parser's complaint. */
export function lineIn(complaint: string | null, pattern: RegExp): number | null {
  return Number(pattern.exec(complaint ?? "")?.[1]) || null;
}
