import { rootOf } from "../../../engine/open-goal";
import { UsageError } from "../../../goal/errors";
import type { Settings } from "../../../goal/settings";
import { oneLine, plural } from "../../../goal/text";
import { reportToActions, withoutCommands } from "../../../integrations/workflow/report-to-actions";
import { type ChangeReport, outcomeOf, reportOf } from "../../../proof/change-report";
import { renderChangeReport } from "../../../proof/change-report-text";
import { ProjectFiles } from "../../../proof/project-files";
import { makeRuntimeDir } from "../../../store/home";
import { withSpareCopies } from "../../../workspace/copies/pool";
import { Repo } from "../../../workspace/repo";
import { findRepository } from "../../../workspace/snapshots/repository";
import { callerOf } from "../../caller";
import { diffText, showsColour } from "../../diff-text";
import { interruptible } from "../../interruptible";
import { EXIT_CODES, note, print } from "../../output";
import type { Invocation } from "../../verb";
import { findRange } from "./range";
import { proofSettings } from "./settings";

type ProveFlags = { base?: string; head?: string; diff?: true; cwd?: string };

/** Judges any change in a repo. Everything runs in copies, and nothing is kept. */
export async function prove({ flags, options, json, env }: Invocation<ProveFlags>): Promise<number> {
  const root = rootOf(callerOf(flags, env).cwd);
  const place = await findRepository(root, env);
  const repo = place && new Repo(place, env);
  if (!repo || (await repo.resolve("HEAD")) === undefined)
    throw new UsageError(`goalctl prove compares with a commit, and ${root} is in no git repo that has one.`);
  const settings = await proofSettings(root, options, env);
  const { dir, remove } = makeRuntimeDir();
  const project = new ProjectFiles({ root, dir, env });
  const { report, diff } = await interruptible((signal) =>
    withSpareCopies(() => judge({ project, repo, root }, flags, settings, signal)),
  ).finally(remove);

  const outcome = outcomeOf(report);
  const markdown = renderChangeReport(report);
  reportToActions(report, markdown, place.prefix, env);
  const result = { ok: outcome === "achieved", outcome, proof: report, ...(flags.diff && { diff }) };
  if (json) process.stdout.write(withoutCommands(`${JSON.stringify(result, null, 2)}\n`, env));
  else print(false, result, withoutCommands(markdown.trimEnd(), env));
  if (!json && diff) process.stdout.write(withoutCommands(`\n${diffText(diff, report.lines, showsColour(env))}`, env));
  return EXIT_CODES[outcome];
}

async function judge(
  { project, repo, root }: { project: ProjectFiles; repo: Repo; root: string },
  flags: ProveFlags,
  settings: Settings,
  signal: AbortSignal,
): Promise<{ report: ChangeReport; diff: string | undefined }> {
  const range = await findRange(repo, flags);
  const working = await project.snapshot();
  const from = await project.snapshotOfCommit(repo, range.base, working);
  const to = range.head === null ? working : await project.snapshotOfCommit(repo, range.head, working);
  const files = await project.changes(from, to);
  const [base, head] = [range.base.slice(0, 7), range.head?.slice(0, 7) ?? "the working files"];
  if (files.length === 0 && flags.base === undefined) {
    const example = `${oneLine(flags.head ?? "HEAD", 80)}~1`;
    throw new UsageError(
      `No file differs from ${base} on the default branch. To judge the last commit, add --base ${example}.`,
    );
  }
  note(`Judging the change from ${base} to ${head}: ${plural(files.length, "file")}`);
  const proof = await project.prove(from, to, settings, {
    signal,
    until: files.length === 0 ? "checks" : undefined,
    onProgress: ({ step, text }) => note(`  ${step}. ${text}`),
  });
  const report = reportOf(proof, { ...range, files, root });
  return { report, diff: flags.diff && (await project.diff(from, to, settings)) };
}
