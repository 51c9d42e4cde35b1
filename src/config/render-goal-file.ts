import type { GoalDraft, SuggestedCheck } from "../goal/settings";
import { oneLine } from "../goal/text";
import { GATE, GUARD, splitLabel } from "./goal-file-labels";

type Command = Pick<SuggestedCheck, "command" | "role">;

/**
 * Writes a goal.md that `readGoalFile` reads back as this draft, with `checks` as suggestions. Each list entry is put
 * on one line. Limits and other settings are left out.
 */
export function renderGoalFile(draft: GoalDraft, checks: readonly (string | Command)[] = []): string {
  const commands = checks.map(
    (check): Command => (typeof check === "string" ? { command: check, role: "check" } : check),
  );
  const commandList = (label: string, role: Command["role"]): string[] => {
    const lines = commands
      .filter((entry) => entry.role === role)
      .map(({ command }) => `- ${/[`\p{C}\u2028\u2029]/u.test(command) ? asJson(command) : `\`${command}\``}`);
    return lines.length > 0 ? ["", `**${label}:**`, ...lines] : [];
  };
  const criteria = entries(draft.options.require).map((text, index) => `- [ ] Criterion ${index + 1}: ${text}`);
  const sections: [string, string[]][] = [
    ["Refined Goal", objectiveLines(draft.objective.trim())],
    ["Acceptance Criteria", criteria],
    ["Scope Boundaries", entries(draft.scope).map(bullet)],
    [
      "Applicable Project Conventions",
      [...entries(draft.constraints).map(bullet), ...commandList(GATE, "check"), ...commandList(GUARD, "guard")],
    ],
  ];
  const body = sections
    .filter(([, lines]) => lines.length > 0)
    .map(([title, lines]) => `## ${title}\n\n${lines.join("\n").trim()}`);
  return `# Goal: ${oneLine(draft.objective, 72)}\n\n${body.join("\n\n")}\n`;
}

/** An objective that could be taken for the file's own structure is quoted. */
function objectiveLines(objective: string): string[] {
  const lines = objective.split(/\r\n?|\n/);
  const isRisky = (line: string): boolean =>
    /^\s*([#<>`~=]|[-*_\s]+$)|```|~~~/.test(line) ||
    (line.length < 80 &&
      /^[\s*_]*(user|original|refined|objective|acceptance|success|scope|applicable|project|conventions|constraints)\b/i.test(
        line.replace(/_/g, " "),
      ));
  return lines.some(isRisky) ? lines.map((line) => (line === "" ? ">" : `> ${line}`)) : lines;
}

function entries(list: string[] = []): string[] {
  return list.map((text) => text.replace(/\s+/g, " ").trim()).filter(Boolean);
}

/** An entry that could be taken for a label, a checkbox or other markup is escaped. */
function bullet(text: string): string {
  const { label, rest } = splitLabel(text) ?? {};
  const keepsLabel = label === undefined || (text === `${label}: ${rest}` && label !== GATE && label !== GUARD);
  return keepsLabel && /^(?:[\p{L}\p{N}"(]|`(?!``))/u.test(text) ? `- ${text}` : `- \\${text}`;
}

function asJson(command: string): string {
  return JSON.stringify(command).replace(/[\u2028\u2029]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16)}`);
}
