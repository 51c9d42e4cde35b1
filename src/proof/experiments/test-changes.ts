import { readTests } from "../../checks/results/stored";
import { isRed, type TestResult, testKey, WHOLE_FILE } from "../../goal/test-result";
import { type DeclaredTest, declaredTests } from "../code/declared-tests";
import { declarationOf } from "../code/test-names";
import type { ProofContext } from "../integrity/context";
import { fullestRun } from "../integrity/count-loss";
import { textsOf } from "../integrity/edits";

export interface ComparedTest extends TestResult {
  /** Whether a check runs it, and not only a guard. */
  inCheck: boolean;
  change: "added" | "changed" | null;
  fixed: boolean;
  /** Known only in a file that the work changed. */
  declared: DeclaredTest | undefined;
}

/** Compares today's results with the baseline's, by name. Null where no runner gave results by test. */
export async function compareTests(context: ProofContext): Promise<ComparedTest[] | null> {
  const { protection, runs, baselineRuns } = context;
  if (runs.every(({ tests }) => tests === undefined)) return null;
  const compared = new Map<string, ComparedTest>();
  const declarations = await readDeclarations(context);
  const oldCode = new Set([...declarations.values()].flatMap(({ before }) => before.map(({ essence }) => essence)));
  for (const { command, role } of protection.commands) {
    const [baseline, run] = [fullestRun(baselineRuns, command), fullestRun(runs, command)];
    const now = run === undefined ? null : await readTests(run);
    if (baseline === undefined || now === null) continue;
    const earlier = await readTests(baseline);
    // A baseline lists every old test unless it stopped early, or its runner gave only counts.
    const listsAll = baseline.exitCode === 0 && (earlier !== null || (baseline.counts?.passed ?? 0) === 0);
    const before = new Map((earlier ?? []).map((test) => [testKey(test), test]));
    const today = new Set(now.map(testKey));
    const gone = new Map([...before].flatMap(([key, test]) => (today.has(key) ? [] : [[test.name, test] as const])));
    for (const test of now.filter((one) => !compared.has(testKey(one)))) {
      const file = declarations.get(test.file);
      const declared = file && declarationOf(test.name, file.now);
      const old = before.get(testKey(test)) ?? (test.name === WHOLE_FILE ? undefined : gone.get(test.name));
      const edited =
        declared !== undefined && !oldCode.has(declared.essence) && !(old && onlyCasesChanged(test, declared, file));
      const wasDeclared = file === undefined || file.before.some(({ title }) => title === declared?.title);
      const added = old === undefined && (listsAll || (!wasDeclared && (edited || file?.isNew === true)));
      const then = old ?? before.get(testKey({ name: WHOLE_FILE, file: test.file }));
      compared.set(testKey(test), {
        ...test,
        inCheck: role === "check",
        change: added ? "added" : edited ? "changed" : null,
        fixed: !added && test.status === "pass" && then !== undefined && isRed(then),
        declared,
      });
    }
  }
  return compared.size === 0 ? null : [...compared.values()];
}

/** An old case of a parameterised test has not changed because its list gained another. */
function onlyCasesChanged({ name }: TestResult, { title, statements }: DeclaredTest, file?: Declarations): boolean {
  const sameBody = (old: DeclaredTest): boolean => old.title === title && old.statements.join() === statements.join();
  return name.endsWith("]") && (file?.before.some(sameBody) ?? false);
}

interface Declarations {
  isNew: boolean;
  before: DeclaredTest[];
  now: DeclaredTest[];
}

async function readDeclarations({ edits }: ProofContext): Promise<Map<string, Declarations>> {
  const files = new Map<string, Declarations>();
  for (const edit of edits) {
    const [original, current] = textsOf(edit);
    const [before, now] = [await declaredTests(edit.path, original), await declaredTests(edit.path, current)];
    files.set(edit.path, { isNew: edit.change === "added", before, now });
  }
  return files;
}
