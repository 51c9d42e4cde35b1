import auditPrompt from "../../../config/prompts/plan-audit.md?raw";
import type { Verdict } from "../../engine/inspection";
import { GoalError } from "../../goal/errors";
import { quotedCommand, redact } from "../../goal/redact";
import { DEFAULT_SETTINGS } from "../../goal/settings";
import { oneLine, shorten } from "../../goal/text";
import { asTyped } from "../../goal/typed-words";
import { lines } from "../../prompts/goal-text";
import { diffForInspector } from "../../prompts/prompts";
import { fenced, fill, remark } from "../../prompts/template";
import { askForVerdict, INSPECTOR_BOUNDS, LONGEST_DIFF } from "../../runner/inspector";
import { SideConversation, tellOfOutage, type Watch } from "../../runner/side-conversation";
import { withExport } from "../../workspace/export-commit";
import { PLAIN_DIFF } from "../../workspace/git";
import type { Context } from "../context";
import type { BacklogEvent } from "../events";
import { landedCommands } from "../item-draft";
import { additionOf } from "../requests";
import { askedFor } from "./planner";
import { auditedState, MOST_GAP_ITEMS } from "./verdict";

const MISSING = /^[\s*_#-]*MISSING[*_]*:[*_]*[ \t]*(.+)$/im;
const CLOSING_LINES = /^[\s*_#-]*(?:VERDICT|MISSING)[*_]*:.*$/gim;
const GAP_TITLE = "Add what the plan left out of the objective";
const GAP_INTRO =
  "The plan's other items have landed. An audit of the whole branch found the following. Do what is not met.";

/** Has the Inspector judge the branch against the plan's objective, and makes what is missing one more item. */
export async function auditWhole(
  context: Context,
  limit: () => string | undefined,
  signal: AbortSignal,
  onProgress: (text: string) => void = () => {},
): Promise<void> {
  onProgress("Every item has landed. The Inspector is judging the whole branch against the objective.");
  const watch = { signal, onTool: () => {}, onOutage: tellOfOutage(onProgress) };
  const { journal } = context;
  const { backlog } = journal;
  const of = auditedState(backlog);
  const { verdict, findings: reply } = await askInspector(context, limit, watch).catch((error: unknown): Verdict => {
    if (!(error instanceof GoalError) && !signal.aborted) throw error;
    return { verdict: "none", findings: error instanceof GoalError ? error.message : "" };
  });
  if (verdict === "none" && (signal.aborted || limit() !== undefined)) return;
  const missing = MISSING.exec(reply)?.[1];
  const findings = reply.replace(CLOSING_LINES, "").trim() || (missing ?? "");
  // What is missing may be just what the person took out, and that is not done again behind their back.
  const isWhole = ![...backlog.items.values()].some(({ skipped }) => skipped);
  const addsItem = verdict === "fail" && isWhole && backlog.gapItems < MOST_GAP_ITEMS;
  const gap = (): BacklogEvent =>
    additionOf(journal, `${oneLine(missing ?? GAP_TITLE, 120)}\n${GAP_INTRO}\n\n${findings}`);
  journal.append({ type: "audited", audit: { of, verdict, findings }, addsItem }, ...(addsItem ? [gap()] : []));
}

async function askInspector(context: Context, limit: () => string | undefined, watch: Watch): Promise<Verdict> {
  const { journal, branch, agent, options } = context;
  const { root, base, brief, audit } = journal.backlog;
  const tip = await branch.tip();
  const diff = await branch.repo.line(["diff", ...PLAIN_DIFF, "--relative", "--stat", "--patch", base, tip, "--"], {
    cwd: root,
  });
  const passing = landedCommands(journal.backlog).map((command) => quotedCommand(command, Infinity));
  const parts = {
    ...askedFor({ objective: asTyped(brief.objective ?? ""), requirements: brief.requirements.map(asTyped) }),
    notes: brief.notes === "" ? "" : fenced("notes-of-the-plan", brief.notes),
    earlier:
      audit?.verdict === "fail" ? lines(remark("earlierInspector"), fenced("earlier-findings", audit.findings)) : "",
    checks: passing.length === 0 ? "" : `These pass on the branch: ${passing.join(", ")}`,
    diff: diffForInspector(shorten(redact(diff), LONGEST_DIFF)),
  };
  return withExport(branch.repo, tip, async (copy) => {
    const conversation = new SideConversation(agent, {
      ...{ ...INSPECTOR_BOUNDS, root, model: options.inspectorModel ?? null, limit },
      longestMs: options.passTimeout ?? INSPECTOR_BOUNDS.longestMs,
      patienceMs: options.maxTime ?? DEFAULT_SETTINGS.maxTime,
      tools: { names: [], changed: [], copy: { root: copy, env: agent.env } },
      onCall: ({ credits }) => journal.append({ type: "spent", credits: credits ?? 0, by: "inspector" }),
    });
    return askForVerdict(conversation, (project) => fill(auditPrompt, { ...parts, project: oneLine(project) }), watch);
  });
}
