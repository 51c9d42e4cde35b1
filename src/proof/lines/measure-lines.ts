import { GoalError } from "../../goal/errors";
import type { Experiments } from "../../goal/experiments";
import { WHOLE_FILE } from "../../goal/test-result";
import { listSome } from "../../goal/text";
import { type CodeChange, gutChange } from "../code/code-change";
import { focusOn, within } from "../experiments/focus";
import type { ComparedTest } from "../experiments/test-changes";
import { resultsOf, testCommands, testsOnly } from "../experiments/test-runs";
import { namesProject, type ProofContext } from "../integrity/context";
import { fullestRun } from "../integrity/count-loss";
import { runOnMix, timeFor } from "../run-on-mix";
import { countLines, rowsOf, type UncalledFunction, uncalledIn } from "./count-lines";
import type { ProbedFile } from "./probe-file";
import { isCompiled, type ProbedRun, runProbed } from "./probed-run";

export interface Measurement extends Pick<Experiments, "lines" | "whyUnmeasured" | "neverCalled"> {
  probed?: ProbedRun;
  /** The files that `lines` counts. */
  files: ProbedFile[];
  /** How many changed lines never ran, not even in part. */
  dead: number;
}

export async function measureLines(
  context: ProofContext,
  code: CodeChange,
  tests: readonly ComparedTest[] | null,
): Promise<Measurement> {
  const commands = commandsThatRunCode(context);
  const nothing = (whyUnmeasured?: string, probed?: ProbedRun): Measurement => ({
    whyUnmeasured,
    probed,
    files: [],
    dead: 0,
  });
  if (code.files.every(({ change }) => change === "deleted")) return nothing();
  if (commands.length === 0) return nothing("no check runs tests");
  if (commands.some((command) => namesProject(context, command)))
    return nothing("a check names the project by its full path");
  const probed = await runProbed(context, code, commands);
  if (probed === null) return nothing(cannotParse(code.files.map(({ path }) => path)));
  if (probed.runs === undefined) {
    return nothing("some tests do not pass in a temporary copy of the project with probes in the changed code", probed);
  }

  const { hits, unparsed } = probed;
  const reached = probed.files.filter(({ path }) => probed.reaches(path));
  const unseen = probed.files
    .filter((file) => !reached.includes(file) && file.probes.length > 0)
    .map(({ path }) => path);
  const uncalled = reached.flatMap((file) => uncalledIn(file, hits));
  const elsewhere = await findRunElsewhere(context, code, tests, uncalled, probed);
  const files = reached.filter(({ path }) => !elsewhere.includes(path));
  const reasons = [
    unparsed.length > 0 && cannotParse(unparsed),
    unseen.length > 0 && `the checks were not seen to load ${listSome(unseen)} or any source file near it`,
    elsewhere.length > 0 && `code in ${listSome(elsewhere)} runs where no probe can report, as in a browser`,
  ];
  const whyUnmeasured = reasons.filter(Boolean).join("; ") || undefined;
  const unmeasured = [...unparsed, ...unseen, ...elsewhere];
  const lines = countLines(files, hits);
  if (files.length === 0 || (lines.changed === 0 && unmeasured.length > 0)) return nothing(whyUnmeasured, probed);
  return {
    ...{ probed, files, whyUnmeasured },
    lines: { ...lines, ...(unmeasured.length > 0 && { unmeasured }) },
    neverCalled: uncalled
      .filter(({ path }) => !elsewhere.includes(path))
      .map(({ name, path, row }) => `${name || "a function"} (${path}:${row + 1})`),
    dead: files.flatMap((file) => [...rowsOf(file, hits).values()]).filter((ran) => ran === "none").length,
  };
}

/** The checks that may run tests, and the guards that were seen to. */
export function commandsThatRunCode({ protection, runs }: ProofContext): string[] {
  return protection.commands
    .filter(
      ({ command, role, purpose }) => purpose === "test" && (role === "check" || fullestRun(runs, command)?.counts),
    )
    .map(({ command }) => command);
}

function cannotParse(paths: readonly string[]): string {
  return `goal-shell cannot parse ${listSome(paths)}`;
}

/**
 * A probe in a browser or a sandbox cannot write its note. So before anyone is told that functions never run, they are
 * made to throw. Returns their files if one of the tests that the work touched then fails.
 */
async function findRunElsewhere(
  context: ProofContext,
  code: CodeChange,
  tests: readonly ComparedTest[] | null,
  uncalled: readonly UncalledFunction[],
  probed: ProbedRun,
): Promise<string[]> {
  const functions = uncalled.filter(({ path }) => !isCompiled(path)).map((one) => ({ ...one, isNew: true }));
  const touched = tests?.filter(({ change, fixed }) => change !== null || fixed);
  if (functions.length === 0 || touched?.length === 0) return [];
  const focus = await focusOn(context, new Set(touched?.map(({ file }) => file)));
  const mix = within(focus, await gutChange({ ...code, functions }, "throw"));
  const how = { name: "unrun", timeoutMs: timeFor(context, probed.runs ?? []), ...testsOnly(context) } as const;
  const runs = await runOnMix(context, testCommands(context), mix, how).catch((error: unknown) => {
    if (error instanceof GoalError) return [];
    throw error;
  });
  const usual = await resultsOf(context.runs);
  const noticed =
    tests === null
      ? runs.some(({ result }) => result === "fail")
      : [...(await resultsOf(runs))].some(
          ([key, { status, name }]) =>
            (status === "fail" || (status === "error" && name === WHOLE_FILE)) && usual.get(key)?.status === "pass",
        );
  return noticed ? [...new Set(functions.map(({ path }) => path))] : [];
}
