import { childrenOf, type Insertion, isDocstring, type Node } from "../shared/nodes";
import {
  around,
  isField,
  isLaterOperand,
  type NodeKind,
  type Probe,
  type Probing,
  type Recorder,
} from "../shared/probing";

const OPAQUE =
  /^((future_)?import(_from)?_statement|(pass|global|nonlocal|type_alias)_statement|decorator|type|case_pattern)$/;
const DECLARATION = /^((function|class|decorated)_definition|lambda|block|try_statement)$/;
/** Nothing can stand in front of these on their line, so the probe goes into the expression that runs first. */
const HEADS: Readonly<Record<string, string>> = {
  if_statement: "condition",
  elif_clause: "condition",
  while_statement: "condition",
  for_statement: "right",
  match_statement: "subject",
};
const WITH_PARTS = /^(with_(statement|clause|item)|as_pattern|parenthesized_expression|tuple)$/;
const COMPOUND = /^(if|while|for|match|with|try)_statement$|_definition$/;

export const probes: Probing = { compiled: false, kindOf, call: (recorder, id) => `${recorder}(${id})`, define };

function kindOf(node: Node, parent: Node): NodeKind {
  const { type } = node;
  if (OPAQUE.test(type) || isDocstring(node)) return "opaque";
  if (DECLARATION.test(type) || /^except(_group)?_clause$/.test(type)) return "declaration";
  // An assertion's message is worked out only when it fails.
  if (parent.type === "assert_statement" && node.id !== childrenOf(parent)[0]?.id) return "opaque";
  if (type === "with_statement") return before(firstContext(node));
  if (type in HEADS) return before(node.childForFieldName(HEADS[type] ?? "") ?? node);
  if (type.endsWith("_statement")) return doesNothing(node) ? "opaque" : around(node, "@; ");
  const isLong = parent.endPosition.row > parent.startPosition.row;
  const isBranch =
    (parent.type === "lambda" && isField(node, parent, "body")) ||
    (parent.type === "conditional_expression" && node.id !== childrenOf(parent)[1]?.id) ||
    (parent.type === "boolean_operator" && isLaterOperand(node, parent)) ||
    (isLong && /_comprehension$|^generator_expression$/.test(parent.type) && isField(node, parent, "body"));
  return isBranch ? before(type === "pair" ? (node.childForFieldName("key") ?? node) : node) : "part";
}

/** The recorder returns None, so the expression keeps its value. */
function before(expression: Node): Probe {
  return around(expression, "(@ or (", "))");
}

function firstContext(node: Node): Node {
  const [first] = childrenOf(node);
  return first !== undefined && WITH_PARTS.test(node.type) ? firstContext(first) : node;
}

/** `...`, or a name with only a type. */
function doesNothing(statement: Node): boolean {
  const [first] = statement.type === "expression_statement" ? childrenOf(statement) : [];
  return first?.type === "ellipsis" || (first?.type === "assignment" && first.childForFieldName("right") === null);
}

/** The recorder goes past the `os` module, which tests mock, to the system's own. */
function define(root: Node, { name, notes, loaded, size }: Recorder): Insertion[] {
  const recorder = `import os
system = __import__(os.name)
variables = getattr(os.environ, "_data", {})
key = "PYTEST_CURRENT_TEST" if os.name == "nt" else b"PYTEST_CURRENT_TEST"
last, noted = {}, set()
def note(number):
    test = variables.get(key)
    if last.get(number, 0) is test: return
    last[number] = test
    try:
        file = test.decode() if isinstance(test, bytes) else test or ""
        line = ("%d\\t%s\\n" % (number, file.split("::")[0])).encode()
        if line in noted: return
        notes = system.open(${JSON.stringify(notes)}, system.O_WRONLY | system.O_APPEND)
        system.write(notes, line)
        system.close(notes)
        noted.add(line)
    except Exception:
        pass
note(${loaded})
`;
  const text = `${name} = (lambda scope: exec(${ascii(recorder)}, scope) or scope["note"])({})`;
  const statements = childrenOf(root);
  // A build may look for `__version__` at the start of a line, so a file with no probes keeps its lines as they are.
  if (size === loaded + 1) return [{ at: root.endIndex, text: `\n${text}\n` }];
  const start = statements.findIndex((node) => !isDocstring(node) && node.type !== "future_import_statement");
  const [prologue, first = root] = [statements[start - 1], statements[start]];
  if (prologue !== undefined) return [{ at: prologue.endIndex, text: `; ${text}` }];
  return [{ at: first.startIndex, text: text + (COMPOUND.test(first.type) ? "\n" : "; ") }];
}

/** A string literal that is the same in any encoding of the file. */
function ascii(text: string): string {
  const escaped = (character: string): string => `\\U${character.codePointAt(0)?.toString(16).padStart(8, "0")}`;
  return JSON.stringify(text).replace(/[^ -~]/gu, escaped);
}
