import type { Ecosystem } from "./ecosystem";
import { askParser, lineIn } from "./shared/ask-parser";
import { HASH_COMMENT } from "./shared/comments";

/** POSIX shells, PowerShell and batch files. */
export const shell: Ecosystem = {
  name: "Shell",

  extensions: ["sh", "ps1", "cmd", "bat"],
  commentLine: HASH_COMMENT,
  testCases: [/(tests?|test[-_].*|.*_(test|tests|spec|unittest))\.sh|.*\.bats|.*\.Tests\.ps1/],
  runnerConfig: [/\.shellcheckrc/],

  linters: ["shellcheck"],
  interpreters: [/(ba|z|da)?sh|source|\.|pwsh|powershell|awk/],
  launchers: [/(ba)?sh/],
  moduleSuffixes: [".cmd", ".bat", ".ps1"],
  findSyntaxError,
  suppressions: [/shellcheck disable/],
};

async function findSyntaxError(path: string, text: string, env: NodeJS.ProcessEnv): Promise<number | null> {
  const isForBash = path.endsWith(".sh") && /^#!.*\b(ba|da)?sh\b/.test(text);
  if (!isForBash) return null;
  return lineIn(await askParser(["bash", "-n", "-O", "extglob"], text.replaceAll("\r\n", "\n"), env), /: line (\d+):/);
}
