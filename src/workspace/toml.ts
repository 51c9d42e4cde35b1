import { parse, type TomlTable } from "smol-toml";

/** Returns undefined for text that is not TOML. Integers are bigints, so that `1` and `1.0` stay different. */
export function parseToml(text: string): TomlTable | undefined {
  try {
    return parse(text.replace(/^\ufeff/, ""), { integersAsBigInt: true });
  } catch {
    return undefined;
  }
}
