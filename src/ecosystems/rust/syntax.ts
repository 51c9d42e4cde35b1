import type { Syntax } from "../ecosystem";
import { gut } from "./gut";
import { probes } from "./probes";

export const syntax: Syntax = {
  grammars: { rs: "rust" },
  nodeTypes: {
    functions: ["function_item"],
    constants: ["const_item", "static_item"],
    branches: ["if_expression"],
    cases: ["match_arm"],
    comparisons: ["binary_expression"],
    numbers: ["integer_literal", "float_literal"],
    texts: ["string_literal", "raw_string_literal", "char_literal"],
    collections: [
      "token_tree",
      "array_expression",
      "tuple_expression",
      "parenthesized_expression",
      "reference_expression",
      "match_pattern",
      "tuple_pattern",
      "arguments",
    ],
  },
  isInert: ({ type, text }) =>
    type.endsWith("comment") || (type.endsWith("attribute_item") && /^#!?\[(doc|allow|warn)\b/.test(text)),
  gut,
  probes,
};
