import { posix } from "node:path";
import type { Run } from "../../checks/run-check";
import { GoalError } from "../../goal/errors";
import type { Lines } from "../../goal/lines";
import { redact } from "../../goal/redact";
import { DEFAULT_MUTANTS } from "../../goal/settings";
import { isRed, WHOLE_FILE } from "../../goal/test-result";
import { oneLine } from "../../goal/text";
import { awakeMs } from "../../process/clock";
import { focusOn, within } from "../experiments/focus";
import { judgeByTests, resultsOf, testsOnly } from "../experiments/test-runs";
import type { ProofContext } from "../integrity/context";
import { runOnMix, timeFor } from "../run-on-mix";
import type { Hits } from "./count-lines";
import { commandsThatRunCode, type Measurement } from "./measure-lines";
import { applyMutation, type Mutation } from "./mutations";
import type { ProbedFile } from "./probe-file";

interface Mutant extends Mutation {
  path: string;
  /** What the probes noted about the tests that run its line. */
  ranBy: ReadonlySet<string>;
}

/**
 * All of a claim's experiments get this share of the time of the checks themselves, which keeps the claim within three
 * plain runs. A quick suite gets the minimum.
 */
const TIME = { share: 1.8, leastMs: 40_000 };

/** Tries mutants on changed lines that ran, for as long as the time since `started` allows. */
export async function tryMutants(
  context: ProofContext,
  { probed, files }: Measurement,
  started: number,
): Promise<Pick<Lines, "survivors" | "mutants">> {
  const { settings, now, store } = context;
  const most = Math.min(settings.mutants ?? DEFAULT_MUTANTS, machinesLimit(store.project.env));
  const result = { survivors: [] as Lines["survivors"], mutants: 0 };
  const commands = commandsThatRunCode(context).filter((command) => command !== settings.measure);
  if (probed?.runs === undefined || most === 0 || commands.length === 0) return result;
  const plain = durationOf(context.runs);
  // Whoever asks for more than the default wants them tried.
  const deadline = started + Math.max(plain * TIME.share, TIME.leastMs) + Math.max(most - DEFAULT_MUTANTS, 0) * plain;
  const tests = [...(await resultsOf(context.runs)).values()];
  const testFiles = [...new Set(tests.map(({ file }) => file))];

  let tried = 0;
  for (const mutant of likeliestFirst(files, probed.hits)) {
    if (tried === most) break;
    const { path, row, was } = mutant;
    const focus = await focusOn(context, filesNamedBy(mutant.ranBy, testFiles));
    const share = focus.files ? tests.filter(({ file }) => focus.files?.has(file)).length / tests.length : 1;
    const left = deadline - awakeMs();
    if (plain * share > left) continue;
    tried += 1;
    const content = Buffer.from(applyMutation((await now.text(path)) ?? "", mutant));
    const mix = within(focus, [{ path, mode: now.files.get(path)?.mode ?? "", content }]);
    const runs = await runOnMix(context, commands, mix, {
      name: "mutant",
      timeoutMs: Math.ceil(Math.min(left, timeFor(context, probed.runs, share))),
      ...testsOnly(context),
      // With all tests there, any failure is the mutant's doing.
      ...(focus.files && judgeByTests(context.runs, focus.files)),
    }).catch((error: unknown) => {
      if (!(error instanceof GoalError)) throw error;
    });
    if (runs === undefined) break;
    const survived = runs.every(({ result: ending }) => ending === "pass");
    if (survived) result.survivors.push({ file: path, line: row + 1, was: oneLine(redact(was), 80), now: mutant.now });
    if (survived || (await isNoticed(runs))) result.mutants += 1;
  }
  result.survivors.sort((one, other) => one.file.localeCompare(other.file) || one.line - other.line);
  return result;
}

function machinesLimit({ GOAL_SHELL_MAX_MUTANTS: given = "" }: NodeJS.ProcessEnv): number {
  return /^\d+$/.test(given) ? Number(given) : Number.POSITIVE_INFINITY;
}

/** One mutant a line. Each function gets its first before any gets a second. */
function likeliestFirst(files: readonly ProbedFile[], hits: Hits): Mutant[] {
  const all = files.flatMap(({ path, probes }) =>
    probes.flatMap(({ id, mutations, within: around }) => {
      const ranBy = hits.get(id);
      return ranBy === undefined
        ? []
        : mutations.map((one) => ({ ...one, path, ranBy, place: `${path} ${around?.start}` }));
    }),
  );
  const [lines, turns] = [new Set<string>(), new Map<string, number>()];
  return all
    .sort((one, other) => one.rank - other.rank)
    .filter(({ path, row }) => !lines.has(`${path} ${row}`) && lines.add(`${path} ${row}`))
    .map((mutant) => {
      const turn = turns.get(mutant.place) ?? 0;
      turns.set(mutant.place, turn + 1);
      return { ...mutant, turn };
    })
    .sort((one, other) => one.rank + one.turn - (other.rank + other.turn));
}

/** The test files that the notes name. None if any note names no test file, since any test may then run the line. */
function filesNamedBy(notes: ReadonlySet<string>, testFiles: readonly string[]): Set<string> {
  const endsIn = (one: string, other: string): boolean => `/${one}`.endsWith(`/${other}`);
  const named = [...notes].map((note) =>
    testFiles.filter((file) =>
      note.endsWith("/*")
        ? !file.includes("/") || endsIn(note, `${posix.dirname(file)}/*`)
        : note !== "" && file !== "" && (endsIn(note, file) || endsIn(file, note)),
    ),
  );
  return new Set(named.some((files) => files.length === 0) ? [] : named.flat());
}

/** A mutant that hangs, or does not compile, shows nothing. */
async function isNoticed(runs: readonly Run[]): Promise<boolean> {
  const results = [...(await resultsOf(runs)).values()];
  if (results.length === 0) return runs.some(({ result, excerpt }) => result === "fail" && /assert/i.test(excerpt));
  return results.some((test) => isRed(test) && (test.name !== WHOLE_FILE || test.status === "fail"));
}

function durationOf(runs: readonly Run[]): number {
  return runs.reduce((sum, { durationMs }) => sum + durationMs, 0);
}
