import type { Goal } from "../goal/goal";
import { redact } from "../goal/redact";
import { oneLine, shorten } from "../goal/text";
import type { Iteration } from "./iterations";
import type { TrailState } from "./state";

type Wording = Pick<TrailState, "style" | "scope" | "model">;

const LONGEST_TITLE = 72;
const LONGEST_BODY = 1500;
const LONGEST_SCOPE = 20;
const TYPES: readonly (readonly [RegExp, string])[] = [
  [/^(add|implement|support|build|create)\b(?!.*\b(tests?|docs?|documentation|readme|guide)\b)/i, "feat"],
  [/\b(fix|bugs?|repair|mend|flaky|failing|broken|crash\w*|green|pass)\b/i, "fix"],
  [/\b(docs?|document\w*|readme|guide|changelog)\b/i, "docs"],
  [/^(refactor|rename|extract|simplify|split|move)\b/i, "refactor"],
  [/\b(tests?|coverage)\b/i, "test"],
  [/^(upgrade|update|bump|remove|clean)\b/i, "chore"],
];

export function builderMessage(goal: Goal, wording: Wording, number: number, { summary }: Iteration): string {
  const words = number === 1 ? goal.objective : `address the findings of iteration ${number - 1}`;
  return message(title(wording, typeOf(goal), "[B] ", words), summary, builderOf(goal, wording));
}

export function inspectorMessage(goal: Goal, wording: Wording, number: number, iteration: Iteration): string {
  const verb = { PASS: "accept", FAIL: "send back", BLOCKED: "call a person to" }[iteration.verdict];
  const judge = iteration.inspection === null ? "goal-shell:audit" : inspectorOf(goal, wording);
  return message(title(wording, "chore", "[I] ", `${verb} iteration ${number}`), iteration.reason, judge);
}

/** Returns the message for a commit that squashes the whole trail. */
export function squashParagraphs(goal: Goal, wording: Wording): string[] {
  return [title(wording, typeOf(goal), "", goal.objective), `Assisted-by: ${builderOf(goal, wording)}`];
}

export function builderOf({ settings }: Goal, { model }: Pick<Wording, "model">): string {
  return modelName(settings.builderModel ?? model);
}

export function inspectorOf({ settings }: Goal, { model }: Pick<Wording, "model">): string {
  return modelName(settings.inspectorModel ?? model);
}

/** A commit's scope is the innermost folder that holds all of its files. */
export function scopeOf(paths: readonly string[]): string {
  const [first = [], ...others] = paths.map((path) => path.split("/").slice(0, -1));
  const common = first.filter((_, at) =>
    others.every((other) => `${other.join("/")}/`.startsWith(`${first.slice(0, at + 1).join("/")}/`)),
  );
  const name = common.at(-1)?.toLowerCase() ?? "";
  return /^[a-z][\w-]*$/.test(name) && name.length <= LONGEST_SCOPE && name !== "src" ? name : "goal";
}

function title({ style, scope }: Wording, type: string, mark: string, text: string): string {
  const prefix = { conventional: `${type}(${scope ?? "goal"}): `, area: `${scope ?? "goal"}: `, plain: "" }[style.form];
  const sentence = oneLine(text.trim().split(/\n|(?<=[a-z]{3}[.!?])\s/, 1)[0] ?? "", 200);
  // Git gives `fixup!` at the start of a title a meaning, and drops a title that starts with `#`.
  const words =
    withoutTriggers(sentence).replace(/^(?:[^\p{L}\p{N}]|(?:fixup|squash|amend)!)+|[.\s]+$/gu, "") || "meet the goal";
  const cased = style.capitalised
    ? words.replace(/^\p{Ll}/u, (letter) => letter.toUpperCase())
    : words.replace(/^\p{Lu}(?!\p{Lu})/u, (letter) => letter.toLowerCase());
  const room = LONGEST_TITLE - prefix.length - mark.length;
  const wholeWords = cased.length <= room ? cased : cased.slice(0, room + 1).replace(/[\s,;:]+\S*$/, "");
  return prefix + mark + shorten(wholeWords, room);
}

/** Every line of the body is quoted, so none can be a trailer, a scissors line or the start of a patch. */
function message(heading: string, body: string | null, assistant: string): string {
  const text = withoutTriggers(oneLine(redact(body ?? ""), LONGEST_BODY));
  const quoted = (text.match(/\S.{0,69}(?=\s|$)|\S{70}/gu) ?? []).map((line) => `> ${line}`).join("\n");
  return `${[heading, quoted, `Assisted-by: ${assistant}`].filter(Boolean).join("\n\n")}\n`;
}

/** Rewrites text that GitHub, CI or the trail itself would act on, such as `[skip ci]`, `fixes #12` and `[B]`. */
function withoutTriggers(text: string): string {
  return text
    .replaceAll("[", "(")
    .replaceAll("]", ")")
    .replace(/\b((?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +)(?=(?:[\w.-]+\/[\w.-]+)?#\d|https?:)/gi, "$1issue ");
}

function typeOf({ objective }: Goal): string {
  return TYPES.find(([pattern]) => pattern.test(oneLine(objective, 120)))?.[1] ?? "feat";
}

function modelName(model: string | null): string {
  return `Copilot:${oneLine(model ?? "default", 60).replace(/[^\w./:-]+/g, "-")}`;
}
