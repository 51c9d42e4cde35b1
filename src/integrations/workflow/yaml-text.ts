// Every value gets into a workflow through these functions, so that it stays text.
import { UsageError } from "../../goal/errors";
import { oneLine } from "../../goal/text";

// Actions reads `${{` as the start of an expression wherever it stands, even inside quotes.
const EXPRESSION = /\$(?=\{\{)/g;
// These are escaped: YAML takes some for line ends and refuses others, and the rest would hide text from a reviewer.
const UNPRINTABLE = /[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff]/g;

export function scalar(text: string, what: string): string {
  if (text.search(EXPRESSION) !== -1) {
    throw new UsageError(
      `${what} is "${oneLine(text, 60)}", and GitHub would run the \${{ in it as an expression. Put that in a script.`,
    );
  }
  return JSON.stringify(text).replace(UNPRINTABLE, escaped);
}

/**
 * Writes JSON for a literal block. A step that parses it gets any text back whole, and Actions sees no expression in
 * it.
 */
export function jsonBlock(value: unknown): string {
  return JSON.stringify(value, null, 2).replace(EXPRESSION, escaped).replace(UNPRINTABLE, escaped);
}

/**
 * Fills `{{name}}` slots in one pass. A slot alone on its line indents every line of its value, or is removed if empty.
 */
export function fillYaml(template: string, values: Readonly<Record<string, string | number>>): string {
  return template
    .replaceAll("\r\n", "\n")
    .replace(/^( *)\{\{(\w+)\}\}\n|\{\{(\w+)\}\}/gm, (_slot, indent?: string, block?: string, inline?: string) => {
      const value = String(values[block ?? inline ?? ""] ?? "");
      if (block === undefined || value === "") return value;
      const lines = value.trimEnd().split("\n");
      return lines.map((line) => (line === "" ? "\n" : `${indent}${line}\n`)).join("");
    });
}

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
