import { execa } from "execa";

const STOP_ON_FAILURE = 'goal_shell_exit=$?; [ "$goal_shell_exit" = 0 ] || exit "$goal_shell_exit"';

/** A script that fails at the first line of `command` that fails. A shell would report only the last line. */
export async function requireEveryLine(command: string): Promise<string> {
  const lines = command.trim().split(/\r?\n/);
  if (lines.length === 1) return command;
  if (process.platform === "win32") return lines.filter((line) => line.trim() !== "").join(" && ");
  // `set -e` covers the inside of loops, but overlooks a failure after `!` or before `&&`.
  const script = ["set -e"];
  for (const [at, line] of lines.entries()) {
    script.push(line);
    if (await endsStatement(lines.slice(0, at + 1).join("\n"))) script.push(STOP_ON_FAILURE);
  }
  return script.join("\n");
}

/** Asks the shell, without running anything, whether the text leaves a quote, a block or a here-document open. */
async function endsStatement(text: string): Promise<boolean> {
  if (text.endsWith("\\")) return false;
  return !(await execa("/bin/sh", ["-n", "-c", `{\n:\n${text}\n}`], { reject: false, stdin: "ignore" })).failed;
}
