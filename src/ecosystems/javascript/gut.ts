import type { GutPlan, Syntax } from "../ecosystem";
import { bodyOf, childrenOf, type Insertion, insert, type Node } from "../shared/nodes";

const JS_PROGRAM = /^#!|require\.main\b|import\.meta\.main|process\.argv/;

export const gut: Syntax["gut"] = ({ text, grammar, functions }, { how, loaded }) => {
  // A program does all its work while it loads.
  const condition = JS_PROGRAM.test(text) || !/\bexports?\b/.test(text) ? "Date.now()" : loaded;
  const plan = { how, loaded: condition };
  const gutted = insert(
    text,
    functions.flatMap((node) => gutScript(node, bodyOf(node), plan, grammar !== "javascript")),
  );
  return condition === loaded ? `${gutted}\n;var ${loaded} = true;\n` : gutted;
};

function gutScript(node: Node, body: Node, { how, loaded }: GutPlan, typed: boolean): Insertion[] {
  const nothing = typed ? "undefined as never" : "undefined";
  const failure = 'throw new Error("gutted");';
  if (body.type !== "statement_block") {
    const value = how === "throw" ? `(() => { ${failure} })()` : `(${nothing})`;
    return [{ at: body.startIndex, text: `${loaded} ? ${value} : ` }];
  }
  const bare = node.type === "method_definition" && /^((\w+ )*set\s|(\w+ )?constructor\b)/.test(node.text);
  const leave = how === "throw" ? failure : bare ? "return;" : `return ${nothing};`;
  // A constructor may not return before it has called its parent's.
  const parentCall = childrenOf(body).find(({ text }) => text.startsWith("super("));
  return [
    { at: parentCall?.endIndex ?? body.startIndex + 1, text: `${parentCall ? ";" : ""} if (${loaded}) ${leave}` },
  ];
}
