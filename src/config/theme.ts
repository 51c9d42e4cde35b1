import * as z from "zod/mini";
import dark from "../../themes/dark.json";
import highContrast from "../../themes/high-contrast.json";
import light from "../../themes/light.json";

const EXPECTED_COLOUR = 'expected a colour such as "#3FB950", or "default" for the terminal\'s own';
const colour = z
  .string(EXPECTED_COLOUR)
  .check(z.trim(), z.toLowerCase(), z.regex(/^(default|#[0-9a-f]{3}|#[0-9a-f]{6})$/, EXPECTED_COLOUR));

const coloursSchema = z.strictObject({
  text: colour,
  muted: colour,
  border: colour,
  accent: colour,
  success: colour,
  warning: colour,
  danger: colour,
  /** This colour marks what only the agent has said, with no proof. */
  claimed: colour,
});

/** The colours that a theme file leaves out come from the theme that it extends. */
export const themeFileSchema = z.strictObject({
  $schema: z.optional(z.string()),
  description: z.nullish(z.string("expected text")),
  extends: z.optional(z.enum(["dark", "light", "high-contrast"], "expected dark, light or high-contrast")),
  colours: z.partial(coloursSchema),
});

export type Tone = keyof z.infer<typeof coloursSchema>;

export interface Theme {
  name: string;
  colours: Record<Tone, string>;
}

export type Rgb = readonly [red: number, green: number, blue: number];

export const TONES = Object.keys(coloursSchema.shape) as Tone[];

export const BUILT_IN_THEMES: Readonly<Record<"dark" | "light" | "high-contrast", Theme>> = {
  dark: { name: "dark", colours: dark.colours },
  light: { name: "light", colours: light.colours },
  "high-contrast": { name: "high-contrast", colours: highContrast.colours },
};

/** Picks light or dark for a terminal's background (`#rrggbb`, or `rgb:rrrr/gggg/bbbb` as OSC 11 answers). */
export function themeForBackground(background: string | null): Theme {
  const [red, green, blue] = parseColour(background ?? "") ?? [0, 0, 0];
  return 0.299 * red + 0.587 * green + 0.114 * blue > 127 ? BUILT_IN_THEMES.light : BUILT_IN_THEMES.dark;
}

export function parseColour(text: string): Rgb | undefined {
  const match =
    /^#([0-9a-f]{2})([0-9a-f]{2})([0-9a-f]{2})$/i.exec(text) ??
    /^#([0-9a-f])([0-9a-f])([0-9a-f])$/i.exec(text) ??
    /rgba?:([0-9a-f]{1,4})\/([0-9a-f]{1,4})\/([0-9a-f]{1,4})/i.exec(text);
  if (!match) return undefined;
  const channel = (hex: string = "0"): number => Math.round((Number.parseInt(hex, 16) / (16 ** hex.length - 1)) * 255);
  return [channel(match[1]), channel(match[2]), channel(match[3])];
}
