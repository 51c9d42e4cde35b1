import { GoalError, UsageError } from "../../goal/errors";
import type { SnapshotId } from "../../goal/evidence";
import type { Goal } from "../../goal/goal";
import { MASK } from "../../goal/known-secrets";
import { reviewedSnapshot } from "../../goal/steering";
import { oneLine, plural } from "../../goal/text";
import { localEngine } from "../../integrations/requests/dispatch";
import type { ProjectFiles } from "../../proof/project-files";
import { stateHome } from "../../store/home";
import { goalToRead, type WhichFlags } from "../caller";
import { diffText, showsColour } from "../diff-text";
import { note, print } from "../output";
import type { Invocation } from "../verb";

export async function diff({
  flags,
  json,
  env,
}: Invocation<WhichFlags & { pass?: string; sinceReview?: true; nameStatus?: true; patch?: true }>): Promise<number> {
  if (flags.patch && (json || flags.nameStatus))
    throw new UsageError("--patch prints raw bytes, so it takes neither --json nor --name-status.");
  if (flags.sinceReview && flags.pass !== undefined) throw new UsageError("Give --pass or --since-review, not both.");
  const engine = await localEngine(stateHome(env), goalToRead(flags, env).id, env);
  const { goal, project } = engine;
  const [from, end] =
    flags.pass !== undefined ? passSpan(goal, flags.pass) : flags.sinceReview ? reviewSpan(goal) : wholeSpan(goal);
  const to = end ?? (await project.snapshot());
  if (flags.patch) {
    if (process.stdout.isTTY) throw new UsageError("A patch is raw bytes: `goalctl diff --patch > goal.patch`.");
    process.stdout.write(await patchWithoutSecrets(project, from, to));
    return 0;
  }
  const files = await project.changes(from, to);
  const text = flags.nameStatus
    ? files.map(({ change, path }) => `${change.padEnd(8)} ${oneLine(path)}\n`).join("")
    : await engine.diff(from, to);
  const view = engine.record.view();
  // The lines' numbers are those of the files on which they were measured.
  const lines = view.snapshot === to ? view.lines : null;

  if (json)
    print(true, { ok: true, id: goal.id, from, to, files, lines, ...(!flags.nameStatus && { diff: text }) }, text);
  else if (files.length === 0) note("No file changed.");
  else process.stdout.write(flags.nameStatus ? text : diffText(text, lines, showsColour(env)));
  return 0;
}

async function patchWithoutSecrets(project: ProjectFiles, from: SnapshotId, to: SnapshotId): Promise<Buffer> {
  const found = await project.filesWithSecrets(from, to);
  for (const { path, isUnmasked } of found)
    note(
      `Warning: ${oneLine(path)} holds a secret, so the patch ${isUnmasked ? "leaves it out" : `has ${MASK} there`}.`,
    );
  const files = found.filter(({ isUnmasked }) => isUnmasked).map(({ path }) => path);
  return project.patch(from, await project.withFilesOf(to, { snapshot: from, files }));
}

type Span = [from: SnapshotId, to: SnapshotId | null];

function wholeSpan({ id, evidence: { baseline }, completion }: Goal): Span {
  if (baseline === null)
    throw new GoalError(
      `Goal ${id} has no saved copy of the files from before the work, so there is nothing to compare.`,
    );
  return [baseline.snapshot, completion?.snapshot ?? null];
}

function reviewSpan(goal: Goal): Span {
  const from = reviewedSnapshot(goal);
  if (from === null)
    throw new GoalError("You have not sent this goal back yet. `goalctl diff` shows the whole change.");
  return [from, wholeSpan(goal)[1]];
}

function passSpan({ history, progress: { passes } }: Goal, number: string): Span {
  const pass = history.find((entry) => entry.kind === "pass" && String(entry.pass) === number);
  if (pass === undefined)
    throw new UsageError(
      `There is no pass "${oneLine(number, 20)}": the goal has had ${plural(passes, "pass", "passes")}.`,
    );
  if (pass.from === null) throw new GoalError(`The files could not be read when pass ${number} began.`);
  return [pass.from, pass.to];
}
