import { createHash } from "node:crypto";
import type { Listed } from "./events";

export function hashOf(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 12);
}

/** Changes when the item asks for something else, and not when it only moves in the list. */
export function textHash({ title, details, requirements, tasks, checks }: Listed): string {
  return hashOf([title, details, requirements, tasks, checks]);
}
