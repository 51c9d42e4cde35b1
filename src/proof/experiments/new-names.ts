import { posix } from "node:path";
import type { CodeChange } from "../code/code-change";
import { declaredTests } from "../code/declared-tests";
import type { ProofContext } from "../integrity/context";
import { textsOf } from "../integrity/edits";
import { outsideTests } from "./hollow-tests";
import type { ComparedTest } from "./test-changes";

/** The name in `name = …`, `name: …`, `… as name` or `"name"`. */
const GIVES_NAME = /[\w$]+(?= *[:=](?!=))|(?<=\bas |["'])[\w$]+/g;

/** Whether the test may mention a new function: by its name, by a name that it is exported under, or by its file. */
export async function usesNewName(context: ProofContext, code: CodeChange, test: ComparedTest): Promise<boolean> {
  const added = code.functions.filter(({ isNew }) => isNew);
  if (added.length === 0) return false;
  const text = await newLinesOf(context, test);
  if (text === null) return true;
  const ownNames = new Set(added.flatMap(({ name }) => wordsIn(name).slice(-1)));
  const oldWords = new Set(code.files.flatMap((edit) => wordsIn(textsOf(edit)[0])));
  const aliases = code.files
    .flatMap((edit) => textsOf(edit)[1].split("\n"))
    .filter((line) => wordsIn(line).some((word) => ownNames.has(word)))
    .flatMap((line) => line.match(GIVES_NAME) ?? []);
  const files = code.files
    .filter(({ change }) => change === "added")
    .flatMap(({ path }) => wordsIn(posix.parse(path).name));
  const names = new Set([...ownNames, ...files, ...aliases.filter((word) => !oldWords.has(word))]);
  return wordsIn(text.join("\n")).some((word) => names.has(word));
}

/** The test's own new lines, and new lines that its file's tests share. Null where its file did not change. */
async function newLinesOf({ edits }: ProofContext, { file, declared }: ComparedTest): Promise<string[] | null> {
  const edit = edits.find(({ path }) => path === file);
  if (edit === undefined) return null;
  const [original, current] = textsOf(edit);
  const shared = outsideTests(current, await declaredTests(file, current));
  const own = declared === undefined ? current : current.slice(declared.start, declared.end);
  const old = new Set(original.split("\n"));
  return [shared, own].flatMap((part) => part.split("\n")).filter((line) => !old.has(line));
}

function wordsIn(text: string): string[] {
  return text.match(/[\p{L}_$][\p{L}\d_$]*/gu) ?? [];
}
