import { readdirSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import { UsageError } from "../goal/errors";
import { isRecord } from "../goal/is-record";
import { oneLine } from "../goal/text";
import { didYouMean } from "./nearest";
import { describeValue } from "./option-values";
import { readDataFile } from "./read-data";
import { BUILT_IN_THEMES, type Theme, TONES, themeFileSchema, themeForBackground } from "./theme";

/**
 * Loads the theme at this path or of this name, trying `NAME.json` in the person's `folder` before the built-in themes.
 * With no name or `auto`, it picks the one that suits the terminal's background. That one also supplies the colours
 * that a person's theme leaves out.
 */
export function loadTheme(name: string | null | undefined, folder: string, background: string | null = null): Theme {
  const automatic = themeForBackground(background);
  if (!name || name === "auto") return automatic;
  if (ownThemes(folder).includes(name)) return readTheme(join(folder, `${name}.json`), name, automatic);
  if (/[\\/]/.test(name)) {
    return readTheme(resolve(name.replace(/^~(?=[\\/])/, homedir)), basename(name, ".json"), automatic);
  }
  const builtIn = Object.values(BUILT_IN_THEMES).find((theme) => theme.name === name);
  if (builtIn) return builtIn;
  const names = themeNames(folder);
  throw new UsageError(
    `There is no theme "${oneLine(name, 60)}".${didYouMean(name, names)} The themes are ${names.join(", ")}; your own go in ${folder}.`,
  );
}

export function themeNames(folder: string): string[] {
  return [...new Set(["auto", ...Object.keys(BUILT_IN_THEMES), ...ownThemes(folder)])];
}

function ownThemes(folder: string): string[] {
  try {
    return readdirSync(folder).flatMap((file) => (file.endsWith(".json") ? [file.slice(0, -".json".length)] : []));
  } catch {
    return [];
  }
}

function readTheme(path: string, name: string, fallback: Theme): Theme {
  const data = withOurSpelling(readDataFile(path));
  const parsed = themeFileSchema.safeParse(data, { reportInput: true });
  if (parsed.success) {
    const base = parsed.data.extends ? BUILT_IN_THEMES[parsed.data.extends] : fallback;
    return { name, colours: { ...base.colours, ...parsed.data.colours } };
  }
  const issue = parsed.error.issues.find(({ code }) => code === "unrecognized_keys") ?? parsed.error.issues[0];
  const where = issue?.path.join(".") || "the theme";
  if (issue?.code === "unrecognized_keys") {
    const known = issue.path.length > 0 ? TONES : ["colours", "extends", "description"];
    const [key = ""] = issue.keys;
    const hint = didYouMean(key, known) || ` The keys are ${known.join(", ")}.`;
    throw new UsageError(`${path}: ${where} has no key "${oneLine(key, 60)}".${hint}`);
  }
  const expected = issue?.message.startsWith("expected")
    ? issue.message
    : 'expected {"colours": {"accent": "#4493F8"}}';
  throw new UsageError(`${path}: ${where} is ${describeValue(issue?.input)}; ${expected}.`);
}

function withOurSpelling(data: unknown): unknown {
  if (!isRecord(data)) return data;
  const respelt = Object.entries(data).map(([key, value]) => [
    key === "colors" && !("colours" in data) ? "colours" : key,
    key === "extends" && typeof value === "string" ? value.trim().toLowerCase() : value,
  ]);
  return Object.fromEntries(respelt);
}
