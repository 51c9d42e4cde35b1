import { parseColour, type Rgb, type Theme, TONES, type Tone } from "../../config/theme";

/** The depth is in bits, as `tty.WriteStream.getColorDepth` gives it, and 1 means no colour. */
export type ColourDepth = 1 | 4 | 8 | 24;

export type Palette = Record<Tone, string>;

// With 16 colours the terminal's own scheme already suits its background. Faint replaces grey, which some schemes hide.
const SIXTEEN: Palette = {
  text: "",
  muted: "2",
  border: "2",
  accent: "36",
  success: "32",
  warning: "33",
  danger: "31",
  claimed: "35",
};
const CUBE_LEVELS = [0, 95, 135, 175, 215, 255];

/** The SGR parameters that set this style from any other. */
export function styleOf(palette: Palette, tone: Tone, bold: boolean = false, inverse: boolean = false): string {
  return ["0", bold && "1", inverse && "7", palette[tone]].filter(Boolean).join(";");
}

export function paletteOf(theme: Theme, depth: ColourDepth): Palette {
  const parameters = (tone: Tone): string => {
    if (depth === 1) return "";
    if (depth === 4) return theme.name === "high-contrast" && SIXTEEN[tone] === "2" ? "" : SIXTEEN[tone];
    const rgb = parseColour(theme.colours[tone]);
    if (!rgb) return "";
    return depth === 8 ? `38;5;${nearestOf256(rgb)}` : `38;2;${rgb.join(";")}`;
  };
  return Object.fromEntries(TONES.map((tone) => [tone, parameters(tone)])) as Palette;
}

function nearestOf256(rgb: Rgb): number {
  const distances = Array.from({ length: 240 }, (_, index) => {
    const candidate = [36, 6, 1].map((step) =>
      index < 216 ? (CUBE_LEVELS[Math.floor(index / step) % 6] ?? 0) : 8 + 10 * (index - 216),
    );
    return Math.hypot(...rgb.map((channel, at) => channel - (candidate[at] ?? 0)));
  });
  return 16 + distances.indexOf(Math.min(...distances));
}
