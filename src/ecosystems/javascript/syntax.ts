import type { Syntax } from "../ecosystem";

export const syntax: Syntax = {
  grammars: {
    js: "javascript",
    cjs: "javascript",
    mjs: "javascript",
    jsx: "javascript",
    ts: "typescript",
    cts: "typescript",
    mts: "typescript",
    tsx: "tsx",
  },
};
