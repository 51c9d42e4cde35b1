// The fields that the JSON lists share, as loosely as their tools write them.
import type { JSONPath } from "jsonc-parser";
import * as z from "zod/mini";
import { ListFault } from "./list";

export const id = z.pipe(
  z.union([z.string(), z.number()], "must be a number or text"),
  z.transform((value) => String(value).trim()),
);
export const text = z.nullish(z.string("must be text"));
export const ids = listOf(id);
export const texts = listOf(z.string("must be text"));

/** A lone value stands for a list of one, and a missing one for none. */
export function listOf<Item>(item: z.ZodMiniType<Item>): z.ZodMiniType<Item[]> {
  const wrap = z.transform((value: unknown): unknown => [value ?? []].flat().filter((each) => each !== ""));
  return z.prefault(z.pipe(wrap, z.array(item)), []);
}

/** Each value of the array at `path`, with its own path. */
export function parseEach<Item>(schema: z.ZodMiniType<Item>, values: unknown[], path: JSONPath): [Item, JSONPath][] {
  return values.map((value, index) => {
    const at = [...path, index];
    if (!isRecord(value)) throw new ListFault(at, "an item must be an object with a title.");
    const { data, error } = schema.safeParse(value);
    const [issue] = error?.issues ?? [];
    if (issue === undefined) return [data as Item, at];
    throw new ListFault([...at, ...(issue.path as JSONPath)], `"${issue.path.join(".")}" ${issue.message}.`);
  });
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
