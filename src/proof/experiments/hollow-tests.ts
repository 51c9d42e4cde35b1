// Some tests show by their text alone that they run none of the new code.
import { posix } from "node:path";
import { onlyAsksForNames } from "../code/assertions";
import type { CodeChange } from "../code/code-change";
import { type DeclaredTest, declaredTests } from "../code/declared-tests";
import type { ProofContext } from "../integrity/context";
import { textsOf } from "../integrity/edits";
import type { TriedTest } from "./on-old-code";

export type Hollowness = "reads-source" | "asks-for-names";

const READS_FILE =
  /readFile|existsSync|statSync|accessSync|\bopen\(|read_(text|bytes|to_string)|ReadFile|os\.Stat|include_str|\.(exists|is_?file)\(|\b(grep|cat) /;
const MAKES_FILE = /mk[sd]temp|te?mp_?(dir|path|file|ora)|writeFile|write_(text|bytes)/i;
const READS_FUNCTION = /\bgetsource|__doc__|__code__/;
const RUNS_TEXT = /(?<![.\w])(eval|exec|new Function)\(|\b(runIn\w+|Script)\(/;
const IMPORT_LINES = /^\s*(import|from)\b.*|.*\b(require|import)\(.*/gm;
const IMPORTS = /^\s*(import|from)\b.*|\b(require|import)\([^)]*\)/g;

/** Says why a test is hollow, for each of `tests` that is. Only the lines that the work added count. */
export async function findHollowTests(
  { edits }: ProofContext,
  code: CodeChange,
  tests: readonly TriedTest[],
): Promise<Map<TriedTest, Hollowness>> {
  const hollow = new Map<TriedTest, Hollowness>();
  for (const edit of edits.filter(({ path }) => tests.some(({ file }) => file === path))) {
    const [original, current] = textsOf(edit);
    const [before, now] = [await declaredTests(edit.path, original), await declaredTests(edit.path, current)];
    const oldLines = new Set(original.split("\n"));
    const added = (text: string): string[] => text.split("\n").filter((line) => !oldLines.has(line));
    const imported = new Set(current.match(IMPORT_LINES)?.join().match(/\w+/g));
    const shared = added(outsideTests(current, now));
    for (const test of tests.filter(({ file }) => file === edit.path)) {
      const { title, start = 0, end, statements = [] } = test.declared ?? {};
      const old = before.filter((one) => one.title === title).flatMap((one) => one.statements);
      const fresh = statements.filter((statement) => !old.includes(statement));
      if (readsSource([...shared, ...added(current.slice(start, end))], code)) hollow.set(test, "reads-source");
      else if (onlyAsksForNames(fresh, (name) => imported.has(name))) hollow.set(test, "asks-for-names");
    }
  }
  return hollow;
}

export function outsideTests(text: string, declared: readonly DeclaredTest[]): string {
  let [outside, at] = ["", 0];
  for (const { start, end } of declared.toSorted((one, other) => one.start - other.start)) {
    outside += text.slice(at, start);
    at = Math.max(at, end);
  }
  return outside + text.slice(at);
}

function readsSource(lines: readonly string[], { files, functions }: CodeChange): boolean {
  if (lines.some((line) => RUNS_TEXT.test(line))) return false;
  // A test may write a file of a source's name in a folder of its own, so there the name alone shows nothing.
  const makesFiles = lines.some((line) => MAKES_FILE.test(line));
  const names = files
    .filter(({ path }) => !makesFiles || path.includes("/"))
    .map(({ path }) => (makesFiles ? path : posix.basename(path)));
  const pathsIn = (line: string): string[] => line.replace(IMPORTS, "").match(/[\w./-]+/g) ?? [];
  const namesSource = (line: string): boolean =>
    /\w\.__file__|require\.resolve/.test(line) ||
    pathsIn(line).some((path) => names.some((name) => `/${path}`.endsWith(`/${name}`)));
  // With no function to gut, nothing else would find such a test out, so the path may stand on another line.
  const pathIsNear = functions.length === 0 && !makesFiles && lines.some(namesSource);
  return lines.some(
    (line) => READS_FUNCTION.test(line) || (READS_FILE.test(line) && (pathIsNear || namesSource(line))),
  );
}
