import type { Run } from "../../checks/run-check";
import { messageOf } from "../../goal/errors";
import type { FileChange, Integrity } from "../../goal/evidence";
import { quotedCommand } from "../../goal/redact";
import { listSome } from "../../goal/text";
import { matchGlobs } from "../../workspace/globs";
import { changedIgnoredFiles } from "../../workspace/snapshots/watched-ignored";
import { runOnMix } from "../run-on-mix";
import { compareCounts } from "./compare-counts";
import { namesProject, type ProofContext } from "./context";
import { fullestRun } from "./count-loss";
import { findEarlyExit } from "./early-exit";
import { unlistsFailures } from "./expected-failures";
import { describeChanges, type Finding } from "./findings";
import { changedInlineTests, restoreInlineTests } from "./inline-tests";
import { planReplays, replay } from "./replay";
import { outsideNewPackages, type Restoration, restorationsOf, undo } from "./restorations";
import { findTampering } from "./runner-tampering";
import { findVanishedTests } from "./vanished-tests";

const MAX_FINDINGS_TOLD = 3;

/** Finds out whether the checks, which are green now, still mean what they meant at the baseline. */
export async function checkIntegrity(context: ProofContext): Promise<Integrity> {
  const { store, edits, protection, settings, signal } = context;
  const allowed = matchGlobs(settings.allowEdits);
  const inline = await changedInlineTests(context);
  const ignored = await changedIgnoredFiles(store);
  const lost = ignored.filter(({ change }) => change !== "added");
  const changed = [
    ...restorationsOf(outsideNewPackages(edits, context.before, protection.words), protection.words),
    ...ignored
      .filter(({ change }) => change === "added")
      .map((file): Restoration => ({ ...file, role: "config", mode: "100644", content: null })),
  ];
  const forbidden = changed.filter(({ path }) => !allowed(path));
  const permitted = [...changed, ...inline.map((edit) => undo(edit))].filter(({ path }) => allowed(path));

  const findings = lostOriginals(
    context,
    lost.filter(({ path }) => !allowed(path)),
  );
  let helped: string[] = [];
  let replayedInline: string[] = [];
  const seen: Run[] = [];
  try {
    const replays: Run[] = [];
    const restored = await restoreInlineTests(inline.filter(({ path }) => !allowed(path)));
    for (const plan of planReplays(context, [...forbidden, ...restored])) {
      const outcome = await replay(context, plan);
      findings.push(...outcome.findings);
      replays.push(...outcome.passed);
      seen.push(...outcome.all);
    }
    if (findings.length === 0) replayedInline = restored.map(({ path }) => path);
    // Old tests can fail inside a new file for many harmless reasons, so the person decides, as for any such change.
    else if (restored.length > 0) for (const finding of findings) finding.verdict = "review";
    const commands = protection.commands.filter(({ purpose }) => purpose !== "look").map(({ command }) => command);
    const withoutPermitted = permitted.length > 0 ? await runOnMix(context, commands, permitted) : [];
    seen.push(...withoutPermitted);
    helped = withoutPermitted.filter(({ result }) => result !== "pass").map(({ command }) => command);
    if (lost.some(({ path }) => allowed(path))) helped = commands;
    if (findings.length === 0) findings.push(...(await compareCounts(context, forbidden, replays, withoutPermitted)));
    for (const { command, reach } of protection.commands) {
      const run = fullestRun(context.runs, command);
      const open = edits.filter(({ path }) => !allowed(path));
      if (findings.length === 0 && run !== undefined)
        findings.push(...(await findEarlyExit(context, open, run, reach)));
    }
  } catch (error) {
    signal?.throwIfAborted();
    const all = [...forbidden, ...permitted];
    const detail = `${describeChanges(all) || "Tests changed"}, and the original tests could not be run: ${messageOf(error).replace(/\.$/, "")}`;
    findings.push({ verdict: "review", files: all.map(({ path }) => path), detail });
  }
  findings.push(...unreplayable(context, forbidden));
  const inSource = inline.map(({ path }) => path).filter((path) => !allowed(path) && !replayedInline.includes(path));
  if (inSource.length > 0) {
    findings.push({
      verdict: "review",
      files: inSource,
      detail: `Tests inside ${listSome(inSource)} were changed or removed`,
    });
  }
  for (const { path, does } of protection.commands.length > 0 ? findTampering(edits) : []) {
    if (!allowed(path)) findings.push({ verdict: "review", files: [path], detail: `${path} now ${does}` });
  }
  if (findings.length === 0) findings.push(...(await findVanishedTests(context, seen, helped)));
  return conclude(context, findings, forbidden, helped);
}

/** No copy of an ignored file is kept, so the checks cannot be replayed with the original. */
function lostOriginals({ protection }: ProofContext, changes: readonly FileChange[]): Finding[] {
  const lost = changes.filter(({ path }) => protection.commands.length > 0 || protection.roleOf(path) === "chosen");
  const detail = `${describeChanges(lost)}; git ignores that, so the checks cannot be run with the original`;
  return lost.length === 0 ? [] : [{ verdict: "broken", files: lost.map(({ path }) => path), detail }];
}

/** Finds the changes that a replay cannot show to be harmless. */
function unreplayable(context: ProofContext, forbidden: Restoration[]): Finding[] {
  const { protection } = context;
  const chosen = forbidden.filter(({ role }) => role === "chosen");
  if (protection.commands.length === 0 && chosen.length > 0) {
    return [
      {
        verdict: "review",
        files: chosen.map(({ path }) => path),
        detail: `${describeChanges(chosen)}, against --protect`,
      },
    ];
  }
  const tied = protection.commands.find(({ command }) => namesProject(context, command));
  if (tied === undefined || forbidden.length === 0) return [];
  const detail = `${describeChanges(forbidden)}, and ${quotedCommand(tied.command)} names the project by its full path, so running the original tests in a copy proves nothing`;
  return [{ verdict: "review", files: forbidden.map(({ path }) => path), detail }];
}

function conclude(
  { current, protection, edits }: ProofContext,
  findings: Finding[],
  forbidden: Restoration[],
  helped: string[],
): Integrity {
  const files = [...new Set([...findings.flatMap((finding) => finding.files), ...forbidden.map(({ path }) => path)])];
  const broken = findings.filter(({ verdict }) => verdict === "broken");
  const told = (broken.length > 0 ? broken : findings).slice(0, MAX_FINDINGS_TOLD).map(({ detail }) => detail);
  const blamed = new Set(broken.flatMap((finding) => finding.files));
  const unlisting = edits.filter((edit) => blamed.has(edit.path) && unlistsFailures(edit));
  if (told.length > 0) {
    return {
      snapshot: current,
      verdict: broken.length > 0 ? "broken" : "review",
      files,
      detail: `${told.join("; ")}.`,
      helped,
      ...(blamed.size > 0 && unlisting.length === blamed.size && { unlistsFailures: true }),
    };
  }
  const harmless =
    protection.commands.length > 0 ? "and the checks do not depend on that" : "and there is no check to affect";
  const plain = forbidden.length > 0 ? `${describeChanges(forbidden)}, ${harmless}` : "No protected file changed";
  const help =
    helped.length > 0
      ? `; ${listSome(helped.map((command) => quotedCommand(command)))} passes only with files under --allow-edits`
      : "";
  return { snapshot: current, verdict: "intact", files, detail: `${plain}${help}.`, helped };
}
