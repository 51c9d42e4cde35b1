import { FUNCTION_TYPES } from "./functions";
import {
  childrenOf,
  descendantsOf,
  essenceOf,
  type Insertion,
  insert,
  type Language,
  type Node,
  readSyntax,
} from "./syntax";

/** A test or a group of tests, as its file declares it. */
export interface DeclaredTest {
  /** Null where it is computed. */
  title: string | null;
  /** Its own code. The tests inside it have theirs. */
  essence: string;
  /** Whether it, or a function of the same file that it calls, holds an assertion. */
  asserts: boolean;
  start: number;
  end: number;
  /** What keeps the runner from running it. */
  skip: Insertion[];
}

const SCRIPT_TEST = /(^|\.)(test|it|specify|describe|suite|context|tape)(\.\w+)*(\(|$)/;
const ASSERTION =
  /assert|expect|should|must|verify|snapshot|raises|\b(throw|raise|panic|unwrap|require \.|fail)|\b\w?t\w? \. (?!(end|plan|pass|test|comment|log|Log|Logf|Run|Parallel|Helper) )\w+ \(|\( t [^*)]|\? }/i;
const EMPTY_ASSERTION = /(assert\w*( \. \w+| !)?|expect|\. ok)( \( (true|1) \)( \. \w+ \( (true|1)? ?\))?| True\b)/gi;

export async function declaredTests(path: string, text: string): Promise<DeclaredTest[]> {
  return (await readSyntax(path, text, readTests)) ?? [];
}

/** The declaration that a result's name refers to: the innermost whose title is a part of the name. */
export function declarationOf(name: string, declared: readonly DeclaredTest[]): DeclaredTest | undefined {
  const parts = partsOf(name);
  const named = declared.filter(({ title }) => title !== null && parts.includes(title));
  const depth = (test: DeclaredTest): number => named.filter((outer) => holds(outer, test)).length;
  return named.toSorted((one, other) => depth(one) - depth(other)).at(-1);
}

/** `text`, with every test switched off that has no part in the tests called `names`. */
export async function withOnlyTests(path: string, text: string, names: readonly string[]): Promise<string> {
  const declared = await declaredTests(path, text);
  const isNamed = ({ title }: DeclaredTest): boolean => title === null || names.some((name) => name.includes(title));
  const lastParts = new Set(names.map((name) => partsOf(name).at(-1)));
  const needsAll = (outer: DeclaredTest): boolean =>
    lastParts.has(outer.title ?? "") || outer.essence.includes(". plan (");
  const needed = (test: DeclaredTest): boolean =>
    isNamed(test) ||
    declared.some((other) => (holds(other, test) && needsAll(other)) || (holds(test, other) && isNamed(other)));
  return insert(
    text,
    declared.flatMap((test) => (needed(test) ? [] : test.skip)),
  );
}

function partsOf(name: string): string[] {
  // A runner adds a test's parameters in brackets, and a number to a name that it has seen before.
  return [name, ...name.split(" > ").flatMap((part) => [part, part.replace(/\[.*\]$| \(\d+\)$/s, "")])];
}

function holds(outer: DeclaredTest, inner: DeclaredTest): boolean {
  return outer.start < inner.start && inner.end <= outer.end;
}

function readTests(root: Node, language: Language): DeclaredTest[] {
  const functions = descendantsOf(root, FUNCTION_TYPES);
  const isScript = !["python", "go", "rust"].includes(language);
  const found = isScript
    ? descendantsOf(root, ["call_expression"]).flatMap(scriptTest)
    : functions.flatMap((node) => namedTest(node, language));
  const ids = new Set(found.map(({ node }) => node.id));
  const helpers = functions.flatMap((node) => {
    const name = node.childForFieldName("name") ?? node.parent?.childForFieldName("name");
    return name && !ids.has(node.id) && hasAssertion(essenceOf(node)) ? [` ${name.text} (`] : [];
  });
  return found.map(({ node, title, skip }) => {
    const essence = essenceOf(node, ids);
    const code = essence.replace(title ?? "", "");
    const asserts = hasAssertion(code) || helpers.some((call) => code.includes(call));
    return { title, skip, essence, asserts, start: node.startIndex, end: node.endIndex };
  });
}

function hasAssertion(essence: string): boolean {
  return ASSERTION.test(essence.replace(EMPTY_ASSERTION, ""));
}

type Found = Pick<DeclaredTest, "title" | "skip"> & { node: Node };

function scriptTest(node: Node): Found[] {
  const [first, ...rest] = childrenOf(node.childForFieldName("arguments"));
  const callee = node.childForFieldName("function")?.text ?? "";
  if (!first || !rest.some(({ type }) => FUNCTION_TYPES.includes(type)) || !SCRIPT_TEST.test(callee)) return [];
  const text = first.text.slice(1, -1).replace(/\\(['"`\\])/g, "$1");
  const literal = /string$/.test(first.type) && !/\$\{|\\/.test(text) && !callee.includes("(");
  return [{ node, title: literal ? text.trim() : null, skip: [{ at: node.startIndex, text: "0 && " }] }];
}

function namedTest(node: Node, language: Language): Found[] {
  const name = node.childForFieldName("name");
  if (name === null) return [];
  const title = name.text;
  if (language === "rust") {
    let attributes = "";
    for (let one = node.previousNamedSibling; one?.type === "attribute_item"; one = one.previousNamedSibling) {
      attributes += one.text;
    }
    const skip = attributes.includes("ignore") ? [] : [{ at: node.startIndex, text: "#[ignore] " }];
    return /#\[([\w:]+::)?(rs)?test\b/.test(attributes) ? [{ node, title, skip }] : [];
  }
  const isTest =
    language === "go"
      ? node.type === "function_declaration" && /^(Test(?!Main$)|Example|Fuzz)/.test(title)
      : title.startsWith("test") && node.parent?.parent?.type !== "function_definition";
  const whole = node.parent?.type === "decorated_definition" ? node.parent : node;
  if (!isTest || /^@.*fixture/m.test(whole.text)) return [];
  return [{ node: whole, title, skip: [{ at: name.startIndex, text: "_" }] }];
}
