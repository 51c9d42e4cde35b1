import { audit } from "../goal/audit";
import { NEVER_CALLED } from "../goal/audit-basis";
import { checkViews } from "../goal/check-state";
import type { Obstacle } from "../goal/evidence";
import type { Finding } from "../goal/finding";
import { type Goal, openItems } from "../goal/goal";
import { measureView, measureWords } from "../goal/measure";
import { quotedCommand, redactCommand } from "../goal/redact";
import { listSome, oneLine, shorten } from "../goal/text";
import { asTyped } from "../goal/typed-words";
import type { CheckState } from "../goal/view";
import { wordsText } from "./steering-text";
import { fenced, remark } from "./template";
import { failingTestsText } from "./test-text";

const OBSTACLE_REMARKS = {
  "holds-secret": "secretGap",
  "conflict-markers": "markersGap",
  "needs-ignored-file": "ignoredGap",
  "syntax-error": "syntaxGap",
  "edited-package": "packageGap",
} as const;
/** More failing output than this buries the next step. */
const MOST_EXCERPTS = 2;
export const RED_STATES: readonly CheckState[] = ["fail", "timeout", "flaky"];
const MOST_REQUIREMENTS = 20;
const RECENT_NOTES = 3;
const LONGEST_FINDINGS = 4000;

/** The goal in full: all that the person asked for. */
export function termsText(goal: Goal): string {
  const { check, guard, paths, repeat, serve, serveUrl } = goal.settings;
  const commands = [...new Set([...check, ...guard])].map((command) => quotedCommand(command, Infinity));
  const requirements = goal.requirements.map(({ id, text }) => `${id}: ${asTyped(text)}`);
  const rules = [...goal.notes.constraints, ...goal.notes.mustNotRegress.map((text) => `Must not regress: ${text}`)];
  return lines(
    fenced("objective", asTyped(goal.objective)),
    requirements.length > 0 && fenced("requirements", requirements.join("\n")),
    goal.notes.scope.length > 0 && fenced("scope", goal.notes.scope.map(asTyped).join("\n")),
    rules.length > 0 && fenced("rules", rules.map(asTyped).join("\n")),
    commands.length > 0 && `Must pass${repeat > 1 ? ` ${repeat} times in a row` : ""}: ${commands.join(", ")}`,
    measureText(goal),
    !!serve && remark("serve", { command: oneLine(redactCommand(serve)), url: oneLine(redactCommand(serveUrl ?? "")) }),
    paths.length > 0 && `Edit only: ${oneLine(paths.join(", "))}`,
    wordsText(goal),
  );
}

export function measureText(goal: Goal): string {
  const { measure: command, target, repeat } = goal.settings;
  const measure = measureView(goal);
  if (measure === null) return "";
  const times = repeat > 1 ? `, ${repeat} times in a row` : "";
  return remark("measure", {
    command: oneLine(redactCommand(command ?? "")),
    times,
    numbers: measureWords(measure, target ?? ""),
  });
}

/** The requirements that have no evidence yet. */
export function openRequirementsText({ requirements }: Goal): string {
  const open = requirements.filter(({ evidence }) => evidence === null);
  const listed = open.map(({ id, text }) => `${id}: ${oneLine(asTyped(text), 200)}`);
  return open.length === 0 ? "" : fenced("open-requirements", listSome(listed, MOST_REQUIREMENTS, "\n"));
}

export function earlierFindingsText({ evidence: { lastFault } }: Goal): string {
  if (lastFault === null) return "";
  return lines(remark("earlierInspector"), fenced("earlier-findings", shorten(lastFault.findings, LONGEST_FINDINGS)));
}

/** What the agent can close, with what we observed ahead of its bookkeeping, leaving out the lines that `without` names. */
export function gapsOf(goal: Goal, without: readonly Finding["line"][] = []): Finding[] {
  const gaps = audit(goal).findings.filter(({ settledBy, line }) => settledBy === "agent" && !without.includes(line));
  return gaps.toSorted((a, b) => Number(a.source === "claimed") - Number(b.source === "claimed"));
}

/** One line a gap with the way to close it, then the failing output. */
export function gapsText(goal: Goal, gaps: readonly Finding[]): string {
  const excerpts = gaps.some(({ line }) => line === "checks")
    ? checkViews(goal).filter(({ state, excerpt }) => RED_STATES.includes(state) && excerpt !== "")
    : [];
  return lines(
    ...gaps.map((gap) => `- ${gap.line}: ${gap.detail.replace(/\.$/, "")}.${wayOut(goal, gap)}`),
    gaps.some(({ line }) => line === "checks") && failingTestsText(goal),
    ...excerpts.slice(0, MOST_EXCERPTS).map(({ excerpt }) => fenced("check-output", excerpt)),
  );
}

/** The work so far, for an agent that may not remember it. */
export function changedFilesText({ evidence: { files } }: Goal): string {
  const named = (files?.first ?? []).map(({ path, change }) => `${change} ${oneLine(path)}`);
  if (files === null || named.length === 0) return "";
  const more = files.changed > named.length && `and ${files.changed - named.length} more`;
  return lines(remark("alreadyChanged"), fenced("changed-files", lines(...named, more)));
}

/** The agent's latest notes on what it tried, in place of the whole history. */
export function notesText(goal: Goal): string {
  const notes = goal.history.filter((entry) => entry.kind === "checkpoint" && entry.note !== "").slice(-RECENT_NOTES);
  return notes.length === 0 ? "" : fenced("your-notes", notes.map(({ note }) => oneLine(note, 300)).join("\n"));
}

export function lines(...parts: (string | false)[]): string {
  return parts.filter((part) => part !== false && part !== "").join("\n");
}

function wayOut(goal: Goal, gap: Finding): string {
  switch (gap.line) {
    case "claim":
      return gap.doubt === undefined ? "" : ` ${remark(OBSTACLE_REMARKS[gap.cause as Obstacle["cause"]])}`;
    case "integrity":
      if (gap.doubt?.startsWith("uncovered")) return ` ${remark("uncoveredGap")}`;
      return ` ${remark(goal.evidence.integrity?.unlistsFailures ? "expectedFailuresGap" : "integrityGap")}`;
    case "paths":
      return ` ${remark("pathsGap")}`;
    case "coverage":
      return ` ${remark("coverageGap")}`;
    case "queue":
      return (["task", "issue", "blocker"] as const)
        .filter((kind) => openItems(goal, kind).length > 0)
        .map((kind) => ` ${remark(`${kind}Gap`)}`)
        .join("");
    case "checks":
      if (gap.cause === "hidden-check-failed") return ` ${remark("hiddenGap")}`;
      return gap.doubt === undefined ? "" : ` ${remark("flakyGap")}`;
    case "basis":
      return ` ${remark(gap.doubt === NEVER_CALLED ? "uncalledGap" : "testGap")}`;
    case "inspector":
      return `\n${fenced("inspector", shorten(gap.evidence.join("\n"), LONGEST_FINDINGS))}`;
    default:
      return "";
  }
}
