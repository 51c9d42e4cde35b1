import { eastAsianWidth } from "get-east-asian-width";
import { plainText } from "../../goal/text";

const PRINTABLE_ASCII = /^[ -~]*$/;
const EMOJI =
  /\p{RI}{1,2}|[#*0-9]\uFE0F?\u20E3|(?![©®™])\p{Extended_Pictographic}(?:\uFE0F|\p{Emoji_Modifier}|\u200D\p{Extended_Pictographic})*|\p{Emoji_Modifier}/gu;
const STAND_INS: Readonly<Record<string, string>> = {
  "✅": "✓",
  "✔": "✓",
  "❌": "✗",
  "✖": "✗",
  "⚠": "!",
  "▶": "▸",
  ℹ: "i",
};
// Terminals disagree on the width of format characters, variation selectors and loose Hangul vowels and finals.
const UNMEASURABLE = /[\p{Cf}\p{Variation_Selector}\u1160-\u11FF\uD7B0-\uD7FF]|\u20E3/gu;
// These are narrow in some terminals and wide in others, because Unicode changed their width.
const REMEASURED = /[\u2630-\u2637\u268A-\u268F\u4DC0-\u4DFF\u{1D300}-\u{1D376}\u{1F93B}\u{1F946}]/gu;
const GLYPH = /[^\p{Mn}\p{Me}][\p{Mn}\p{Me}]{0,3}/gu;

/** Makes one line whose width every terminal agrees on. Escapes and controls are dropped, and emoji are replaced. */
export function displayText(text: string): string {
  if (PRINTABLE_ASCII.test(text)) return text;
  const steady = plainText(text)
    .replaceAll("\t", "    ")
    .replaceAll("\n", " ")
    .replace(EMOJI, (emoji) => STAND_INS[emoji.charAt(0)] ?? "◇")
    .replace(REMEASURED, "◇")
    .normalize("NFC")
    .replace(UNMEASURABLE, "")
    .replace(/[\p{Cs}\p{Cn}]/gu, "\uFFFD");
  return glyphsOf(steady).join("");
}

/** Shows control characters in text that the person must approve, where a dropped escape sequence could hide a part. */
export function revealControls(text: string): string {
  return text
    .replace(/[\x00-\x08\x0b-\x1f]/g, (control) => String.fromCharCode(0x2400 + control.charCodeAt(0)))
    .replace(/[\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, "\uFFFD");
}

export function glyphsOf(text: string): string[] {
  return text.match(GLYPH) ?? [];
}

export function glyphWidth(glyph: string): number {
  return eastAsianWidth(glyph.codePointAt(0) ?? 0);
}

export function textWidth(text: string): number {
  return PRINTABLE_ASCII.test(text) ? text.length : glyphsOf(text).reduce((sum, glyph) => sum + glyphWidth(glyph), 0);
}

/** Returns the longest start of display text that fits in `width` cells. */
export function takeCells(text: string, width: number): string {
  let taken = "";
  let room = width;
  for (const [glyph] of text.matchAll(GLYPH)) {
    room -= glyphWidth(glyph);
    if (room < 0) break;
    taken += glyph;
  }
  return taken;
}
