import { constants, existsSync } from "node:fs";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import { withSecretNames } from "../../agent/copilot/arguments";
import { backlogAround } from "../../backlog/paths";
import { hiddenCheckId } from "../../goal/check-id";
import { GoalError } from "../../goal/errors";
import { type CheckRun, describeCounts, type FileChange, type SnapshotId } from "../../goal/evidence";
import type { Goal } from "../../goal/goal";
import { redactCommand } from "../../goal/redact";
import { listSome, oneLine, plural } from "../../goal/text";
import type { HiddenCheckView } from "../../goal/view";
import { actorOf, isInsideCheck } from "../../integrations/requests/actor";
import { ProjectFiles } from "../../proof/project-files";
import { WORKING_FILES } from "../../proof/prove";
import { namesIn } from "../../store/files";
import { goalDir, makeRuntimeDir, stateHome } from "../../store/home";
import { goalToRead, type WhichFlags } from "../caller";
import { interruptible } from "../interruptible";
import { EXIT_CODES, note, print } from "../output";
import type { Invocation } from "../verb";

const NOT_RUN = "not run, since hidden checks run only for the person, once the others pass";

interface Verification {
  snapshot: SnapshotId;
  /** These files changed after the goal was completed. */
  changed: FileChange[];
  checks: Pick<CheckRun, "command" | "result" | "exitCode" | "counts" | "excerpt">[];
  /** They run only for the person, and only once the other checks pass. */
  hiddenChecks: HiddenCheckView[];
}

/** The proof holds when the files are those that it was made on, and every check passes on them again. */
export async function verify({ flags, json, env }: Invocation<WhichFlags>): Promise<number> {
  if (isInsideCheck(env))
    throw new GoalError("A check cannot verify a goal: that would run the checks again, without end.");
  const goal = goalToRead(flags, env);
  const { id, status, completion } = goal;
  if (completion === null) throw new GoalError(`Goal ${id} has no proof to verify: its status is ${status}.`);
  const proved = completion.snapshot;
  if (proved === null)
    throw new GoalError(`Goal ${id} has no proof to verify: it was closed with no record of the files.`);
  if (backlogAround(stateHome(env), goal.cwd) !== undefined && namesIn(goal.cwd).length === 0) {
    throw new GoalError(
      `Goal ${id} was committed as a backlog's item, and its copy has been removed. \`goalctl backlog status\` names its commit; run the checks there.`,
    );
  }

  const found = await interruptible((signal) =>
    withCopiedSnapshots(goal, env, (project) => checkAgain(project, goal, proved, actorOf(env) === "person", signal)),
  );
  const holds =
    found.changed.length === 0 &&
    found.checks.every(({ result }) => result === "pass") &&
    found.hiddenChecks.every(({ state }) => state === "pass" || state === "unrun");
  const { basis } = completion;
  const text = [
    holds ? `The proof holds on today's files (${basis}).` : "The proof does not hold on today's files.",
    ...describe(found),
  ].join("\n");
  print(json, { ok: holds, text, id, basis, provedSnapshot: proved, ...found }, text);
  return holds ? 0 : EXIT_CODES.error;
}

async function checkAgain(
  project: ProjectFiles,
  goal: Goal,
  proved: SnapshotId,
  forPerson: boolean,
  signal: AbortSignal,
): Promise<Verification> {
  const { settings, evidence } = goal;
  const before = await project.snapshot();
  const { snapshot, checks, hidden } = await project.prove(
    proved,
    WORKING_FILES,
    forPerson ? settings : { ...settings, hiddenCheck: [] },
    {
      until: "checks",
      baselineRuns: evidence.baseline?.runs,
      signal,
      onCheck: (command) => note(`Running ${oneLine(redactCommand(command), 200)}`),
      onProgress: () => note("Running the hidden checks"),
    },
  );
  return {
    snapshot,
    // A check may format or regenerate files, so the comparison uses the files from before it ran.
    changed: await project.changes(proved, before === proved ? snapshot : before),
    checks: checks.map(({ command, result, exitCode, counts, excerpt }) => ({
      command: redactCommand(command),
      result,
      exitCode,
      counts,
      excerpt,
    })),
    hiddenChecks: settings.hiddenCheck.map((_, at) => ({
      id: hiddenCheckId(at),
      state: hidden?.checks[at]?.state ?? "unrun",
    })),
  };
}

/** Works on a copy of the goal's snapshots, so that its own snapshots and logs stay as they are. */
async function withCopiedSnapshots<Result>(
  goal: Goal,
  env: NodeJS.ProcessEnv,
  work: (project: ProjectFiles) => Promise<Result>,
): Promise<Result> {
  if (!existsSync(goal.cwd)) throw new GoalError(`The goal's folder ${goal.cwd} does not exist.`);
  const stored = goalDir(stateHome(env), goal.id);
  const { dir, remove } = makeRuntimeDir();
  const copy = async (name: string, from: string, to: string): Promise<void> => {
    const options = { recursive: true, preserveTimestamps: true, mode: constants.COPYFILE_FICLONE };
    if (existsSync(join(from, name))) await cp(join(from, name), join(to, name), options);
  };
  try {
    await copy("snapshots", stored, dir);
    await copy("check-written", stored, dir);
    return await work(
      new ProjectFiles({ root: goal.cwd, dir, env: withSecretNames(env, goal.story.launch?.flags ?? []) }),
    );
  } finally {
    // The list of files that the checks wrote is kept, so that the next verification does not take them for edits.
    await copy("check-written", dir, stored).finally(remove);
  }
}

function describe({ changed, checks, hiddenChecks }: Verification): string[] {
  const names = changed.map(({ path, change }) => `${oneLine(path)} (${change})`);
  return [
    changed.length === 0
      ? "Files: the same."
      : `Files: ${plural(changed.length, "change")} since: ${listSome(names, 10)}.`,
    ...(checks.length + hiddenChecks.length === 0 ? ["Checks: the goal has none."] : []),
    ...checks.flatMap(({ command, result, counts, excerpt }) => [
      `Check: ${oneLine(command, 200)}: ${result}${counts === null ? "" : ` (${describeCounts(counts)})`}`,
      ...(result === "pass" || excerpt === "" ? [] : [excerpt.replace(/^/gm, "  ")]),
    ]),
    ...hiddenChecks.map(({ id, state }) => `Check: ${id}: ${state === "unrun" ? NOT_RUN : state}`),
  ];
}
