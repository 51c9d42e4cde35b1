import { ecosystemOf } from "../../ecosystems/registry";
import { type TestResult, WHOLE_FILE } from "../../goal/test-result";
import type { Mix } from "../../workspace/copies/mix";
import { withOnlyTests } from "../code/test-names";
import type { ProofContext } from "../integrity/context";
import { runOnMix, timeFor } from "../run-on-mix";
import { within } from "./focus";
import type { Trial, TriedTest } from "./on-old-code";
import type { ComparedTest } from "./test-changes";
import { resultsOf, testCommands, testsOnly } from "./test-runs";

/** The other tests are switched off, since in many runners one that crashes ends the whole run. */
export async function runGutted(
  context: ProofContext,
  gutted: Mix,
  all: readonly ComparedTest[],
  candidates: readonly TriedTest[],
  { focus, control }: Trial,
): Promise<Map<string, TestResult>> {
  const mix = new Map(gutted.map((file) => [file.path, file]));
  const wanted = candidates.map(({ file }) => file);
  for (const path of new Set(all.map(({ file }) => file))) {
    if (focus.mix.some((file) => file.path === path)) continue;
    const [mode, text] = [
      context.now.files.get(path)?.mode,
      mix.get(path)?.content?.toString() ?? (await context.now.text(path)),
    ];
    if (mode === undefined || mode === "120000" || text === null) continue;
    // A file may call gutted code as it loads, which would end the run before the candidates had their turn.
    const isSpare = context.protection.roleOf(path) === "test" && ecosystemOf(path)?.isUnneeded?.(path, text, wanted);
    const focused = isSpare ? "" : await withOnlyTests(path, text, candidates);
    if (focused !== text) mix.set(path, { path, mode, content: Buffer.from(focused) });
  }
  const runs = await runOnMix(context, testCommands(context), within(focus, [...mix.values()]), {
    name: "gutted",
    timeoutMs: timeFor(context, await control()),
    ...testsOnly(context),
  });
  const results = await resultsOf(runs);
  // A plain script is one test, and only its output tells a failed assertion from a failure to load.
  const assertion = runs.some(({ excerpt }) => excerpt.includes("AssertionError"));
  for (const result of results.values()) if (result.name === WHOLE_FILE) result.assertion ??= assertion;
  return results;
}
