import { isDeepStrictEqual } from "node:util";
import { parse } from "jsonc-parser";
import { isRecord } from "../../goal/is-record";

type Json = Record<string, unknown>;

export function parseManifest(text: string | null): Json {
  return objectOf(parse((text ?? "").replace(/^\ufeff/, "")));
}

/** Today's JSON file with these keys as they were, or null when they did not change. */
export function restoreKeys(original: string, current: string, keys: readonly string[]): string | null {
  const now = parseManifest(current);
  const restored = withKeys(now, parseManifest(original), keys);
  return isDeepStrictEqual(restored, now) ? null : `${JSON.stringify(restored, null, 2)}\n`;
}

export function withKeys(target: Json, source: Json, keys: readonly string[]): Json {
  const result = { ...target };
  for (const key of keys) {
    if (key in source) result[key] = source[key];
    else delete result[key];
  }
  return result;
}

export function objectOf(value: unknown): Json {
  return isRecord(value) ? structuredClone(value) : {};
}
