import type { Syntax } from "../ecosystem";
import { isDocstring } from "../shared/nodes";
import { gut } from "./gut";
import { probes } from "./probes";

export const syntax: Syntax = {
  grammars: { py: "python" },
  nodeTypes: {
    functions: ["function_definition", "lambda"],
    constants: ["assignment"],
    branches: ["if_statement", "elif_clause", "conditional_expression"],
    cases: ["case_clause"],
    comparisons: ["comparison_operator"],
    numbers: ["integer", "float"],
    texts: ["string"],
    collections: [
      "list",
      "tuple",
      "dictionary",
      "expression_list",
      "parenthesized_expression",
      "case_pattern",
      "tuple_pattern",
      "argument_list",
    ],
  },
  // Annotations stay: many libraries read them as the code runs.
  isInert: (node) =>
    isDocstring(node) || node.type === "line_continuation" || (node.type === "comment" && !node.text.startsWith("#!")),
  gut,
  probes,
};
