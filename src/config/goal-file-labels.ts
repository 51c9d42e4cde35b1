// The labels that the lists of a goal file may stand under, such as `**In scope:**`.

export const GATE = "Quality gate command";
export const GUARD = "Guard command";

const LABELS: readonly (readonly [RegExp, string])[] = [
  [/^in scope$/, "In scope"],
  [/^((out of|not in) scope|non goals?)$/, "Out of scope"],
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

/** `**In scope:** the parser` is the label `In scope` and the rest `the parser`. */
export function splitLabel(text: string): { label: string; rest: string } | undefined {
  const [, title = text, rest = ""] = /^([^:`]{1,40}):(?:\*\*|__)?(.*)$/.exec(text) ?? [];
  const label = title.length > 40 || /[`"]/.test(title) ? undefined : labelNamed(title);
  return label === undefined ? undefined : { label, rest: rest.trim() };
}

/** A heading or label reduced to lower-case words, so that `## 2. **Refined Goal** (draft):` is `refined goal`. */
export function labelWords(title: string): string {
  return title
    .slice(0, 200)
    .replace(/\([^()]*\)[*_:\s]*$/, "")
    .toLowerCase()
    .replace(/[^\p{L}]+/gu, " ")
    .trim();
}
