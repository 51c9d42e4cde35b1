import type { Run } from "../checks/run-check";
import { USED_SERVICE } from "../checks/run-command";
import { GoalError } from "../goal/errors";
import type { CheckRun } from "../goal/evidence";
import type { ExperimentName } from "../goal/experiments";
import type { Confinement } from "../process/confinement/confiner";
import { findConfiner, howToGetConfinement } from "../process/confinement/find-confiner";
import { openServices } from "../process/confinement/services";
import type { CopyContext } from "./run-in-copy";

/** The network that a confined run gets. Undefined is a run that is not confined at all. */
export type Network = Confinement["network"] | undefined;

/** These mix only code that the person or the agent has already run. Every other experiment must be confined. */
const RUN_BEFORE: readonly string[] = ["control", "canary", "checks", "replay", "old-files", "baseline", "hidden"];
const REFUSED_WRITE = /\b(EROFS|EACCES|EPERM)\b|read-only file system|permission denied|operation not permitted/i;
const NEEDS_NETWORK =
  "the checks need this machine's network, as for a database, and old or altered code gets it only with --confine files";
const WRITES_OUTSIDE =
  "the checks write outside the project and $TMPDIR, and old or altered code may do that only with --confine off";

export interface ConfinedContext extends CopyContext {
  runs: readonly CheckRun[];
  /** The commands whose control has passed under the strictest confinement. */
  selfContained?: Set<string>;
}

export interface Trial {
  name: ExperimentName;
  commands: readonly string[];
  run(network: Network): Promise<Run[]>;
  /** Runs the same commands on the new files. */
  control(network: Network): Promise<Run[]>;
}

/** Runs an experiment as `--confine` allows. Throws a `GoalError`, with the way out, where it may not run. */
export async function runConfined(context: ConfinedContext, { name, commands, run, control }: Trial): Promise<Run[]> {
  const { confine = "auto", confineChecks } = context.settings;
  if (confine === "off") return run(confineChecks ? "machine" : undefined);
  const confiner = await findConfiner(context.store.project.env);
  if (confiner === undefined) {
    if (RUN_BEFORE.includes(name)) return run(undefined);
    throw new GoalError(`this machine cannot confine old or altered code; ${howToGetConfinement()}`);
  }
  const strictest = confine === "files" ? "machine" : "own";
  const areWhole = (runs: readonly Run[]): boolean => runs.every((one) => isWhole(one, context));
  const isSelfContained = commands.every((command) => context.selfContained?.has(command));
  // Where a service cannot be closed, the new code must first show that the checks leave it alone.
  if (strictest === "own" && !RUN_BEFORE.includes(name) && !isSelfContained && openServices(confiner) !== undefined)
    if ((await control(strictest)).some(({ excerpt }) => excerpt.includes(USED_SERVICE)))
      throw new GoalError(NEEDS_NETWORK);
  const runs = await run(strictest);
  if (areWhole(runs)) {
    if (name === "control") context.selfContained = new Set([...(context.selfContained ?? []), ...commands]);
    return runs;
  }
  // A red run says something about the code only if the confinement is not what made it red.
  if (isSelfContained) return runs;
  if (areWhole(await control(strictest))) return runs;
  const withNetwork = await control("machine");
  if (areWhole(withNetwork)) {
    if (RUN_BEFORE.includes(name)) return run("machine");
    throw new GoalError(NEEDS_NETWORK);
  }
  if (!withNetwork.some(({ result, excerpt }) => result !== "pass" && REFUSED_WRITE.test(excerpt))) return runs;
  // The checks on the new files are just what runs in the person's own folder.
  if (name === "checks" && !confineChecks) return run(undefined);
  if (RUN_BEFORE.includes(name)) return runs;
  throw new GoalError(WRITES_OUTSIDE);
}

/** Many suites skip the tests whose server they cannot reach, and pass. */
function isWhole({ command, result, counts }: Run, { baselineRuns, runs }: ConfinedContext): boolean {
  const usual = [...baselineRuns, ...runs].filter((one) => one.command === command && one.counts);
  const skipsMore = usual.length > 0 && usual.every((one) => (counts?.skipped ?? 0) > (one.counts?.skipped ?? 0));
  return result === "pass" && !skipsMore;
}
