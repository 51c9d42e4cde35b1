// The text of a pull request. Its reader has only the branch, so it names no command or folder of this machine.
import { formatDuration } from "../goal/duration";
import { linesSummary } from "../goal/lines-words";
import { redact } from "../goal/redact";
import { formatCredits, oneLine, plural, shorten } from "../goal/text";
import { code, prose } from "../proof/markdown";
import { spotItems } from "../proof/proof-sections";
import type { BacklogView, ItemView } from "./board";

/** GitHub takes 65,536 characters in a pull request's description. */
const LONGEST_PAGE = 60_000;
const LONGEST_TEXT = 3000;
const MOST_LISTED = 12;
const ADVICE = /\bgoal(?:ctl|-shell) [a-z-]|(?<![\w-])--(?:max-|total-|force|allow-failing|min-basis|confine)/;
const CAVEAT = /\bCaveats?\W*:(?!\W*none\b).*/is;
const BASES: Record<string, string> = {
  proved: "a check failed before the change, and passes because of it",
  tested: "new tests fail without the change, and pass with it",
  inspected: "no test shows the change, and a second model judged it",
  approved: "a person accepted it",
};

/** One page of Markdown: the verdict, where to look first, each change with its proof, and what is not there. */
export function renderReport(view: BacklogView): string {
  for (let most = view.items.length; ; most = Math.floor(most / 2)) {
    const page = render(view, most);
    if (page.length <= LONGEST_PAGE || most === 0) return page;
  }
}

export function costText({ credits, creditsReported, totalCredits, activeMs, totalTime }: BacklogView): string {
  const time = formatDuration(Math.max(1000, Math.round(activeMs / 1000) * 1000));
  const spent = `${formatCredits(credits)}${totalCredits === null ? "" : ` of ${formatCredits(totalCredits)}`} credits`;
  const took = `${time}${totalTime === null ? "" : ` of ${formatDuration(totalTime)}`}`;
  return creditsReported ? `${spent} in ${took}` : `${took} (credits not reported)`;
}

function render(view: BacklogView, most: number): string {
  const { items, objective, audit, verdict, notes, branch } = view;
  const landed = items.filter(({ commit }) => commit !== null);
  const missing = items.filter(({ commit, status }) => commit === null && status !== "done-before");
  const shown = landed.slice(0, most);
  const tally = `${landed.length} of ${plural(landed.length + missing.length, "item")} landed on ${prose(branch)}, each as one commit.`;
  const paragraphs = [
    ...(audit === null ? [] : [`**${audit.text}**`]),
    ...(verdict === "fail" ? [quote(audit?.findings ?? "")] : []),
    tally,
    ...section("Objective", objective === null ? [] : [quote(objective), quote(notes.replace(/^#+ (.*)/gm, "$1:"))]),
    ...section("Look at these first", [shown.flatMap(doubtsOf).join("\n")]),
    ...section("Changes", [...shown.flatMap(changeOf), more(landed.length - most)]),
    ...section("Not included", [
      [...missing.slice(0, most).map(absenceOf), more(missing.length - most)].join("\n").trim(),
    ]),
    `---\nAn agent wrote these changes and their summaries. goal-shell ran the checks itself. It cost ${costText({ ...view, totalCredits: null, totalTime: null })}.`,
  ];
  return `${redact(paragraphs.filter(Boolean).join("\n\n"))}\n`;
}

/** The lines' numbers are those of the item's own commit. */
function doubtsOf({ key, summary, caveats, lines }: ItemView): string[] {
  const spots = spotItems(lines);
  const doubts = [
    ...spots.slice(0, MOST_LISTED),
    more(spots.length - MOST_LISTED),
    ...[CAVEAT.exec(summary ?? "")?.[0] ?? "", ...caveats].map((text) => prose(oneLine(text, 600))),
  ];
  return doubts.filter(Boolean).map((text) => `- **${prose(`Item ${key}:`)}** ${text}`);
}

function changeOf({ key, title, commit, basis, reason, summary, proof, files, lines }: ItemView): string[] {
  const evidence = [...new Set([...proof, linesSummary(lines)])]
    .filter((text) => text !== "" && text !== reason)
    .map(prose);
  const named = files.first.slice(0, MOST_LISTED).map(({ path }) => code(path));
  const facts = [
    `- Commit ${commit?.slice(0, 8)} is **${basis}**: ${BASES[basis ?? ""]}.`,
    ...evidence.map((text) => `  - ${text}`),
    ...(files.count > 0
      ? [`- Files: ${named.join(", ")}${files.count > named.length ? ` and ${files.count - named.length} more` : ""}`]
      : []),
  ];
  return [`### ${prose(`Item ${key}: ${oneLine(title, 200)}`)}`, inert(summary ?? ""), facts.join("\n")];
}

function absenceOf({ key, title, reason }: ItemView): string {
  const sentences = oneLine(reason, 600).split(/(?<=[.;]) /);
  const why = sentences.filter((sentence) => !ADVICE.test(sentence)).join(" ");
  const impersonal = why
    .replace(/^Needs your review/, "It awaits review")
    .replace(/^You (\w+) it/, "It was $1")
    .replace(/;$/, ".");
  return `- **${prose(`Item ${key}: ${oneLine(title, 200)}`)}** ${prose(impersonal)}`.trimEnd();
}

function section(title: string, parts: string[]): string[] {
  return parts.some(Boolean) ? [`## ${title}`, ...parts] : [];
}

function more(count: number): string {
  return count > 0 ? `And ${count} more.` : "";
}

/** Keeps the text's lines and bullets, and lets nothing else in it become markup. */
function inert(text: string): string {
  const lines = shorten(text.trim(), LONGEST_TEXT).split("\n");
  return lines.map((line) => (/^\s*[-*] /.test(line) ? `- ${prose(line.trim().slice(2))}` : prose(line))).join("\n");
}

function quote(text: string): string {
  return text.trim() === "" ? "" : inert(text.replace(/^> ?/gm, "")).replace(/^/gm, "> ");
}
