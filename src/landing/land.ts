// What lands is what was proved: the one way from finished work to a commit on top of other work.

import type { CheckRun } from "../goal/evidence";
import type { Basis } from "../goal/records";
import { quotedCommand } from "../goal/redact";
import { commandsOf, type Settings } from "../goal/settings";
import { listSome, oneLine } from "../goal/text";
import type { Proof } from "../proof/prove";
import { fields } from "../workspace/git";
import { mergeTrees, SIDE_NAMES } from "../workspace/merge-trees";
import type { Repo } from "../workspace/repo";
import { commitTree, messageOfCommit } from "./commit";
import { proveTree, type Site } from "./prove-tree";

/** Finished work. Its commands are for the person's folder. */
export interface Candidate {
  /** The work and its message, as one commit on the files that it was audited against. */
  commit: string;
  basis: Basis;
  /** Whether an Inspector passed it. None is asked again, since landing costs no credits. */
  wasInspected: boolean;
  settings: Settings;
  /** `--allow-failing` is judged against these where no new baseline is taken. */
  baselineRuns?: readonly CheckRun[];
  acceptedTests?: string[];
}

/** Why work cannot land. `guards` are the commands that fail, and `output` is theirs. Hidden checks are in neither. */
export interface Refusal {
  reason: string;
  output: string;
  guards: string[];
}

/** `audit` says what was found on the merged files. It is null if there was nothing to merge with. */
export type Landed = { commit: string; basis: Basis; audit: string | null };

/**
 * Makes the commit that has the work on top of `onto`, and moves no branch. Its files are always checked in a fresh
 * copy. If they had to be merged, they are audited anew, unless the person approved the work.
 */
export async function land(
  site: Site,
  candidate: Candidate,
  onto: string,
  parents: string[] = [onto],
): Promise<Landed | Refusal> {
  const { repo, signal } = site;
  const { commit, settings } = candidate;
  const { tree, conflicts, isMerged } = await applyCommit(repo, commit, onto);
  if (conflicts.length > 0)
    return refusal(`The work conflicts with what landed before it, in ${namePaths(conflicts)}.`);
  const marked = await filesWithOurMarkers(repo, onto, tree);
  if (marked.length > 0) return refusal(`The work has conflict markers left in ${namePaths(marked)}.`);

  let { basis } = candidate;
  let audit: string | null = null;
  if (commandsOf(settings).length + settings.hiddenCheck.length > 0) {
    const isWhole = isMerged && basis !== "approved";
    const depth = isWhole
      ? { acceptedTests: candidate.acceptedTests }
      : ({ until: "checks", baselineRuns: candidate.baselineRuns } as const);
    const proof = await proveTree(site, { onto, tree, settings, ...depth });
    const where = isMerged ? "once it is merged with what landed before it" : "on the files that would be committed";
    const failure = failureOf(proof, where);
    if (failure !== undefined) return failure;
    const now = isWhole ? basisOf(proof, candidate) : basis;
    if (now === undefined) return refusal(`The work passed alone, but not ${where}. ${proof.reason}`);
    basis = now;
    if (isMerged) audit = `On the merged files: ${proof.cause === basis ? proof.reason : "the checks pass."}`;
  }
  const message = (await messageOfCommit(repo, commit)).replace(/^Basis: \w+$/m, `Basis: ${basis}`);
  const made = await commitTree(repo, { tree, parents, message }, { timeoutMs: settings.checkTimeout, signal });
  return { commit: made, basis, audit };
}

export async function applyCommit(
  repo: Repo,
  commit: string,
  onto: string,
): Promise<{ tree: string; conflicts: string[]; isMerged: boolean }> {
  const names = [`${commit}^{tree}`, `${commit}^`, `${commit}^^{tree}`, `${onto}^{tree}`];
  const [tree = "", base = "", before, now] = (await repo.line(["rev-parse", ...names])).split("\n");
  if (before === now) return { tree, conflicts: [], isMerged: false };
  return { ...(await mergeTrees(repo, { bases: [base], ours: onto, theirs: commit })), isMerged: true };
}

/** The failure of a check, if there was one. `where` says on which files. */
export function failureOf({ checks, hidden }: Proof, where: string): Refusal | undefined {
  const failed = checks.find(({ state }) => state !== "pass");
  if (failed !== undefined) {
    const reason = `The work passed alone, but ${quotedCommand(failed.command)} fails ${where}.`;
    return { reason, output: failed.excerpt, guards: [failed.command] };
  }
  const state = hidden?.checks.find((each) => each.state === "fail" || each.state === "unusable")?.state;
  return (
    state && refusal(`The work passed alone, but a hidden check ${state === "fail" ? "fails" : "cannot run"} ${where}.`)
  );
}

export function refusal(reason: string): Refusal {
  return { reason, output: "", guards: [] };
}

/** Where the runs no longer show that the work does anything, and raise no doubt, the Inspector's verdict stands. */
function basisOf({ basis, cause, integrity, hidden }: Proof, { wasInspected, settings }: Candidate): Basis | undefined {
  if (basis !== null && cause === basis) return basis;
  const isSound = integrity?.verdict === "intact" && !hidden?.checks.some(({ state }) => state !== "pass");
  return isSound && wasInspected && settings.minBasis === "inspected" ? "inspected" : undefined;
}

/** Even the person's approval does not land these. */
async function filesWithOurMarkers(repo: Repo, onto: string, tree: string): Promise<string[]> {
  const markers = `^(<{7,} ${SIDE_NAMES.ours}|>{7,} ${SIDE_NAMES.theirs})`;
  return fields(
    await repo.git(["diff-tree", "-r", "-z", "--name-only", "--diff-filter=AM", `-G${markers}`, onto, tree]),
  );
}

export function namePaths(paths: readonly string[]): string {
  return oneLine(listSome(paths), 300);
}
