// What a step of GitHub Actions can add to its run: a job summary, and annotations on lines.
import { appendFileSync } from "node:fs";
import { messageOf } from "../../goal/errors";
import { spotsOf } from "../../goal/lines-words";
import { oneLine } from "../../goal/text";
import { type ChangeReport, outcomeOf } from "../../proof/change-report";

/** GitHub shows ten annotations of each level from one step. */
const MOST_OF_A_LEVEL = 10;
const LEVELS = {
  unrun: { level: "warning", title: "Never ran" },
  survivor: { level: "notice", title: "No test noticed a fault here" },
} as const;

/** `prefix` leads from the top of the repo to the folder that was judged. Outside Actions, this does nothing. */
export function reportToActions(report: ChangeReport, markdown: string, prefix: string, env: NodeJS.ProcessEnv): void {
  if (env.GITHUB_ACTIONS !== "true") return;
  const spots = spotsOf(report.lines);
  const commands = Object.entries(LEVELS).flatMap(([kind, { level, title }]) =>
    spots
      .filter((spot) => spot.kind === kind)
      .slice(0, MOST_OF_A_LEVEL)
      .map(({ file, from, to, words }) =>
        command(
          level,
          { file: prefix + file, line: from, endLine: to, title },
          `Under the checks, ${words === "never ran" ? "this never ran" : words}.`,
        ),
      ),
  );
  if (outcomeOf(report) !== "achieved") commands.push(command("error", { title: "goalctl prove" }, report.reason));
  try {
    if (env.GITHUB_STEP_SUMMARY) appendFileSync(env.GITHUB_STEP_SUMMARY, markdown);
  } catch (error) {
    commands.push(command("warning", { title: "The job summary could not be written" }, messageOf(error)));
  }
  // The runner reads commands from both streams, and this leaves stdout to the report.
  process.stderr.write(commands.join(""));
}

/** Under Actions, keeps text from a test's output or a file from being read as a command to the runner. */
export function withoutCommands(text: string, env: NodeJS.ProcessEnv): string {
  return env.GITHUB_ACTIONS === "true" ? text.replace(/^([^\S\n]*:):/gm, "$1 :").replaceAll("##[", "## [") : text;
}

function command(name: string, properties: Record<string, string | number>, message: string): string {
  const escaped = (text: string, special: RegExp): string => text.replace(special, encodeURIComponent);
  const listed = Object.entries(properties).map(([key, value]) => `${key}=${escaped(String(value), /[%\r\n:,]/g)}`);
  return `::${name} ${listed.join(",")}::${escaped(oneLine(message), /%/g)}\n`;
}
