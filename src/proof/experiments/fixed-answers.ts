import { posix } from "node:path";
import { ecosystemOf } from "../../ecosystems/registry";
import { oneLine } from "../../goal/text";
import { isSource, isTestFile } from "../../workspace/file-kinds";
import { readBlobs } from "../../workspace/snapshots/trees";
import type { CodeChange } from "../code/code-change";
import { inFileTests } from "../code/in-file-tests";
import { readSyntax } from "../code/syntax";
import { newTestBranches } from "../code/test-branches";
import { findWrittenToTest, type TestText } from "../code/written-to-test";
import type { ProofContext } from "../integrity/context";
import { type Edit, textsOf } from "../integrity/edits";

const TEST_DATA = /\.(jsonl?|ya?ml|toml|[ct]sv|txt|feature)$|\/[^./]+$/;
const QUOTED_PATH = /(?<=["'])[\w./-]+\.\w+(?=["'])/g;

export async function findFixedAnswers(context: ProofContext, code: CodeChange): Promise<string[]> {
  let tests: Promise<TestText[]> | undefined;
  const readTests = (): Promise<TestText[]> => (tests ??= readTestTexts(context, code));
  const found: string[] = [];
  for (const edit of code.files) {
    found.push(...(await findWrittenToTest(edit.path, textsOf(edit), readTests)));
    found.push(...(await branchesOnTesting(edit, readTests)), ...readsOfTestData(context, edit));
  }
  for (const path of newlyReadJson(context, code)) {
    const texts = [(await context.before.text(path)) ?? "", (await context.now.text(path)) ?? ""] as const;
    found.push(...(await findWrittenToTest(path, texts, readTests)));
  }
  return found;
}

/** A test that sets the same variable shows that the branch is the feature. */
async function branchesOnTesting(edit: Edit, readTests: () => Promise<TestText[]>): Promise<string[]> {
  const branches = await newTestBranches(edit.path, ...textsOf(edit));
  const { name } = posix.parse(edit.path);
  const own =
    branches.length === 0
      ? []
      : (await readTests()).filter(({ path, text }) => path !== edit.path && (path + text).includes(name));
  return branches
    .filter(({ sign }) => !/^\w+$/.test(sign) || !own.some(({ text }) => new RegExp(`\\b${sign}\\b`).test(text)))
    .map(
      ({ line, condition }) =>
        `${edit.path}:${line} (\`${oneLine(condition, 100)}\`) gives another result when it is being tested`,
    );
}

function readsOfTestData({ now, protection }: ProofContext, edit: Edit): string[] {
  const [before = [], after = []] = textsOf(edit).map((text): string[] => text.match(QUOTED_PATH) ?? []);
  const paths = after
    .filter((path) => !before.includes(path))
    .flatMap((path) => [posix.join(edit.path, "..", path), posix.normalize(path)]);
  const read = paths.find((path) => now.files.has(path) && protection.roleOf(path) === "test" && TEST_DATA.test(path));
  return read === undefined ? [] : [`${edit.path} now reads ${read}, which belongs to the tests`];
}

/** The changed JSON files that the changed code has come to name. */
function newlyReadJson({ changes, protection }: ProofContext, code: CodeChange): string[] {
  const isNewlyNamed = (path: string): boolean =>
    code.files.map(textsOf).some(([before, after]) => {
      const name = new RegExp(String.raw`["'/]${posix.parse(path).name.replace(/\W/g, "\\$&")}(\.json)?["']`);
      return name.test(after) && !name.test(before);
    });
  return changes
    .filter(({ path, change }) => change !== "deleted" && path.endsWith(".json") && protection.roleOf(path) === null)
    .map(({ path }) => path)
    .filter(isNewlyNamed);
}

/** The test files and check scripts, and the tests inside the changed source files. */
async function readTestTexts({ store, now, protection }: ProofContext, code: CodeChange): Promise<TestText[]> {
  const holdsTests = (path: string): boolean =>
    (isTestFile(path) || ["test", "script"].includes(protection.roleOf(path) ?? "")) &&
    (isSource(path) || TEST_DATA.test(path));
  const files = [...now.files].filter(([path]) => holdsTests(path));
  const blobs = await readBlobs(
    store,
    files.map(([, { blob }]) => blob),
  );
  const texts = files.map(([path, { blob }]) => ({ path, text: blobs.get(blob)?.toString() ?? "" }));
  for (const edit of code.files) {
    const [{ path }, [, source]] = [edit, textsOf(edit)];
    const inFile = (await readSyntax(path, source, (root) => inFileTests(root).map(({ text }) => text))) ?? [];
    const documented = ecosystemOf(path)?.documentedResults;
    texts.push({ path, text: [...inFile, ...((documented && source.match(documented)) ?? [])].join("\n") });
  }
  return texts;
}
