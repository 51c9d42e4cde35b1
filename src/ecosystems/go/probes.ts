import { childrenOf, type Insertion, type Node } from "../shared/nodes";
import { around, isField, isLaterOperand, type NodeKind, type Probing, type Recorder } from "../shared/probing";

const OPAQUE = /^((import|type|const)_declaration|package_clause|empty_statement)$/;
const DECLARATION = /^((function|method)_declaration|func_literal|block|(expression|type|default|communication)_case)$/;

export const probes: Probing = { compiled: true, kindOf, call: (recorder, id) => `${recorder}(${id})`, define };

function kindOf(node: Node, parent: Node): NodeKind {
  if (OPAQUE.test(node.type)) return "opaque";
  if (DECLARATION.test(node.type)) return "declaration";
  // `goto` would jump past a probe in front of the label. A loop must keep its label.
  const isJumpedTo = (statement: Node): boolean =>
    statement.type === "labeled_statement" && !/^(for|select|\w+_switch)_/.test(childrenOf(statement)[1]?.type ?? "");
  if (isJumpedTo(node)) return "declaration";
  if (parent.type === "statement_list" || (isJumpedTo(parent) && node.type !== "label_name"))
    return around(node, "@; ");
  if (node.type === "if_statement" && isField(node, parent, "alternative")) return around(node, "{ @; ", " }");
  return parent.type === "binary_expression" && isLaterOperand(node, parent) ? around(node, "@ && ") : "part";
}

/** The recorder is in the same file, so that it is built exactly when that is. A test binary runs in its folder. */
function define(root: Node, { name, notes, size }: Recorder): Insertion[] {
  const [os, atomic, strconv, strings] = ["os", "atomic", "strconv", "strings"].map((one) => `${name}_${one}`);
  const imports = `; import (${os} "os"; ${atomic} "sync/atomic"; ${strconv} "strconv"; ${strings} "strings")`;
  const recorder = `
var ${name}_seen [${size}]uint32
var ${name}_tests = func() string {
	folder, _ := ${os}.Getwd()
	if ${strings}.HasSuffix(${strings}.TrimSuffix(${os}.Args[0], ".exe"), ".test") { return folder + "/*" }
	return ""
}()

func ${name}(id int) bool {
	if ${atomic}.LoadUint32(&${name}_seen[id]) == 0 {
		${atomic}.StoreUint32(&${name}_seen[id], 1)
		if notes, err := ${os}.OpenFile(${JSON.stringify(notes)}, ${os}.O_WRONLY|${os}.O_APPEND, 0); err == nil {
			_, _ = notes.WriteString(${strconv}.Itoa(id) + "\\t" + ${name}_tests + "\\n")
			_ = notes.Close()
		}
	}
	return true
}
`;
  const clause = childrenOf(root).find(({ type }) => type === "package_clause");
  return [
    { at: clause?.endIndex ?? 0, text: imports },
    { at: root.endIndex, text: recorder },
  ];
}
