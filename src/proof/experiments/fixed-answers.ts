import { isSource, isTestFile } from "../../workspace/file-kinds";
import { readBlobs } from "../../workspace/snapshots/trees";
import type { CodeChange } from "../code/code-change";
import { inFileTests } from "../code/in-file-tests";
import { readSyntax } from "../code/syntax";
import { findWrittenToTest, type TestText } from "../code/written-to-test";
import type { ProofContext } from "../integrity/context";
import { textsOf } from "../integrity/edits";

const TEST_DATA = /\.(jsonl?|ya?ml|toml|[ct]sv|txt|feature)$|\/[^./]+$/;
const DOCUMENTED_EXAMPLE = /^\s*(>>> .*\n.*|\/\/[/!] .*assert.*)/gm;

/** Describes each place where the changed code seems written to one of the project's tests. */
export async function findFixedAnswers(context: ProofContext, code: CodeChange): Promise<string[]> {
  let tests: Promise<TestText[]> | undefined;
  const found: string[] = [];
  for (const edit of code.files) {
    found.push(...(await findWrittenToTest(edit.path, textsOf(edit), () => (tests ??= readTestTexts(context, code)))));
  }
  return found;
}

/** The test files and check scripts, and the tests inside the changed source files. */
async function readTestTexts({ store, now, protection }: ProofContext, code: CodeChange): Promise<TestText[]> {
  const holdsTests = (path: string): boolean =>
    (isTestFile(path) || protection.roleOf(path) === "script") && (isSource(path) || TEST_DATA.test(path));
  const files = [...now.files].filter(([path]) => holdsTests(path));
  const blobs = await readBlobs(
    store,
    files.map(([, { blob }]) => blob),
  );
  const texts = files.map(([path, { blob }]) => ({ path, text: blobs.get(blob)?.toString() ?? "" }));
  for (const edit of code.files) {
    const [{ path }, [, source]] = [edit, textsOf(edit)];
    const inFile = (await readSyntax(path, source, (root) => inFileTests(root).map(({ text }) => text))) ?? [];
    texts.push({ path, text: [...inFile, ...(source.match(DOCUMENTED_EXAMPLE) ?? [])].join("\n") });
  }
  return texts;
}
