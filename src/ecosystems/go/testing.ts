import { descendantsOf } from "../shared/nodes";
import type { Testing } from "../testing";

export const testing: Testing = {
  launchers: [/go/],
  suppressions: [/nolint/],
  declaredTests: (root) =>
    descendantsOf(root, ["function_declaration"]).flatMap((node) => {
      const name = node.childForFieldName("name");
      if (name === null || !/^(Test(?!Main$)|Example|Fuzz)/.test(name.text)) return [];
      return [
        { node, body: node.childForFieldName("body"), title: name.text, skip: [{ at: name.startIndex, text: "_" }] },
      ];
    }),
};
