import type { Syntax } from "../ecosystem";
import { probes } from "./probes";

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
  probes,
};
