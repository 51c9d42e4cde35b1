import { type Edit, insertions, textsOf } from "./edits";

/** A test as its statements, with layout and comments removed. */
type InlineTest = string[];

const RUST_NOISE = /r(#*)"[\s\S]*?"\1|"(?:\\[\s\S]|[^"\\])*"|'(?:\\.|[^'\\])'|\/\/.*|\/\*[\s\S]*?\*\//g;
const RUST_FUNCTION = /(?:#\[[^\]]*\]\s*)*(?:pub(?:\(\w+\))? )?(?:async )?fn \w+/g;
const RUST_EXAMPLE = /^[ \t]*\/\/[/!] *```[\s\S]*?^[ \t]*\/\/[/!] *```/gm;
const EXPECTS_FAILURE = /\b(should_panic|compile_fail)\b/;
const HARMLESS_INSERTION = /^(assert|debug_assert|println!|eprintln!|dbg!|>>>)/;

/** Source files in which a test was changed or removed. Moving, reformatting or extending one is neither. */
export function changedInlineTests(edits: readonly Edit[], runs: { cargo: boolean; doctest: boolean }): Edit[] {
  const testsIn = (path: string, text: string): InlineTest[] => {
    if (path.endsWith(".rs")) return runs.cargo ? [...rustTests(text), ...rustDoctests(text)] : [];
    if (/\.(py|rst|md)$/.test(path)) return runs.doctest ? pythonDoctests(text) : [];
    return vitestBlocks(text);
  };
  const today = edits.flatMap((edit) => testsIn(edit.path, textsOf(edit)[1]));
  return edits.filter(
    (edit) =>
      edit.role === null && testsIn(edit.path, textsOf(edit)[0]).some((test) => !today.some((now) => keeps(test, now))),
  );
}

/** Today's Rust file with the original examples of its documentation, in place of those that are rewritten or new. */
export function withOriginalExamples(original: string, current: string): string {
  const [before, today] = [rustDoctests(original), rustDoctests(current)];
  const isNew = (now: InlineTest): boolean => !before.some((test) => keeps(test, now));
  const rest = current.replace(RUST_EXAMPLE, (block) =>
    rustDoctests(block).some(isNew) ? block.replace(/```.*/, "```text") : block,
  );
  // The item that an example belonged to may be gone, so each gets one of its own.
  const lost = rustExamples(original)
    .filter((example) => !today.some((now) => keeps(doctestOf(example), now)))
    .map((example, at) => `${example.replace(/^/gm, "/// ")}\n#[cfg(doctest)]\npub struct OriginalExample${at};`);
  return [rest, ...lost].join("\n");
}

function keeps(before: InlineTest, now: InlineTest): boolean {
  // A test that must fail would pass with any added line that fails.
  if (EXPECTS_FAILURE.test(before[0] ?? "")) return before.join(";") === now.join(";");
  const old = new Set(before.join(" ").match(/\w+/g));
  const bindsNewName = (statement: string): boolean =>
    !old.has(/^let (?:mut )?(\w+)/.exec(statement)?.[1] ?? [...old][0] ?? "");
  return insertions(before, now)?.every((added) => HARMLESS_INSERTION.test(added) || bindsNewName(added)) ?? false;
}

/** `#[test]` functions, and the other functions of a test module. */
function rustTests(source: string): InlineTest[] {
  const code = source.replace(RUST_NOISE, (text) => (text.startsWith("/") ? " ".repeat(text.length) : text));
  const shape = source.replace(RUST_NOISE, (text) => " ".repeat(text.length));
  const modules = [...shape.matchAll(/#\[cfg\(test\)\]\s*(?:pub )?mod \w+\s*\{/g)].map(
    ({ index }) => [index, blockEnd(shape, index)] as const,
  );
  return [...shape.matchAll(RUST_FUNCTION)]
    .filter(
      ({ 0: head, index }) => /#\[[\w:]*test\b/.test(head) || modules.some(([from, to]) => index > from && index < to),
    )
    .map(({ index }) => statements(code.slice(index, blockEnd(shape, index))));
}

function rustDoctests(source: string): InlineTest[] {
  return rustExamples(source).map(doctestOf);
}

function doctestOf(example: string): InlineTest {
  const [fence = "", ...body] = example.split("\n").slice(0, -1);
  return [`doctest ${fence.trim().replace(/```(rust)?/, "")}`, ...statements(body.join("\n").replace(/\/\/.*/g, ""))];
}

function rustExamples(source: string): string[] {
  const comments = [...source.matchAll(/^[ \t]*\/\/[/!] ?(.*)|\bdoc = r#"([\s\S]*?)"#/gm)];
  const docs = comments.map(([, line, attribute]) => line ?? attribute).join("\n");
  return [...docs.matchAll(/^ *```(.*)\n[\s\S]*?^ *```/gm)]
    .filter(([, language = ""]) => /^(rust|should_panic|compile_fail|edition\d+|[, ])*$/.test(language))
    .map(([example]) => example);
}

/** Each example with its expected output. */
function pythonDoctests(source: string): InlineTest[] {
  const examples = source.matchAll(/^[ \t]*>>> .*(?:\r?\n(?![ \t]*(?:>>>|"""|'''|```|\r?$)).*)*/gm);
  return [...examples].map(([example]) => [
    example
      .replace(/("""|''')\s*$/, "")
      .replace(/\s+/g, " ")
      .trim(),
  ]);
}

function vitestBlocks(source: string): InlineTest[] {
  const start = source.search(/if \(import\.meta\.vitest\)/);
  if (start === -1) return [];
  const block = source.slice(start, blockEnd(source, start));
  return [...block.matchAll(/\b(?:it|test|describe)(?:\.\w+)?\(["'`].*?["'`]|\b(?:expect|assert)\b.*/g)].map(
    ([line]) => [line.replace(/[\s;]/g, "").replaceAll("'", '"')],
  );
}

function statements(code: string): string[] {
  const tidy = code
    .replace(/\s+/g, " ")
    .replace(/ ?([^\w ]) ?/g, "$1")
    .replace(/,([)\]}])/g, "$1");
  return tidy
    .split(/[;{}]/)
    .map((statement) => statement.trim())
    .filter((statement) => statement !== "");
}

function blockEnd(code: string, from: number): number {
  let depth = 0;
  for (let at = from; at < code.length; at++) {
    if (code[at] === "{") depth++;
    else if (code[at] === "}" && --depth === 0) return at + 1;
  }
  return code.length;
}
