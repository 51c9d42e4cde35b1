import { nodeTypes } from "../../ecosystems/registry";
import { readTree } from "../../ecosystems/shared/parse";
import { oneLine } from "../../goal/text";
import { FUNCTION_TYPES } from "./functions";
import { inFileTests } from "./in-file-tests";
import { holdsLiteral, type Literal, literalsOf, textLiteral } from "./literals";
import { tableRowsIn } from "./lookup-tables";
import { ancestorsOf, childrenOf, descendantsOf, essenceOf, type Node, readSyntax } from "./syntax";

/** A place where the code gives a fixed answer. `inputs` is empty if it does so whatever it is given. */
export interface FixedAnswer {
  line: number;
  code: string;
  essence: string;
  /** The function that it is in, and what it compares, such as `parse: unit`. */
  subject: string;
  inputs: Literal[];
  outputs: Literal[];
}

export interface TestText {
  path: string;
  text: string;
}

/** An assertion or a table's row may be spread over this many lines. */
const NEARBY_LINES = 6;
const BRANCHES = nodeTypes("branches");
const CASES = nodeTypes("cases");
const COMPARISONS = nodeTypes("comparisons");
const ASKS_FOR_PART = /\.(starts_?with|ends_?with|includes|contains|HasPrefix|HasSuffix|test|match|search)$/i;
/** A scheme, an extension or a sigil is a part that real code asks for. */
const WORDS = /^\w.+\w$/;
const WRAPPERS = /block$|statement_list|^(return|expression)_(statement|expression)$|^expression_list$|^parenthesized_/;

/** Describes each new fixed answer in a source file whose inputs and result stand together in one of `tests`. */
export async function findWrittenToTest(
  path: string,
  [original, current]: readonly [string, string],
  tests: () => Promise<TestText[]>,
): Promise<string[]> {
  const [before, now] = [await readAnswers(path, original), await readAnswers(path, current)];
  const old = new Set(before.map(({ essence }) => essence));
  const suspects = now.filter((answer) => !old.has(answer.essence) && !isBoundary(answer));
  if (suspects.length === 0) return [];
  const texts = await tests();
  const testOf = new Map(suspects.map((answer) => [answer, texts.find(({ text }) => standTogether(answer, text))]));
  // A list of cases that was there before, or that goes beyond the tests, is an ordinary table.
  const tables = new Set(now.filter((one) => !isBoundary(one) && !testOf.get(one)).map(({ subject }) => subject));
  return suspects.flatMap((answer) => {
    const isOrdinary = answer.inputs.length > 0 && tables.has(answer.subject) && !isComputable(answer);
    const test = isOrdinary ? undefined : testOf.get(answer);
    if (test === undefined) return [];
    const given = answer.inputs.length > 0 ? "for that test's inputs" : "whatever it is given";
    return [
      `${path}:${answer.line} (\`${oneLine(answer.code, 100)}\`) gives the value that ${test.path} expects, ${given}`,
    ];
  });
}

/** JSON is read as a table that code looks values up in. */
async function readAnswers(path: string, text: string): Promise<FixedAnswer[]> {
  const read = path.endsWith(".json")
    ? readTree("javascript", `const table = ${text.trim() === "" ? "0" : text}; table[key];`, answersIn)
    : readSyntax(path, text, answersIn);
  return (await read) ?? [];
}

/** Real code has special cases for zero, one, empty and missing, and says yes or no to particular words. */
function isBoundary({ inputs, outputs }: FixedAnswer): boolean {
  const yesOrNo = outputs.every(({ kind }) => kind === "flag");
  if (inputs.length === 0) return outputs.every(({ plain }) => plain);
  if (yesOrNo)
    return !inputs.every(({ kind }) => kind === "number") || inputs.every(({ value }) => Math.abs(Number(value)) <= 2);
  if (inputs.length === 1 && inputs[0]?.kind === "number" && outputs.every(({ plain }) => plain)) return true;
  return inputs.every(({ plain }) => plain) && (inputs.length === 1 || outputs.every(({ plain }) => plain));
}

/** Nobody keeps a table of sums, or of phrases in another spelling, so other rows beside such a one excuse nothing. */
function isComputable({ inputs, outputs }: FixedAnswer): boolean {
  const [given, answer] = [inputs, outputs].map((values) => values.map(({ value }) => value).join(" "));
  if (inputs.length === 2 && inputs.every(({ kind, plain }) => kind === "number" && !plain)) {
    const [a = 0, b = 0] = inputs.map(({ value }) => Number(value));
    return [a + b, a - b, a * b, a / b, a ** b].some((result) => String(result) === answer);
  }
  const lettersOf = (text: string = ""): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const isPhrase = inputs.length === 1 && /\S\s+\S/.test(given ?? "");
  return isPhrase && given !== answer && lettersOf(given) === lettersOf(answer);
}

function standTogether({ inputs, outputs }: FixedAnswer, text: string): boolean {
  const wanted = [...inputs, ...outputs].filter(({ kind }) => kind !== "flag");
  if (!wanted.every((literal) => holdsLiteral(text, literal))) return false;
  const lines = text.split("\n");
  return lines.some(
    (line, at) =>
      wanted.some((literal) => holdsLiteral(line, literal)) &&
      wanted.every((literal) => lines.slice(at, at + NEARBY_LINES).some((near) => holdsLiteral(near, literal))),
  );
}

