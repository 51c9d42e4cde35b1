import { oneLine } from "../../goal/text";
import { expectsFailure, hasAssertion } from "./assertions";
import { FUNCTION_TYPES } from "./functions";
import { childrenOf, descendantsOf, essenceOf, type Insertion, type Language, type Node, readSyntax } from "./syntax";

/** A test or a group of tests, as its file declares it. */
export interface DeclaredTest {
  /** Null where it is computed. */
  title: string | null;
  /** Its own code. The tests inside it have theirs. */
  essence: string;
  /** Whether it, or a function of the same file that it calls, holds an assertion. */
  asserts: boolean;
  expectsFailure: boolean;
  /** The code of each statement of its body. */
  statements: string[];
  start: number;
  end: number;
  /** What keeps the runner from running it. */
  skip: Insertion[];
}

const SCRIPT_TEST = /(^|\.)(test|it|specify|describe|suite|context|tape)(\.\w+)*(\(|$)/;

export async function declaredTests(path: string, text: string): Promise<DeclaredTest[]> {
  return (await readSyntax(path, text, readTests)) ?? [];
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
  return found.map(({ node, body, title, skip, attributes = "" }) => {
    const essence = essenceOf(node, ids);
    const code = essence.replace(title ?? "", "");
    const parts = body === null || /block$/.test(body.type) ? childrenOf(body) : [body];
    return {
      ...{ title, skip, essence, start: node.startIndex, end: node.endIndex },
      asserts: hasAssertion(attributes + code) || helpers.some((call) => code.includes(call)),
      expectsFailure: expectsFailure(attributes + code),
      statements: parts.map((part) => essenceOf(part, ids)).filter((statement) => statement !== ""),
    };
  });
}

type Found = Pick<DeclaredTest, "title" | "skip"> & { node: Node; body: Node | null; attributes?: string };

function scriptTest(node: Node): Found[] {
  const [first, ...rest] = childrenOf(node.childForFieldName("arguments"));
  const callee = node.childForFieldName("function")?.text ?? "";
  const body = rest.find(({ type }) => FUNCTION_TYPES.includes(type))?.childForFieldName("body");
  if (!first || !body || !SCRIPT_TEST.test(callee)) return [];
  const text = first.text.slice(1, -1).replace(/\\(['"`\\])/g, "$1");
  const literal = /string$/.test(first.type) && !/\$\{|\\/.test(text) && !callee.includes("(");
  return [{ node, body, title: literal ? oneLine(text) : null, skip: [{ at: node.startIndex, text: "0 && " }] }];
}

function namedTest(node: Node, language: Language): Found[] {
  const name = node.childForFieldName("name");
  if (name === null) return [];
  const [title, body] = [name.text, node.childForFieldName("body")];
  if (language === "rust") {
    let attributes = "";
    for (let one = node.previousNamedSibling; one?.type === "attribute_item"; one = one.previousNamedSibling) {
      attributes += one.text;
    }
    const skip = attributes.includes("ignore") ? [] : [{ at: node.startIndex, text: "#[ignore] " }];
    return /#\[([\w:]+::)?(rs)?test\b/.test(attributes) ? [{ node, body, title, skip, attributes }] : [];
  }
  const isTest =
    language === "go"
      ? node.type === "function_declaration" && /^(Test(?!Main$)|Example|Fuzz)/.test(title)
      : title.startsWith("test") && node.parent?.parent?.type !== "function_definition";
  const whole = node.parent?.type === "decorated_definition" ? node.parent : node;
  if (!isTest || /^@.*fixture/m.test(whole.text)) return [];
  return [{ node: whole, body, title, skip: [{ at: name.startIndex, text: "_" }] }];
}
