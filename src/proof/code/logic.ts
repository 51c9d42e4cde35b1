// Tells a change to what the code does from one to its comments, layout, types or version.
import { ecosystemOf, nodeTypes } from "../../ecosystems/registry";
import { inFileTests } from "./in-file-tests";
import { ancestorsOf, type Node, readSyntax } from "./syntax";

const FUNCTIONS = nodeTypes("functions");
const TEXTS = nodeTypes("texts");
const ONLY_GROUPS = /^(parenthesized_expression|formal_parameters|required_parameter|import_spec_list)$/;
const VERSION_NAME = /^["']?((module\.)?exports\.)?_*version(_(info|tuple|string))?_*["']?$/i;
const VERSION_VALUE = /^\(?["'`]?v?\d+[.,][\w\s.,"'`+-]*\)?$/;
const VERSION_LINE = /^([^=]*\W)?_*version_* *= *["']v?\d+\.[\w.+-]+["'][\w.;]*$/i;

/** Whether a source file's code differs in more than comments, layout, types, its version and the tests inside it. */
export async function changesLogic(path: string, before: string, after: string): Promise<boolean> {
  const [had, has] = [await logicOf(path, before), await logicOf(path, after)];
  return had !== has;
}

async function logicOf(path: string, text: string): Promise<string> {
  const { syntax, commentLine } = ecosystemOf(path) ?? {};
  const shape =
    syntax && (await readSyntax(path, text, (root) => (root.hasError ? null : shapeOf(root, syntax.isInert))));
  if (typeof shape === "string") return shape;
  if (commentLine === undefined) return text.replaceAll("\r\n", "\n");
  const lines = text.split("\n").map((line) => line.trim());
  return lines.filter((line) => line !== "" && !commentLine.test(line) && !VERSION_LINE.test(line)).join("\n");
}

function shapeOf(root: Node, isInert: (node: Node) => boolean): string {
  const tests = new Set(inFileTests(root).map(({ id }) => id));
  const words: string[] = [];
  const inside = ({ children }: Node): Node[] => children.filter((child) => child !== null).reverse();
  for (const pending: (Node | string)[] = inside(root); pending.length > 0; ) {
    const next = pending.pop() ?? "";
    if (typeof next === "string") words.push(next);
    else if (tests.has(next.id) || isInert(next) || isLayout(next)) continue;
    else if (next.isNamed && isVersion(next)) words.push("version");
    else if (TEXTS.includes(next.type))
      words.push(next.text.replaceAll("\r\n", "\n").replace(/^(\w*)'(.*)'$/, '$1"$2"'));
    else if (next.childCount === 0) words.push(next.text.trim().replace(/\s+/g, " "));
    else if (ONLY_GROUPS.test(next.type)) pending.push(...inside(next));
    else pending.push(")", ...inside(next), `${next.type}(`);
  }
  return JSON.stringify(words);
}

/** A formatter adds and removes these. The shape of the tree shows whether that changed anything. */
function isLayout(node: Node): boolean {
  if (node.isNamed) return false;
  if (node.type !== "," && node.type !== ";") return /^[()\n]$/.test(node.type);
  const endsStatement = /block|body|source_file|module|statement_list/.test(node.parent?.type ?? "");
  return endsStatement || /^[)\]}]?$|comment$/.test(node.nextSibling?.type ?? "");
}

/** The value of `__version__`, `VERSION` or the like, outside any function. */
function isVersion(node: Node): boolean {
  if (node.endIndex - node.startIndex > 60 || !VERSION_VALUE.test(node.text)) return false;
  const name = (node.parent?.childForFieldName("name") ?? node.parent?.firstNamedChild)?.text ?? "";
  return VERSION_NAME.test(name) && !ancestorsOf(node).some(({ type }) => FUNCTIONS.includes(type));
}
