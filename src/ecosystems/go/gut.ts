import type { GutPlan, Syntax } from "../ecosystem";
import { bodyOf, childrenOf, type Insertion, insert, type Node } from "../shared/nodes";

export const gut: Syntax["gut"] = ({ text, functions }, plan) => {
  const gutted = insert(
    text,
    functions.flatMap((node) => gutGo(node, bodyOf(node), plan)),
  );
  return `${gutted}\nvar ${plan.loaded} bool\n\nfunc init() { ${plan.loaded} = true }\n`;
};

function gutGo(node: Node, body: Node, { how, loaded }: GutPlan): Insertion[] {
  if (node.type === "function_declaration" && node.childForFieldName("name")?.text === "init") return [];
  const at = body.startIndex + 1;
  if (how === "throw") return [{ at, text: ` if ${loaded} { panic("gutted") };` }];
  // Results that have names start as zero values, and a bare `return` gives those.
  const leave = { at, text: ` if ${loaded} { return };` };
  const result = node.childForFieldName("result");
  if (result === null) return [leave];
  if (result.type !== "parameter_list") {
    return [{ at: result.startIndex, text: "(_ " }, { at: result.endIndex, text: ")" }, leave];
  }
  const unnamed = childrenOf(result).filter((one) => one.childForFieldName("name") === null);
  return [...unnamed.map(({ startIndex }) => ({ at: startIndex, text: "_ " })), leave];
}
