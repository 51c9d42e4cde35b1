import { testGroups } from "../goal/proof-words";
import { type ChangeReport, outcomeOf } from "./change-report";
import { bullets, cellCode, code, codeBlock, prose, section, table } from "./markdown";
import { CHECK_COLUMNS, filesSection, linesSection, outcomeCell, testsSection } from "./proof-sections";

const TITLES: Partial<Record<ChangeReport["cause"], string>> = {
  proved: "Proved",
  tested: "Tested",
  "no-logic": "No logic changed",
};

/** Markdown for a pull request. Nothing from the change or its tests can become markup. */
export function renderChangeReport(report: ChangeReport): string {
  const { cause, reason, checks, hiddenChecks, base, head } = report;
  const title = TITLES[cause] ?? (outcomeOf(report) === "error" ? "A check fails" : "Not proved");
  const rows = [
    ...checks.map(({ command, role, baseline, baselineCounts, state, counts }) => [
      cellCode(command),
      role,
      outcomeCell({ result: baseline, counts: baselineCounts }),
      outcomeCell({ result: state, counts }),
    ]),
    ...hiddenChecks.map(({ id, state }) => [prose(id), "hidden check", "", state]),
  ];
  const outputs = checks.filter(({ excerpt }) => excerpt.trim() !== "");
  const tests = testGroups(report);
  const blocks = [
    `## ${title}`,
    prose(withoutTitle(reason)),
    ...linesSection(report.lines),
    ...section("Checks", table(CHECK_COLUMNS, rows)),
    ...outputs.flatMap(({ command, excerpt }) => section(`Output of ${code(command)}`, codeBlock(excerpt))),
    ...testsSection(tests, (name) => name),
    ...section("Tried on the old code", bullets(report.findings.map(prose))),
    ...section("Not checked", bullets(report.notChecked.map(prose))),
    ...(report.files.length > 0 ? filesSection(report.files) : []),
    "---",
    `${code("goalctl prove")} from ${code(base.slice(0, 12))} to ${head === null ? "the working files" : code(head.slice(0, 12))}`,
  ];
  return `${blocks.join("\n\n")}\n`;
}

/** The sentence may then start with a file's name, whose case must stay. */
function withoutTitle(reason: string): string {
  const rest = reason.replace(/^(?:Proved|Tested|Not proved): /, "");
  return rest.replace(/^(?:the|a|an|it|no|nothing) /, (word) => word.charAt(0).toUpperCase() + word.slice(1));
}
