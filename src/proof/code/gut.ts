// Gutting makes a function return at once. Its old body stays below that line, so imports are still used,
// and a test that only reads the source text stays green.
import { createHash } from "node:crypto";
import { childrenOf, type Insertion, insert, isDocstring, type Language, type Node } from "./syntax";

/** `return`: do nothing, and give nothing or a zero value. `throw`: fail whoever calls it. */
export type Gutting = "return" | "throw";

interface Plan {
  how: Gutting;
  /** The name of a variable that turns true once the file has loaded. */
  loaded: string;
}

const PYTHON_IMPORTING =
  'any("importlib" in f.f_code.co_filename for f, _ in __import__("traceback").walk_stack(__import__("sys")._getframe()))';
const JS_PROGRAM = /^#!|require\.main\b|import\.meta\.main|process\.argv/;
const RUST_ZEROS: readonly (readonly [RegExp, string])[] = [
  [/^bool$/, "false"],
  [/^[iu](\d+|size)$/, "0"],
  [/^f(32|64)$/, "0.0"],
  [/^char$/, "'\\0'"],
  [/^&('\w+ )?str$/, '""'],
  [/^&('\w+ )?\[[^;]*\]$/, "&[]"],
  [/^Option</, "None"],
  [/^(\w+::)*fmt::Result$/, "Ok(())"],
  [/^(\w+::)*(String$|PathBuf$|Duration$|Cow<.*str>$|(Vec|VecDeque|BTree(Map|Set))<)/, "Default::default()"],
  [/^(\w+::)*Hash(Map|Set)</, "Default::default()"],
];

/**
 * `text` with `functions` gutted. They still work while their module loads, since a test that cannot even load says
 * nothing about what it checks.
 */
export function gut(path: string, text: string, language: Language, functions: readonly Node[], how: Gutting): string {
  const plan = { how, loaded: `loaded${createHash("sha256").update(path).digest("hex").slice(0, 8)}` };
  const each = (gutOne: (node: Node, body: Node, plan: Plan) => Insertion[]): string =>
    insert(
      text,
      functions.flatMap((node) => gutOne(node, node.childForFieldName("body") ?? node, plan)),
    );
  switch (language) {
    case "python":
      return each((node, body) => gutPython(node, body, how, text));
    case "rust":
      return each(gutRust);
    case "go":
      return `${each(gutGo)}\nvar ${plan.loaded} bool\n\nfunc init() { ${plan.loaded} = true }\n`;
    default: {
      // A program does all its work while it loads.
      const condition = JS_PROGRAM.test(text) || !/\bexports?\b/.test(text) ? "Date.now()" : plan.loaded;
      const gutted = each((node, body) => gutScript(node, body, { how, loaded: condition }, language !== "javascript"));
      return condition === plan.loaded ? `${gutted}\n;var ${plan.loaded} = true;\n` : gutted;
    }
  }
}

function gutScript(node: Node, body: Node, { how, loaded }: Plan, typed: boolean): Insertion[] {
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

function gutPython(node: Node, body: Node, how: Gutting, text: string): Insertion[] {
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

function gutGo(node: Node, body: Node, { how, loaded }: Plan): Insertion[] {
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

function gutRust(node: Node, body: Node, { how }: Plan): Insertion[] {
  // The compiler may run a `const fn`, and would stop at a panic.
  const isConst = childrenOf(node).some(({ type, text }) => type === "function_modifiers" && text.includes("const"));
  const zero = how === "throw" && !isConst ? null : rustZero(node.childForFieldName("return_type"));
  if (isConst && (zero === null || zero.includes("Default"))) return [];
  return [{ at: body.startIndex + 1, text: ` if true { ${zero === null ? 'panic!("gutted")' : `return ${zero}`}; }` }];
}

/** Null for a type that may have no zero value. */
function rustZero(type: Node | null): string | null {
  if (type === null || type.type === "unit_type") return "()";
  if (type.type === "tuple_type") {
    const zeros = childrenOf(type).map(rustZero);
    return zeros.includes(null) ? null : `(${zeros.join(", ")},)`;
  }
  if (/^(\w+::)*Result</.test(type.text)) {
    const [value] = childrenOf(type.childForFieldName("type_arguments")).filter((one) => one.type !== "lifetime");
    const zero = value === undefined ? null : rustZero(value);
    return zero === null ? null : `Ok(${zero})`;
  }
  return RUST_ZEROS.find(([pattern]) => pattern.test(type.text))?.[1] ?? null;
}
