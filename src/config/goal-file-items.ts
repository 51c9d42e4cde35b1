import { isRule, itemText, labelWords, type OutlineLine } from "./markdown-outline";

/** An item is one entry of a list section, with the label that it stands under. */
export interface Item {
  label: string | null;
  text: string;
  /** The text comes from a code block or was escaped with a backslash, so it is taken as it is. */
  literal: boolean;
}

export const GATE = "Quality gate command";
export const GUARD = "Guard command";

const LABELS: readonly (readonly [RegExp, string])[] = [
  [/^in scope$/, "In scope"],
  [/^(out of|not in) scope$/, "Out of scope"],
  [/^quality gates?( commands?)?$/, GATE],
  [/^guard commands?$/, GUARD],
  [/^commit conventions?$/, "Commit convention"],
  [/^guidelines$/, "Guidelines"],
  [/^rules$/, "Rules"],
];

export function labelNamed(title: string): string | undefined {
  const words = labelWords(title);
  return LABELS.find(([pattern]) => pattern.test(words))?.[1];
}

/** Reads a section's entries, joining wrapped lines. In a section with no bullets, each line is an entry. */
export function readItems(lines: OutlineLine[]): Item[] {
  const items: Item[] = [];
  let label: string | null = null;
  let bulleted: Item | undefined;
  let afterBlank = false;
  for (const line of lines) {
    const bullet = itemText(line.text);
    const text = line.heading?.title ?? bullet ?? line.text.trim();
    const isIndented = /^(\s\s|\t)/.test(line.text);
    const wraps = bulleted && bullet === undefined && !line.heading && (isIndented || !afterBlank);
    afterBlank = text === "";
    if (line.code === "fence" || text === "" || isRule(line.text) || /^<!--.*-->$/.test(text)) continue;
    const labelled = line.code || text.startsWith("\\") ? undefined : splitLabel(text);
    if (line.code) {
      items.push({ label, text: line.text.trim(), literal: true });
      bulleted = undefined;
    } else if (labelled?.rest === "" || line.heading) {
      label = labelled?.rest === "" ? labelled.label : text.replace(/:$/, "");
      bulleted = undefined;
    } else if (bulleted && wraps && !labelled) {
      bulleted.text += ` ${text}`;
    } else {
      const literal = text.startsWith("\\");
      const item = {
        label: labelled?.label ?? label,
        text: literal ? text.slice(1) : (labelled?.rest ?? text),
        literal,
      };
      items.push(item);
      bulleted = bullet === undefined ? undefined : item;
    }
  }
  return items;
}

/** `**In scope:** the parser` is the label `In scope` and the rest `the parser`. */
function splitLabel(text: string): { label: string; rest: string } | undefined {
  const [, title = text, rest = ""] = /^([^:`]{1,40}):(?:\*\*|__)?(.*)$/.exec(text) ?? [];
  const label = title.length > 40 || /[`"]/.test(title) ? undefined : labelNamed(title);
  return label === undefined ? undefined : { label, rest: rest.trim() };
}
