import { childrenOf, type Insertion, type Node } from "../shared/nodes";
import {
  around,
  endOf,
  isField,
  isLaterOperand,
  type NodeKind,
  onOneLine,
  type Probing,
  type Recorder,
} from "../shared/probing";

const OPAQUE =
  /^(import_statement|empty_statement|hash_bang_line|decorator|type_(annotation|arguments|parameters)|function_signature|(ambient|enum|interface|type_alias)_declaration|import_alias)$/;
const FUNCTION = /^(arrow_function|function_expression|generator_function|class)$/;
const DECLARATION =
  /^((generator_)?function_declaration|(abstract_)?class_declaration|method_definition|internal_module|module|statement_block|switch_body|(try|do)_statement)$/;
const STATEMENT = /_statement$|^(lexical|variable|using)_declaration$/;
const LISTS = /^(program|statement_block|switch_case|switch_default)$/;
const IMPORT = /^(await )?(require|import)\(\s*["'`][^"'`]*["'`]\s*\)(\.\w+)*$/;

export const probes: Probing = { compiled: false, kindOf, call, define };

function kindOf(node: Node, parent: Node): NodeKind {
  const { type } = node;
  if (OPAQUE.test(type) || isDirective(node)) return "opaque";
  if (DECLARATION.test(type) || FUNCTION.test(type)) return "declaration";
  if (STATEMENT.test(type)) return kindOfStatement(node, parent);
  const isBranch =
    (parent.type === "arrow_function" && isField(node, parent, "body")) ||
    (parent.type === "ternary_expression" && isField(node, parent, "consequence", "alternative")) ||
    (parent.type === "binary_expression" && isLaterOperand(node, parent));
  return isBranch ? around(node, "(@, ", ")") : "part";
}

function kindOfStatement(node: Node, parent: Node): NodeKind {
  if (/^(export|labeled)_statement$/.test(parent.type)) return "part";
  if (/^for_/.test(parent.type) && !isField(node, parent, "body")) return "part";
  if (onlyDeclares(node)) return "declaration";
  if (!LISTS.test(parent.type)) return around(node, "{ @; ", " }");
  // Older TypeScript wants this call to come first.
  if (node.text.startsWith("super(")) return (probe) => [{ at: endOf(node), text: `; ${probe};` }];
  const comment = node.previousNamedSibling;
  // A type in a comment belongs to the statement that follows it.
  return around(comment?.text.startsWith("/**") ? comment : node, "@; ");
}

function isDirective({ type, firstChild }: Node): boolean {
  return type === "expression_statement" && firstChild?.type === "string";
}

/** Whether a statement only imports, exports, or gives a function a name. */
function onlyDeclares(node: Node | null): boolean {
  if (node === null || FUNCTION.test(node.type) || DECLARATION.test(node.type) || OPAQUE.test(node.type)) return true;
  switch (node.type) {
    case "export_statement":
      return onlyDeclares(node.childForFieldName("declaration") ?? node.childForFieldName("value"));
    case "expression_statement":
    case "lexical_declaration":
    case "variable_declaration":
      return childrenOf(node).every(onlyDeclares);
    case "variable_declarator":
      return onlyDeclares(node.childForFieldName("value"));
    case "assignment_expression":
      return onlyDeclares(node.childForFieldName("right"));
    default:
      return IMPORT.test(node.text);
  }
}

/** A function may be sent as text to a browser or a worker, where there is no recorder. */
function call(recorder: string, id: number): string {
  return `typeof ${recorder} == "function" && ${recorder}(${id})`;
}

/**
 * The recorder is hoisted, imports nothing that a bundler would follow, and leaves no global behind. It keeps the
 * functions that it needs from the start, since tests mock them, and keeps its notes while the disk is mocked.
 */
function define(root: Node, { name, notes, loaded }: Recorder): Insertion[] {
  const recorder = `function ${name}(id) { try {
    var my = ${name}.my, all, fs;
    if (!my) {
      all = globalThis; my = ${name}.my = { seen: [], text: "", host: all.process, vitest: all.__vitest_worker__ };
      fs = my.host.getBuiltinModule ? my.host.getBuiltinModule("fs") : my.host.mainModule.require("fs");
      my.open = fs.openSync; my.write = fs.writeSync; my.close = fs.closeSync;
      my.main = all.expect && all.expect.getState && all.expect.getState().testPath || my.host.argv[1];
      my.save = function () {
        var file = my.open(${JSON.stringify(notes)}, "a"); my.write(file, my.text); my.text = ""; my.close(file);
      };
    }
    var test = my.vitest ? globalThis.__vitest_worker__.filepath : my.host.goalShellTestFile || my.main;
    if (my.seen[id] === (test || "")) return;
    my.seen[id] = test || ""; my.text += id + "\\t" + my.seen[id] + "\\n";
    try { my.save(); } catch (_) {
      my.waits = my.waits || my.host.once("exit", function () { try { my.save(); } catch (_) {} });
    }
  } catch (_) {} }`;
  const first = childrenOf(root).find((node) => node.type !== "hash_bang_line" && !isDirective(node));
  const comment = first?.previousNamedSibling;
  // The comments at the very top may be for the compiler, so they stay there.
  const isTyped = comment?.text.startsWith("/**") && /@(type|param|returns?|template)\b/.test(comment.text);
  const at = (isTyped ? comment : first)?.startIndex;
  return [
    ...(at === undefined ? [] : [{ at, text: `${call(name, loaded)}; ` }]),
    { at: root.endIndex, text: `\n// @ts-ignore\n${onOneLine(recorder)}\n` },
  ];
}
