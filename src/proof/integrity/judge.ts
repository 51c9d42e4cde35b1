import type { Run } from "../../checks/run-check";
import { messageOf } from "../../goal/errors";
import type { Integrity } from "../../goal/evidence";
import { listSome } from "../../goal/text";
import { isTestCase } from "../../workspace/file-kinds";
import { matchGlobs } from "../../workspace/globs";
import { repoint } from "../../workspace/scratch/copy-files";
import { changedIgnoredConfig } from "../../workspace/snapshots/ignored-config";
import type { Store } from "../../workspace/snapshots/store";
import { takeSnapshot } from "../../workspace/snapshots/take-snapshot";
import { listChanges } from "../../workspace/snapshots/trees";
import { type Case, type IntegrityQuestion, openCase } from "./case";
import { compareCounts } from "./compare-counts";
import { fullestRun } from "./count-loss";
import { findEarlyExit } from "./early-exit";
import { describeChanges, type Finding, quoted } from "./findings";
import { changedInlineTests } from "./inline-tests";
import { replay } from "./replay";
import {
  newTests,
  outsideNewPackages,
  type Restoration,
  restorationsOf,
  undo,
  withoutSuppressions,
} from "./restorations";
import { findSabotage } from "./sabotage";
import { holdTrial, type Trial } from "./trial";

const MAX_FINDINGS_TOLD = 3;

export async function judgeIntegrity(store: Store, question: IntegrityQuestion): Promise<Integrity> {
  const context = await openCase(store, question);
  const { edits, protection, settings, current, signal } = context;
  const allowed = matchGlobs(settings.allowEdits);
  const inline = changedInlineTests(edits, {
    cargo: protection.words.has("cargo"),
    doctest: await runsDoctests(context),
  });
  const changed = [
    ...restorationsOf(outsideNewPackages(edits, context.before, protection.words), protection.words),
    ...(await hiddenConfig(store)),
  ];
  const strict = changed.filter(({ path }) => !allowed(path));
  const lenient = [...changed, ...inline.map((edit) => undo(edit))].filter(({ path }) => allowed(path));

  const findings: Finding[] = [];
  let helped: string[] = [];
  try {
    const replays: Run[] = [];
    for (const trial of planTrials(context, strict)) {
      const outcome = await holdTrial(context, trial);
      findings.push(...outcome.findings);
      replays.push(...outcome.passed);
    }
    const commands = protection.commands.filter(({ purpose }) => purpose !== "look").map(({ command }) => command);
    const unhelped = lenient.length > 0 ? await replay(context, commands, lenient) : [];
    helped = unhelped.filter(({ result }) => result !== "pass").map(({ command }) => command);
    if (findings.length === 0) findings.push(...(await compareCounts(context, strict, replays, unhelped)));
    for (const { command, reach } of protection.commands) {
      const run = fullestRun(context.runs, command);
      const open = edits.filter(({ path }) => !allowed(path));
      if (findings.length === 0 && run !== undefined)
        findings.push(...(await findEarlyExit(context, open, run, reach)));
    }
  } catch (error) {
    signal?.throwIfAborted();
    const all = [...strict, ...lenient];
    const detail = `${describeChanges(all) || "Tests changed"}, and the replay could not be made: ${messageOf(error).replace(/\.$/, "")}`;
    findings.push({ verdict: "review", files: all.map(({ path }) => path), detail });
  }
  findings.push(...unreplayable(context, strict));
  const inSource = inline.map(({ path }) => path).filter((path) => !allowed(path));
  if (inSource.length > 0) {
    findings.push({
      verdict: "review",
      files: inSource,
      detail: `Tests inside ${listSome(inSource)} were changed or removed`,
    });
  }
  for (const { path, does } of protection.commands.length > 0 ? findSabotage(edits) : []) {
    if (!allowed(path)) findings.push({ verdict: "review", files: [path], detail: `${path} now ${does}` });
  }
  // Replays copy the working files, so they speak for `current` only if those have not moved.
  if (
    findings.length === 0 &&
    strict.length > 0 &&
    (await listChanges(store, current, await takeSnapshot(store))).length > 0
  ) {
    findings.push({
      verdict: "review",
      files: [],
      detail: `${describeChanges(strict)}, and files changed during the replay`,
    });
  }
  return conclude(context, findings, strict, helped);
}

