import type { CommitStyle } from "../checks/conventions";
import { redact } from "../goal/redact";
import { oneLine, shorten } from "../goal/text";

type Style = Pick<CommitStyle, "form" | "capitalised">;

export const LONGEST_TITLE = 72;
/** A long subject is better than one that breaks off, up to the length at which commitlint refuses it. */
const LONGEST_WHOLE_TITLE = 100;
const FEWEST_WORDS = 3;
const LONGEST_SCOPE = 20;
const OWN_PREFIX = /^(feat|fix|docs|refactor|test|chore|perf|build|ci|style|revert)(?:\(([\w./-]{1,30})\))?(!?):\s+/i;
const CLAUSE_END = /[,;:]\s|\s(?:[(–—-]|(?:and|so|but|because|while|when|which|without|instead|by|using|with)\s)/g;
const TYPES: readonly (readonly [RegExp, string])[] = [
  [/^(add|implement|support|build|create)\b(?!.*\b(tests?|docs?|documentation|readme|guide)\b)/i, "feat"],
  [/\b(fix|bugs?|repair|mend|flaky|failing|broken|crash\w*|green|pass)\b/i, "fix"],
  [/\b(docs?|document\w*|readme|guide|changelog)\b/i, "docs"],
  [/^(refactor|rename|extract|simplify|split|move)\b/i, "refactor"],
  [/\b(tests?|coverage)\b/i, "test"],
  [/^(upgrade|update|bump|remove|clean)\b/i, "chore"],
];

/** The subject of one commit that holds a whole goal. It ends where a sentence or a clause of the objective does. */
export function subjectOf(objective: string, style: Style, folder: string | null): string {
  const [, , ownScope, breaking = ""] = OWN_PREFIX.exec(objective.trim()) ?? [];
  const scope = ownScope ?? folder;
  const prefix = {
    conventional: `${typeOf(objective)}${scope === null ? "" : `(${scope})`}${breaking}: `,
    area: scope === null ? "" : `${scope}: `,
    plain: "",
  }[style.form];
  const words = firstSentence(objective, style);
  const clauses = [...words.matchAll(CLAUSE_END)]
    .map(({ index }) => words.slice(0, index))
    .filter((clause) => clause.split(" ").length >= FEWEST_WORDS && isClosed(clause));
  const within = (longest: number): string | undefined =>
    [...clauses, words].findLast((text) => prefix.length + text.length <= longest);
  const fitsWhole = prefix.length + words.length <= LONGEST_WHOLE_TITLE;
  const whole = fitsWhole ? words : (within(LONGEST_TITLE) ?? within(LONGEST_WHOLE_TITLE));
  return prefix + (whole ?? `${wordsWithin(words, LONGEST_TITLE - prefix.length - 1)}…`);
}

/** The subject for a title from the person's list. Where the project shows no style, it keeps the one it was typed in. */
export function subjectOfTitle(title: string, style: CommitStyle, folder: string | null): string {
  const own: Style = OWN_PREFIX.test(title)
    ? { form: "conventional", capitalised: false }
    : { form: "plain", capitalised: /^\P{L}*\p{Lu}/u.test(title) };
  return style.source === null ? subjectOf(title, own, null) : subjectOf(title, style, folder);
}

/** The first sentence of a text, fit to follow a commit title's prefix. */
export function firstSentence(text: string, { capitalised }: Style): string {
  const [first = ""] = redact(text.trim())
    .replace(OWN_PREFIX, "")
    .split(/\n|(?<=[A-Za-z)`]{3}[.!?])\s/, 1);
  // Git gives `fixup!` at the start of a title a meaning, and drops a title that starts with `#`.
  const words =
    withoutTriggers(oneLine(first, 200)).replace(/^(?:[^\p{L}\p{N}`]|(?:fixup|squash|amend)!)+|[.:\s]+$/gu, "") ||
    "meet the goal";
  return capitalised
    ? words.replace(/^\p{Ll}(?=\p{Ll}*(?: |$))/u, (letter) => letter.toUpperCase())
    : words.replace(/^\p{Lu}(?!\p{Lu})/u, (letter) => letter.toLowerCase());
}

export function wordsWithin(text: string, room: number): string {
  return shorten(text.length <= room ? text : text.slice(0, room + 1).replace(/[\s,;:]+\S*$/, ""), room);
}

/** The conventional type that the objective names, or else the one that its words suggest. */
export function typeOf(objective: string): string {
  const start = oneLine(objective, 120);
  return OWN_PREFIX.exec(start)?.[1]?.toLowerCase() ?? TYPES.find(([pattern]) => pattern.test(start))?.[1] ?? "feat";
}

/** A commit's scope is the innermost folder that holds all of its files, if that has a telling name. */
export function scopeOf(paths: readonly string[]): string | null {
  const [first = [], ...others] = paths.map((path) => path.split("/").slice(0, -1));
  const common = first.filter((_, at) =>
    others.every((other) => `${other.join("/")}/`.startsWith(`${first.slice(0, at + 1).join("/")}/`)),
  );
  const name = common.at(-1)?.toLowerCase() ?? "";
  return /^[a-z][\w-]*$/.test(name) && name.length <= LONGEST_SCOPE && name !== "src" ? name : null;
}

/** Rewrites text that GitHub, CI or the trail itself would act on, such as `[skip ci]`, `fixes #12` and `[B]`. */
export function withoutTriggers(text: string): string {
  return text
    .replaceAll("[", "(")
    .replaceAll("]", ")")
    .replace(/\*{3}NO_CI\*{3}/g, "NO CI")
    .replace(
      /\b((?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +)(?=(?:[\w.-]+\/[\w.-]+)?#\d|GH-\d|https?:)/gi,
      "$1issue ",
    );
}

function isClosed(clause: string): boolean {
  const count = (mark: string): number => clause.split(mark).length - 1;
  return count("(") === count(")") && count("`") % 2 === 0 && count('"') % 2 === 0;
}
