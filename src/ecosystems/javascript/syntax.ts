import type { Syntax } from "../ecosystem";
import { gut } from "./gut";
import { probes } from "./probes";

const TYPES_ONLY =
  /^(comment|\w+_annotation|type_(alias_declaration|parameters|arguments)|(interface|ambient)_declaration|function_signature|implements_clause)$/;
const EXCHANGES_TYPE = /^(im|ex)port (type|interface|declare) /;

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
  nodeTypes: {
    functions: [
      "function_declaration",
      "function_expression",
      "arrow_function",
      "method_definition",
      "generator_function",
      "generator_function_declaration",
    ],
    constants: ["variable_declarator"],
    branches: ["if_statement", "ternary_expression"],
    cases: ["switch_case"],
    comparisons: ["binary_expression"],
    numbers: ["number"],
    texts: ["string", "template_string"],
    collections: ["array", "object", "parenthesized_expression", "arguments"],
  },
  isInert: ({ type, text }) =>
    TYPES_ONLY.test(type) || (/^(im|ex)port_statement$/.test(type) && EXCHANGES_TYPE.test(text)),
  gut,
  probes,
};
