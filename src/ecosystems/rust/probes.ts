import { ancestorsOf, childrenOf, type Insertion, type Node } from "../shared/nodes";
import {
  around,
  isField,
  isLaterOperand,
  type NodeKind,
  type Probe,
  type Probing,
  type Recorder,
} from "../shared/probing";

/** The compiler itself runs constants, and could not run a probe. */
const OPAQUE =
  /^((const|static|struct|enum|union|type|attribute|inner_attribute|foreign_mod|function_signature)_item|(use|extern_crate)_declaration|macro_definition|const_block|empty_statement|label|array_type|type_arguments|match_pattern)$/;
const DECLARATION = /_item$|^(closure_expression|block)$/;

export const probes: Probing = { compiled: true, kindOf, call, define };

function kindOf(node: Node, parent: Node): NodeKind {
  const { type } = node;
  if (OPAQUE.test(type) || isConstFunction(node)) return "opaque";
  // What a macro does with a block is not known.
  if (type === "token_tree") return node.text.startsWith("{") || node.text.includes("=>") ? "opaque" : "part";
  if (DECLARATION.test(type)) return "declaration";
  if (parent.type === "block") return beforeStatement(node);
  const isBranch =
    (parent.type === "match_arm" && isField(node, parent, "value")) ||
    (parent.type === "closure_expression" && isField(node, parent, "body")) ||
    parent.type === "else_clause";
  if (isBranch) return around(node, "{ @; ", " }");
  return parent.type === "binary_expression" && isLaterOperand(node, parent) ? around(node, "@ && ") : "part";
}

function isConstFunction(node: Node): boolean {
  if (node.type !== "function_item") return false;
  return childrenOf(node).some(({ type, text }) => type === "function_modifiers" && text.includes("const"));
}

/** The probe goes in front of a statement's attributes, and is left out of the build whenever the statement is. */
function beforeStatement(statement: Node): Probe {
  let [at, conditions] = [statement.startIndex, ""];
  for (let node = statement.previousNamedSibling; node !== null; node = node.previousNamedSibling) {
    if (node.type.endsWith("comment")) continue;
    if (node.type !== "attribute_item") break;
    at = node.startIndex;
    if (node.text.startsWith("#[cfg(")) conditions += `${node.text.replace(/\s+/g, " ")} `;
  }
  return (probe) => [{ at, text: `${conditions}${probe}; ` }];
}

function call(recorder: string, id: number, node: Node): string {
  const depth = ancestorsOf(node).filter(({ type }) => type === "mod_item").length;
  return `${"super::".repeat(depth)}${recorder}(${id})`;
}

/** The recorder brings `std` itself, for a crate that is built without it, and allocates nothing. */
function define(root: Node, { name, notes, size }: Recorder): Insertion[] {
  if (childrenOf(root).length === 0) return [];
  const recorder = `
#[allow(warnings, dead_code, unused_extern_crates, unused_qualifications, clippy::all)]
fn ${name}(id: usize) -> bool {
    extern crate std as system;
    const UNSEEN: system::sync::atomic::AtomicBool = system::sync::atomic::AtomicBool::new(false);
    static SEEN: [system::sync::atomic::AtomicBool; ${size}] = [UNSEEN; ${size}];
    if SEEN[id].load(system::sync::atomic::Ordering::Relaxed) { return true; }
    SEEN[id].store(true, system::sync::atomic::Ordering::Relaxed);
    let mut line = *b"0000000\\t\\n";
    let (mut rest, mut at) = (id, 7);
    while at > 0 { at -= 1; line[at] += (rest % 10) as u8; rest /= 10; }
    if let system::result::Result::Ok(mut notes) = system::fs::OpenOptions::new().append(true).open(r#"${notes}"#) {
        let _noted = system::io::Write::write_all(&mut notes, &line);
    }
    true
}
`;
  return [{ at: root.endIndex, text: recorder }];
}
