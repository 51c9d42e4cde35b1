import type { Ecosystem } from "./ecosystem";

/** Languages of which goal-shell knows little more than the names of their tests. */
export const others: readonly Ecosystem[] = [
  { name: "Swift", extensions: ["swift"], testCases: [/.*[a-z0-9](Tests?|IT)\.swift/] },
  { name: "Dart", extensions: ["dart"], testCases: [/.*_(test|tests|spec|unittest)\.dart/] },
  { name: "Lua", extensions: ["lua"], interpreters: [/lua/], testCases: [/(tests?|test[-_].*)\.lua/] },
  { name: "Perl", extensions: ["pl"], interpreters: [/perl/], testCases: [/(tests?|test[-_].*)\.pl/] },
];