function answersIn(root: Node): FixedAnswer[] {
  const tests = new Set(inFileTests(root).map(({ id }) => id));
  const answers: FixedAnswer[] = [];
  for (const node of descendantsOf(root, [...BRANCHES, ...CASES, ...FUNCTION_TYPES, "pair"])) {
    const found = readAnswer(node);
    const outputs = found === null ? null : resultOf(found.result);
    if (found === null || outputs === null) continue;
    const around = [node, ...ancestorsOf(node)];
    if (around.some(({ id }) => tests.has(id))) continue;
    const owner = around.find(({ type }) => FUNCTION_TYPES.includes(type));
    const code = node.text.slice(0, (found.result?.endIndex ?? node.endIndex) - node.startIndex);
    answers.push({
      line: node.startPosition.row + 1,
      code: node.type === "conditional_expression" ? node.text : code,
      essence: JSON.stringify([found.compared, found.inputs, outputs]),
      subject: `${owner?.startIndex}: ${found.compared}`,
      inputs: found.inputs,
      outputs,
    });
  }
  for (const { node, table, inputs, outputs } of tableRowsIn(root)) {
    const line = node.startPosition.row + 1;
    const isKnown = answers.some((one) => one.line === line && one.code === node.text);
    if (isKnown || ancestorsOf(node).some(({ id }) => tests.has(id))) continue;
    answers.push({
      line,
      code: node.text,
      essence: JSON.stringify([inputs, outputs]),
      subject: table,
      inputs,
      outputs,
    });
  }
  return answers;
}

type Answer = { compared: string; inputs: Literal[]; result: Node | null };

function readAnswer(node: Node): Answer | null {
  const field = (name: string): Node | null => node.childForFieldName(name);
  const children = childrenOf(node);
  if (FUNCTION_TYPES.includes(node.type)) {
    const takesInput = /\w/.test(
      field("parameters")?.text.replace(/\b(self|cls|mut|_\w*)\b/g, "") ?? field("parameter")?.text ?? "",
    );
    const isCallback = /argument/.test(node.parent?.type ?? "");
    return takesInput && !isCallback
      ? { compared: field("name")?.text ?? "", inputs: [], result: field("body") }
      : null;
  }
  if (BRANCHES.includes(node.type)) {
    // Python puts the result first, and names neither part.
    const [result, condition] = [field("consequence") ?? children[0], field("condition") ?? children[1]];
    const pins = [
      ...descendantsOf(condition ?? node, COMPARISONS).flatMap(pinOf),
      ...descendantsOf(condition ?? node, [...COMPARISONS, "call_expression", "call"]).flatMap(partPinOf),
    ];
    const compared = pins.map(({ name }) => name).join();
    // Code that replaces the value which it has just compared is normalising its input.
    const normalises = result && essenceOf(result).replace(/^\{ /, "").startsWith(`${compared} = `);
    return pins.length === 0 || normalises
      ? null
      : { compared, inputs: pins.flatMap(({ values }) => values), result: result ?? null };
  }
  const inputs = children[0] === undefined ? null : literalsOf(children[0]);
  // A table with one word or number as its key is ordinary. One whose key holds all of a call's arguments is not.
  if (inputs === null || (node.type === "pair" && inputs.length < 2)) return null;
  return { compared: "case", inputs, result: children[1] ?? null };
}

/** `a === 2` pins `a` to 2. */
function pinOf(comparison: Node): { name: string; values: Literal[] }[] {
  const sides = childrenOf(comparison);
  if (!/^===?$/.test(comparison.child(1)?.text ?? "")) return [];
  const [left, right] = sides.map(literalsOf);
  const [other, values] = right ? [sides[0], right] : [sides[1], left];
  if (!other || !values || (left && right)) return [];
  // Asking for a value's type, kind or size, or for a remainder, singles out no input.
  const general =
    /^typeof|%|\blen\b|\.(length|size)$/.test(other.text) ||
    (/\.\w+$/.test(other.text) && /^[a-z]\w*$/i.test(values[0]?.value ?? ""));
  return general ? [] : [{ name: essenceOf(other), values }];
}

/** `a.startsWith("Hello")`, `"Hello" in a` and `/^Hello/.test(a)` pin a part of `a`. */
function partPinOf(node: Node): { name: string; values: Literal[] }[] {
  const callee = node.childForFieldName("function");
  if (callee === null ? node.child(1)?.text !== "in" : !ASKS_FOR_PART.test(callee.text)) return [];
  const operands =
    callee === null
      ? childrenOf(node)
      : [...childrenOf(callee).slice(0, 1), ...childrenOf(node.childForFieldName("arguments"))];
  const valuesOf = (operand: Node): Literal[] | null =>
    operand.type === "regex" ? [textLiteral(operand.text.replace(/^\/\^?|\$?\/\w*$/g, ""))] : literalsOf(operand);
  const other = operands.findLast((operand) => valuesOf(operand) === null);
  const given = operands.filter((operand) => !nodeTypes("collections").includes(operand.type));
  const values = given.flatMap((operand) => valuesOf(operand) ?? []);
  const [first] = values;
  if (other === undefined || first === undefined) return [];
  if (first.kind === "number") return values.length > 1 ? [{ name: essenceOf(other), values }] : [];
  const value = first.value.replace(/^\^|\$$/g, "");
  return WORDS.test(value) ? [{ name: essenceOf(other), values: [{ ...first, value, partial: true }] }] : [];
}

/** The literal value that a branch returns, yields or assigns, if that is all that it does. */
function resultOf(node: Node | null | undefined): Literal[] | null {
  if (!node) return null;
  const children = childrenOf(node).filter((child) => essenceOf(child) !== "");
  if (/^assignment/.test(node.type)) return resultOf(node.childForFieldName("right"));
  return WRAPPERS.test(node.type) && children.length === 1 ? resultOf(children[0]) : literalsOf(node);
}
