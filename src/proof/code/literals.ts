import { nodeTypes } from "../../ecosystems/registry";
import { childrenOf, type Node } from "./syntax";

export interface Literal {
  /** `flag` is true, false or the language's null. */
  kind: "number" | "text" | "flag";
  value: string;
  /** Zero, one, minus one, blank text, one punctuation mark and flags are found in any code. */
  plain: boolean;
  /** The code asks only whether its input holds this text. */
  partial?: boolean;
}

const NUMBER = nodeTypes("numbers");
const TEXT = nodeTypes("texts");
const FLAG = /^(true|false|null|undefined|nil|None|True|False)$/;
const COLLECTION = nodeTypes("collections");
/** Calls that only change a literal's type. */
const CONVERSION = /^(Ok|Some|String::from|Promise\.resolve|Number|String|Decimal|float|int|str)$/;
const STRINGS = /(["'`]).*?\1/g;
const NUMBERS = /(?<![\w.])-?\d[\d_]*(?:\.\d+)?/g;

/** The values of an expression that is written out in full, such as `[2, "a"]`. Null if any part is computed. */
export function literalsOf(node: Node): Literal[] | null {
  const { type, text } = node;
  const field = (name: string): Literal[] | null => {
    const child = node.childForFieldName(name);
    return child === null ? null : literalsOf(child);
  };
  if (NUMBER.includes(type) || /^-[\d_.]+$/.test(text)) return [number(text)];
  if (FLAG.test(text)) return [{ kind: "flag", value: text, plain: true }];
  if (TEXT.includes(type)) {
    if (childrenOf(node).some((child) => /interpolation|substitution/.test(child.type))) return null;
    const value = text.replace(/^\w*#*("""|'''|["'`])(.*)\1#*$/s, "$2");
    // Code compares several arguments at once by joining them, as in `"2,3"`.
    if (/^[[(]?-?[\d.]+([,|] ?-?[\d.]+)+[\])]?$/.test(value)) return (value.match(NUMBERS) ?? []).map(number);
    return [textLiteral(value)];
  }
  if (type === "pair") return field("value");
  if (type === "composite_literal") return field("body");
  if (type === "macro_invocation") return text.startsWith("vec!") && node.lastChild ? literalsOf(node.lastChild) : null;
  if (/^call/.test(type)) {
    const callee = node.childForFieldName("function");
    if (/\.(to_string|to_owned|into)$/.test(callee?.text ?? "") && callee?.firstChild)
      return literalsOf(callee.firstChild);
    return CONVERSION.test(callee?.text ?? "") ? field("arguments") : null;
  }
  if (!COLLECTION.includes(type)) return null;
  const parts = childrenOf(node).map(literalsOf);
  if (parts.length === 0) return text === "_" ? null : [{ kind: "flag", value: text, plain: true }];
  return parts.includes(null) ? null : parts.flatMap((part) => part ?? []);
}

export function holdsLiteral(text: string, { kind, value, partial }: Literal): boolean {
  if (partial) return (text.match(STRINGS) ?? []).some((string) => string.includes(value));
  if (kind !== "number") return ['"', "'", "`"].some((quote) => text.includes(quote + value + quote));
  const digits = [...value.replace(".", "\0")].join("_?").replace("\0", "\\.").replace("+", "\\+");
  return new RegExp(String.raw`(?<![\w.-])${digits}(?![\d_]*\d|\.\d*[1-9])`).test(text);
}

export function textLiteral(value: string): Literal {
  return { kind: "text", value, plain: /^\s*(\W|\\.)?$/.test(value) };
}

function number(text: string): Literal {
  const value = Number(text.replace(/_|n$|[iuf](\d+|size)$/g, ""));
  return { kind: "number", value: String(value), plain: [-1, 0, 1].includes(value) };
}
