import { askParser, lineIn } from "../shared/ask-parser";
import { descendantsOf } from "../shared/nodes";
import type { Testing } from "../testing";

export const testing: Testing = {
  launchers: [/go/],
  asksIfTested: [/\btesting\.Testing\b|Lookup\("test\./],
  suppressions: [/nolint/],
  findSyntaxError: async (_, text, env) => lineIn(await askParser(["gofmt"], text, env), /^<standard input>:(\d+)/m),
  declaredTests: (root) =>
    descendantsOf(root, ["function_declaration"]).flatMap((node) => {
      const name = node.childForFieldName("name");
      if (name === null || !/^(Test(?!Main$)|Example|Fuzz)/.test(name.text)) return [];
      return [
        { node, body: node.childForFieldName("body"), title: name.text, skip: [{ at: name.startIndex, text: "_" }] },
      ];
    }),
};
