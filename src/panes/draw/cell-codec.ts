import { TONES } from "../../config/theme";
import { glyphsOf, glyphWidth } from "./cells";
import type { Line } from "./lines";
import type { BlessedCell } from "./off-screen";
import { type Palette, styleOf } from "./palette";

const WIDE_TAIL = "\uE000";
const FIRST_TOKEN = 0xe001;
const LAST_TOKEN = 0xf8ff;
const BOLD = 1 << 18;
const INVERSE = 8 << 18;
const ROUND_CORNERS: Readonly<Record<string, string>> = { "┌": "╭", "┐": "╮", "└": "╰", "┘": "╯" };

/**
 * Carries one frame's text through blessed, which mismeasures much of Unicode and has only 256 colours. Each cell goes
 * in as one character (a private-use token where it is not ASCII), and each tone as a colour number.
 */
export class CellCodec {
  private readonly tokens = new Map<string, string>();
  private readonly glyphs = new Map<string, string>([[WIDE_TAIL, ""], ...Object.entries(ROUND_CORNERS)]);

  encode(line: Line): string {
    const parts = line.map(({ text, tone, bold, inverse }) => {
      const cells = glyphsOf(text).map((glyph) => this.tokenFor(glyph));
      return `\x1b[0;38;5;${TONES.indexOf(tone)}${bold ? ";1" : ""}${inverse ? ";7" : ""}m${cells.join("")}`;
    });
    return `${parts.join("")}\x1b[0m`;
  }

  decode(cells: BlessedCell[], palette: Palette): string {
    let row = "";
    let current = "0";
    for (const [attributes, character] of cells) {
      const tone = TONES[(attributes >> 9) & 0x1ff] ?? "text";
      const style = styleOf(palette, tone, (attributes & BOLD) !== 0, (attributes & INVERSE) !== 0);
      if (style !== current) row += `\x1b[${style}m`;
      current = style;
      row += this.glyphs.get(character) ?? character;
    }
    return current === "0" ? row : `${row}\x1b[0m`;
  }

  private tokenFor(glyph: string): string {
    if (glyph.length === 1 && glyph <= "~") return glyph;
    const width = glyphWidth(glyph);
    let token = this.tokens.get(glyph);
    if (token === undefined) {
      if (FIRST_TOKEN + this.tokens.size > LAST_TOKEN) return "?".repeat(width);
      token = String.fromCharCode(FIRST_TOKEN + this.tokens.size);
      this.tokens.set(glyph, token);
      this.glyphs.set(token, glyph);
    }
    return token.padEnd(width, WIDE_TAIL);
  }
}
