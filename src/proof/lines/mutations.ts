// A mutation is one small wrong edit. The five languages spell the tokens that it changes alike.
import { ancestorsOf, childrenOf, type Node } from "../code/syntax";
import type { Piece } from "./pieces";

export interface Mutation {
  row: number;
  start: number;
  was: string;
  /** Empty for a call that is dropped. */
  now: string;
  /** Lower for the kinds of bug that people make most. */
  rank: number;
}

const OPERATORS: readonly Readonly<Record<string, string>>[] = [
  { "<": "<=", "<=": "<", ">": ">=", ">=": ">" },
  { "===": "!==", "!==": "===", "==": "!=", "!=": "==", is: "is not", "is not": "is", in: "not in", "not in": "in" },
  {},
  { "&&": "||", "||": "&&", and: "or", or: "and" },
  { "+": "-", "-": "+", "*": "/", "/": "*", "+=": "-=", "-=": "+=" },
];
const RANKS = { constant: 2, call: OPERATORS.length };
const BOOLEANS: Readonly<Record<string, string>> = { true: "false", false: "true", True: "False", False: "True" };
const OPERATION = /^binary_expression$|^(binary|boolean|comparison)_operator$|assignment/;
const CALL = /^(call|call_expression|new_expression|macro_invocation)$/;
/** Tests seldom check what these are given, and need not: logs, messages, waits and sizes to allocate. */
const INCIDENTAL =
  /(^|[.:_])(console|log(s|ger|ging|f)?|slog|debug|trac(e|ing)|info|warn(ing)?s?|e?print(f|ln)?|panic|assert(_eq|_ne)?|errors|sleep|make|capacity|reserve|grow)($|[.:])|(Error|Exception|Warning)f?$|timeout|interval/i;

export function mutationsOf({ node, tokens, rows }: Piece): Mutation[] {
  if (onlyReports(node)) return [];
  const found = tokens.flatMap((token) =>
    mutate(token).filter(
      () => !ancestorsOf(token).some((one) => one.startIndex >= node.startIndex && isIncidental(one)),
    ),
  );
  const call = callIn(node);
  const isDroppable = call !== undefined && node.startPosition.row === node.endPosition.row && rows.size > 0;
  if (isDroppable && !/^(super|this)\b\(/.test(call.text))
    found.push(mutation(childrenOf(node)[0] ?? call, "", RANKS.call));
  return found;
}

export function applyMutation(text: string, { start, was, now }: Mutation): string {
  // Each of the languages takes `{}` as a statement that does nothing.
  return text.slice(0, start) + (now || "{}") + text.slice(start + was.length);
}

function mutate(token: Node): Mutation[] {
  const { text, type } = token;
  if (token.isNamed || Object.hasOwn(BOOLEANS, text)) {
    const isNumber = /^(number|integer|float|(int|integer|float)_literal)$/.test(type);
    const next =
      isNumber && /^(0|[1-9]\d{0,8})(\.\d+)?$/.test(text) && text.replace(/\d+/, (whole) => `${Number(whole) + 1}`);
    const now = next || (/^(true|false)$/.test(type) && BOOLEANS[text]);
    return now ? [mutation(token, now, RANKS.constant)] : [];
  }
  const rank = OPERATORS.findIndex((table) => Object.hasOwn(table, text));
  const parent = rank === -1 ? null : token.parent;
  if (parent === null || !OPERATION.test(parent.type)) return [];
  // Only Python has `not in`, and text can be joined but not subtracted.
  if (text === "in" && parent.type !== "comparison_operator") return [];
  if (text.startsWith("+") && childrenOf(parent).some((side) => side.type.includes("string"))) return [];
  return [mutation(token, OPERATORS[rank]?.[text] ?? "", rank)];
}

function mutation(node: Node, now: string, rank: number): Mutation {
  return { row: node.startPosition.row, start: node.startIndex, was: node.text, now, rank };
}

/** The call that is the whole of a statement. */
function callIn(statement: Node): Node | undefined {
  const [inner] = statement.type === "expression_statement" ? childrenOf(statement) : [];
  const [call] = inner?.type.startsWith("await") ? childrenOf(inner) : [inner];
  return call !== undefined && CALL.test(call.type) ? call : undefined;
}

/** Whether a statement only logs, or is an `if` whose branches only log. */
function onlyReports(node: Node): boolean {
  if (!/^if_|^(statement_)?block$|^statement_list$|^else_clause$/.test(node.type)) {
    const [inner] = childrenOf(node);
    return inner?.type === "if_expression" ? onlyReports(inner) : isLog(callIn(node));
  }
  const condition = node.childForFieldName("condition");
  return childrenOf(node).every((child) => child.id === condition?.id || onlyReports(child));
}

function isLog(call: Node | undefined): boolean {
  return call !== undefined && isIncidental(call) && !/^panic/.test(call.text);
}

function isIncidental(node: Node): boolean {
  if (/^(throw|raise|assert)_statement$/.test(node.type)) return true;
  return CALL.test(node.type) && INCIDENTAL.test(childrenOf(node)[0]?.text ?? "");
}
