import type { Ecosystem } from "./ecosystem";

export const shell: Ecosystem = {
  name: "Shell",

  extensions: ["sh"],
  testCases: [/(tests?|test[-_].*|.*_(test|tests|spec|unittest))\.sh|.*\.bats/],
  runnerConfig: [/\.shellcheckrc/],

  linters: ["shellcheck"],
};
