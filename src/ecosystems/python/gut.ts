import type { GutPlan, Syntax } from "../ecosystem";
import { bodyOf, childrenOf, type Insertion, insert, isDocstring, type Node } from "../shared/nodes";

const PYTHON_IMPORTING =
  'any("importlib" in f.f_code.co_filename for f, _ in __import__("traceback").walk_stack(__import__("sys")._getframe()))';

export const gut: Syntax["gut"] = ({ text, functions }, { how }) =>
  insert(
    text,
    functions.flatMap((node) => gutPython(node, bodyOf(node), how, text)),
  );

function gutPython(node: Node, body: Node, how: GutPlan["how"], text: string): Insertion[] {
  if (node.type === "lambda") {
    const value = how === "throw" ? "[][0]" : "None";
    return [{ at: body.startIndex, text: `${value} if not ${PYTHON_IMPORTING} else ` }];
  }
  const first = childrenOf(body).find((statement) => !isDocstring(statement));
  if (first === undefined) return [];
  const line = `if not ${PYTHON_IMPORTING}: ${how === "throw" ? 'raise RuntimeError("gutted")' : "return"}  # type: ignore`;
  const lead = ({ startIndex }: Node): string => text.slice(text.lastIndexOf("\n", startIndex) + 1, startIndex);
  if (lead(first).trim() === "") return [{ at: first.startIndex, text: `${line}\n${lead(first)}` }];
  // The body is on the same line as `def`.
  const indent = `\n${lead(node)} `;
  return [{ at: body.startIndex, text: indent + line + indent }];
}
