import { parse, stringify, type TomlTable } from "smol-toml";
import { isRecord } from "../../goal/is-record";

/** Returns undefined for text that is not TOML. Integers are bigints, so that `1` and `1.0` stay different. */
export function parseToml(text: string): TomlTable | undefined {
  try {
    return parse(text.replace(/^\ufeff/, ""), { integersAsBigInt: true });
  } catch {
    return undefined;
  }
}

/**
 * Returns today's TOML file with its protected keys as they were, or null when those did not change.
 * `protectedKeys` matches dotted paths such as `tool.pytest`. A file that no longer parses is put back whole.
 */
export function restoreToml(original: string, current: string, protectedKeys: RegExp): string | null {
  const now = parseToml(current);
  if (now === undefined) return original;
  const restore = (had: unknown, has: unknown, path: string[]): unknown => {
    if (protectedKeys.test(path.join("."))) return had;
    if (Array.isArray(has)) return has.map((item) => restore(sameNamed(had, item), item, path));
    if (!isRecord(has ?? had) || (has ?? had) instanceof Date) return has;
    const [before, after] = [isRecord(had) ? had : {}, isRecord(has) ? has : {}];
    const entries = Object.keys({ ...after, ...before })
      .map((key) => [key, restore(before[key], after[key], [...path, key])])
      .filter(([, value]) => value !== undefined);
    return has === undefined && entries.length === 0 ? undefined : Object.fromEntries(entries);
  };
  const [restored = "", unchanged] = [restore(parseToml(original), now, []), now].map((table) =>
    stringify(table, { numbersAsFloat: true }),
  );
  return restored === unchanged ? null : restored;
}

/** Entries of a list such as Cargo's `[[bin]]` are matched by name, since they may be reordered. */
function sameNamed(list: unknown, item: unknown): unknown {
  return Array.isArray(list) && isRecord(item) ? list.find((other) => other.name === item.name) : undefined;
}
