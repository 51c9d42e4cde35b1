import type { Ecosystem } from "./ecosystem";

/** POSIX shells, PowerShell and batch files. */
export const shell: Ecosystem = {
  name: "Shell",

  extensions: ["sh", "ps1", "cmd", "bat"],
  testCases: [/(tests?|test[-_].*|.*_(test|tests|spec|unittest))\.sh|.*\.bats|.*\.Tests\.ps1/],
  runnerConfig: [/\.shellcheckrc/],

  linters: ["shellcheck"],
  interpreters: [/(ba|z|da)?sh|source|\.|pwsh|powershell|awk/],
  launchers: [/(ba)?sh/],
  moduleSuffixes: [".cmd", ".bat", ".ps1"],
  suppressions: [/shellcheck disable/],
};
