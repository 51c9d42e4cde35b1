import type { CodeChange } from "../code/code-change";
import type { ProofContext } from "../integrity/context";
import type { Measurement } from "../lines/measure-lines";
import { runOnMix } from "../run-on-mix";
import { ALL_TESTS, controlOf, focusOn } from "./focus";
import { type Trial, type TriedTest, tryOnOldCode } from "./on-old-code";
import type { ComparedTest } from "./test-changes";
import { testCommands } from "./test-runs";

/** Where probes made a test fail, the control is run again without them. */
export function wholeTrial(context: ProofContext, { probed }: Measurement): Trial {
  return { focus: ALL_TESTS, control: async () => probed?.runs ?? runOnMix(context, testCommands(context), []) };
}

/** Tries the new and changed tests on the old code: only their files, if they pass without the others. */
export async function tryNewTests(
  context: ProofContext,
  code: CodeChange,
  tests: ComparedTest[],
  whole: Trial,
): Promise<[TriedTest[], Trial]> {
  const files = new Set(tests.filter(({ change }) => change !== null).map(({ file }) => file));
  const focus = await focusOn(context, files);
  const control = focus.files && (await controlOf(context, focus));
  if (control !== undefined) {
    const trial: Trial = { focus, control: async () => control };
    const tried = await tryOnOldCode(context, code, tests, trial);
    // A changed fixture or helper may have made a test in any other file a new one.
    const reachesOthers = context.edits.some(
      ({ role, path }) => (role === "test" || role === "chosen") && !files.has(path),
    );
    if (!reachesOthers || tried.some(({ onOldCode }) => onOldCode !== "pass")) return [tried, trial];
  }
  return [await tryOnOldCode(context, code, tests, whole), whole];
}
