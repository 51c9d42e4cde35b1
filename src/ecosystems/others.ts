import type { Ecosystem } from "./ecosystem";
import { HASH_COMMENT, SLASH_COMMENT } from "./shared/comments";

/** Languages of which goal-shell knows little more than the names of their tests. */
export const others: readonly Ecosystem[] = [
  { name: "Swift", extensions: ["swift"], commentLine: SLASH_COMMENT, testCases: [/.*[a-z0-9](Tests?|IT)\.swift/] },
  {
    name: "Dart",
    extensions: ["dart"],
    commentLine: SLASH_COMMENT,
    testCases: [/.*_(test|tests|spec|unittest)\.dart/],
  },
  { name: "Lua", extensions: ["lua"], interpreters: [/lua/], testCases: [/(tests?|test[-_].*)\.lua/] },
  {
    name: "Perl",
    extensions: ["pl"],
    commentLine: HASH_COMMENT,
    interpreters: [/perl/],
    testCases: [/(tests?|test[-_].*)\.pl/],
  },
];
