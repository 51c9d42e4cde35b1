import type { GutPlan, Syntax } from "../ecosystem";
import { bodyOf, childrenOf, type Insertion, insert, type Node } from "../shared/nodes";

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

export const gut: Syntax["gut"] = ({ text, functions }, plan) =>
  insert(
    text,
    functions.flatMap((node) => gutRust(node, bodyOf(node), plan)),
  );

function gutRust(node: Node, body: Node, { how }: GutPlan): Insertion[] {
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