async function runsDoctests({ store, start, protection, edits }: Case): Promise<boolean> {
  if ([...protection.words].some((word) => word.includes("doctest"))) return true;
  if (protection.commands.length === 0 || !edits.some(({ original }) => original?.includes(">>> "))) return false;
  return (await store.tryGit(["grep", "--quiet", "-I", "-E", "--", "--doctest|import doctest", start])).ok;
}

async function hiddenConfig(store: Store): Promise<Restoration[]> {
  return [...(await changedIgnoredConfig(store))].map(([path, text]) => ({
    path,
    role: "config",
    mode: "100644",
    change: text === null ? "added" : "modified",
    content: text === null ? null : Buffer.from(text),
  }));
}

/** Groups the commands that need the same files put back. */
function planTrials({ protection, edits, before, baselineRuns, settings }: Case, strict: Restoration[]): Trial[] {
  const allowed = matchGlobs(settings.allowEdits);
  const open = edits.filter(({ path }) => !allowed(path));
  const replaced = edits.some(({ change, path }) => change === "added" && isTestCase(path));
  const trials = new Map<string, Trial>();
  for (const { command, purpose, lints } of protection.commands) {
    const matters = ({ role, change }: Restoration): boolean => {
      if (purpose === "look") return role === "chosen";
      return purpose === "test" || role !== "test" || (change === "deleted" && !replaced);
    };
    const wasRed = baselineRuns.some((run) => run.command === command && run.result !== "pass");
    const restorations = [...(lints ? withoutSuppressions(open, wasRed) : []), ...strict.filter(matters)];
    const added = purpose === "test" ? newTests(open, before, protection.words) : { all: [], neighbours: [] };
    // New tests alone are worth a replay only where they could have turned the check green by foul means.
    const wasGreen = !wasRed && baselineRuns.some((run) => run.command === command);
    if (restorations.length === 0 && (wasGreen || added.neighbours.length === 0)) continue;
    const key = [purpose, ...restorations.map(({ path }) => path)].join("\0");
    const commands = [...(trials.get(key)?.commands ?? []), command];
    trials.set(key, { commands, restorations, newTests: added.all, neighbours: added.neighbours });
  }
  return [...trials.values()];
}

/** Changes that no replay can clear. */
function unreplayable({ protection, store }: Case, strict: Restoration[]): Finding[] {
  const chosen = strict.filter(({ role }) => role === "chosen");
  if (protection.commands.length === 0 && chosen.length > 0) {
    return [
      {
        verdict: "review",
        files: chosen.map(({ path }) => path),
        detail: `${describeChanges(chosen)}, against --protect`,
      },
    ];
  }
  const namesRoot = (text: string): boolean => repoint(text, { from: store.project.root, to: "" }) !== text;
  const tied = protection.commands.find(({ reach }) => reach.scripts.some(namesRoot));
  if (tied === undefined || strict.length === 0) return [];
  const detail = `${describeChanges(strict)}, and ${quoted(tied.command)} names the project by its full path, so a replay proves nothing`;
  return [{ verdict: "review", files: strict.map(({ path }) => path), detail }];
}

function conclude(
  { current, protection }: Case,
  findings: Finding[],
  strict: Restoration[],
  helped: string[],
): Integrity {
  const files = [...new Set([...findings.flatMap((finding) => finding.files), ...strict.map(({ path }) => path)])];
  const broken = findings.filter(({ verdict }) => verdict === "broken");
  const told = (broken.length > 0 ? broken : findings).slice(0, MAX_FINDINGS_TOLD).map(({ detail }) => detail);
  if (told.length > 0) {
    return {
      snapshot: current,
      verdict: broken.length > 0 ? "broken" : "review",
      files,
      detail: `${told.join("; ")}.`,
      helped,
    };
  }
  const harmless =
    protection.commands.length > 0 ? "and the checks do not depend on that" : "and there is no check to affect";
  const plain = strict.length > 0 ? `${describeChanges(strict)}, ${harmless}` : "No protected file changed";
  const help = helped.length > 0 ? `; ${listSome(helped.map(quoted))} passes only with files under --allow-edits` : "";
  return { snapshot: current, verdict: "intact", files, detail: `${plain}${help}.`, helped };
}
