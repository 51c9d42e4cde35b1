import { posix } from "node:path";
import { GoalError } from "../goal/errors";
import type { Obstacle } from "../goal/evidence";
import { commandsOf } from "../goal/settings";
import { listSome, oneLine } from "../goal/text";
import { isBuildOutput, isSource } from "../workspace/file-kinds";
import { commitsWithSecrets } from "../workspace/snapshots/committed-secrets";
import { describeLeftOut, findLeftOut, type LeftOut } from "../workspace/snapshots/left-out";
import { describeAdded, filesWithSecrets } from "../workspace/snapshots/masked-files";
import type { Store } from "../workspace/snapshots/store";
import { listChanges, readBlobs } from "../workspace/snapshots/trees";
import { findSyntaxErrors, findUninstallable, type Texts } from "./broken-files";
import { type IntegrityQuestion, readContext } from "./integrity/context";
import { runOnMix } from "./run-on-mix";

export interface ObstacleQuestion extends IntegrityQuestion {
  /** The work is to leave its folder, and so the ignored files there. A workflow says so in the environment. */
  willLeave?: boolean;
  /** An ignored file that the person has committed all the same leaves with the work. */
  isCommitted?(path: string): boolean;
  personsOwnFiles?: () => Promise<string[]>;
  /** No commit that was made in a copy leaves it. */
  inCopy?: boolean;
  /** When the work began, and when its checks last did. */
  times?: { createdAt: number; checkedAt: number };
}

const MARKER = /^(?:<{7}|>{7})(?: |\r?$)/gm;

export async function findObstacle(store: Store, question: ObstacleQuestion): Promise<Obstacle | null> {
  const { current: snapshot, willLeave, times } = question;
  const secrets =
    (await describeAdded(await filesWithSecrets(store, question.baseline, snapshot), question.personsOwnFiles)) ??
    (await describeAdded(times && !question.inCopy ? await commitsWithSecrets(store, times.createdAt) : []));
  if (secrets !== undefined) return { snapshot, cause: "holds-secret", detail: secrets };
  const texts = await changedTexts(store, question);
  const markers = (text: string): number => text.match(MARKER)?.length ?? 0;
  const marked = texts.filter(({ before, after }) => markers(after) > markers(before)).map(({ path }) => path);
  if (marked.length > 0)
    return {
      snapshot,
      cause: "conflict-markers",
      detail: `conflict markers are left in ${oneLine(listSome(marked), 300)}`,
    };
  const errors = await findSyntaxErrors(texts, store.project.env, question.signal);
  if (errors.length > 0)
    return { snapshot, cause: "syntax-error", detail: `there is a syntax error at ${oneLine(listSome(errors), 300)}` };
  const { edited, undeclared } = await findUninstallable(store, question, texts);
  if (edited.length > 0) {
    const detail = `an installed package was edited (${oneLine(listSome(edited), 300)}), and that would not survive an install`;
    return { snapshot, cause: "edited-package", detail };
  }
  if (undeclared.length > 0) {
    const detail = `the work loads a new package that no manifest asks for (${oneLine(listSome(undeclared), 300)}), and that would not survive an install`;
    return { snapshot, cause: "edited-package", detail };
  }
  const leaves = willLeave || store.project.env.GOAL_SHELL_FOR_PATCH === "1";
  if (!leaves || times === undefined) return null;

  const made = (await findLeftOut(store, times.createdAt)).filter(
    ({ isPersons, path }) => !isPersons && !question.isCommitted?.(path),
  );
  const loaded = made.filter((file) => file.changedAt < times.checkedAt && isLoadedBy(texts, file));
  const needed = loaded.length > 0 ? loaded : await neededByChecks(store, question, made).catch(noCopy);
  if (needed.length === 0) return null;
  const names = await describeLeftOut(
    store,
    needed.map(({ path }) => path),
  );
  return {
    snapshot,
    cause: "needs-ignored-file",
    detail: `the work needs ${names}, and no commit holds an ignored file`,
  };
}

async function changedTexts(store: Store, { baseline, current }: IntegrityQuestion): Promise<Texts[]> {
  const changes = (await listChanges(store, baseline, current)).filter(({ change }) => change !== "deleted");
  const blobs = await readBlobs(
    store,
    changes.flatMap(({ before, after }) => [before.blob, after.blob]),
  );
  const text = (blob: string): string => blobs.get(blob)?.toString() ?? "";
  return changes.map(({ path, before, after }) => ({ path, before: text(before.blob), after: text(after.blob) }));
}

/** Whether changed code has come to name this source file, as in `lib/vat` or `lib.vat`. No test may load either. */
function isLoadedBy(texts: readonly Texts[], { path }: LeftOut): boolean {
  const { dir, name } = posix.parse(path);
  const code = texts.filter((each) => isSource(each.path));
  const isCompiled = isBuildOutput(path) || code.some((each) => posix.parse(each.path).name === name);
  if (!isSource(path) || isCompiled) return false;
  const names = ["/", "."].map((separator) => `${posix.basename(dir) || "."}${separator}${name}`);
  return code.some(({ before, after }) => names.some((each) => after.includes(each) && !before.includes(each)));
}

/** The files, if the checks pass in a copy with them and fail in one without. Those that the failure names come alone. */
async function neededByChecks(store: Store, question: IntegrityQuestion, files: LeftOut[]): Promise<LeftOut[]> {
  const commands = commandsOf(question.settings);
  if (files.length === 0 || commands.length === 0 || question.runs.some(({ result }) => result !== "pass")) return [];
  const context = await readContext(store, question);
  const without = files.map(({ path }) => ({ path, mode: "0", content: null }));
  const failed = (await runOnMix(context, commands, without, { name: "control" })).find(
    ({ result }) => result !== "pass",
  );
  if (failed === undefined || (await runOnMix(context, [failed.command], []))[0]?.result !== "pass") return [];
  const named = files.filter(({ path }) => failed.excerpt.includes(path.replace(/(?<=.)\.\w+$/, "")));
  return named.length > 0 ? named : files;
}

/** An experiment that cannot run shows nothing. */
function noCopy(error: unknown): LeftOut[] {
  if (error instanceof GoalError) return [];
  throw error;
}
