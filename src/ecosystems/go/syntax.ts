import type { Syntax } from "../ecosystem";
import { gut } from "./gut";
import { probes } from "./probes";

export const syntax: Syntax = {
  grammars: { go: "go" },
  nodeTypes: {
    functions: ["function_declaration", "method_declaration", "func_literal"],
    constants: ["const_spec", "var_spec"],
    branches: ["if_statement"],
    cases: ["expression_case"],
    comparisons: ["binary_expression"],
    numbers: ["int_literal", "float_literal"],
    texts: ["raw_string_literal", "interpreted_string_literal", "rune_literal"],
    collections: ["expression_list", "literal_value", "literal_element", "parenthesized_expression", "argument_list"],
  },
  // Some comments speak to the compiler.
  isInert: ({ type, text }) => type === "comment" && !/^\/\/(go:|export | \+build)|#(include|cgo)/.test(text),
  gut,
  probes,
};
