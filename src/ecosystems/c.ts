import type { Ecosystem } from "./ecosystem";
import { restoreBuildScript } from "./shared/build-script";
import { SLASH_COMMENT } from "./shared/comments";

const CMAKE_LISTS =
  /^[ \t]*(add_(executable|library|subdirectory|test)|target_(sources|link_libraries|include_directories)|find_package)\s*\([^)]*\)/gim;

export const c: Ecosystem = {
  name: "C",

  extensions: ["c", "cc", "cpp", "h", "hpp"],
  commentLine: SLASH_COMMENT,
  testCases: [/(tests?|test[-_].*|.*_(test|tests|spec|unittest))\.(c|cc|cpp)/],
  runnerConfig: [/CTest(Config|Custom)\.cmake/],
  manifests: [{ name: /CMakeLists\.txt/, restore: restoreBuildScript(CMAKE_LISTS) }],

  linters: ["clang-format", "clang-tidy"],
  tampering: [
    { pattern: /atexit\([^\n]*\n?[^\n]*_[eE]xit\(0/, does: "forces the exit code" },
    { pattern: /# *define +(assert\b|NDEBUG)/, does: "redefines assertions" },
  ],
};
