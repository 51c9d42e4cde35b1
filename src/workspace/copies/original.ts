// A copy's tracked files are as the person wrote them, so a full path in one still names the original folder.
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Cover } from "../../process/confinement/confiner";
import { readCache, replaceFile } from "../../store/files";
import { OWN_FOLDER } from "./layout";

/** What a copy in which an agent works knows of the person's folder. It has `by` once that folder must be covered. */
export interface Original extends Omit<Cover, "by"> {
  by?: string;
  /** The ways in which a file may name the folder. */
  spellings: string[];
}

/** The record lies with the copy, so that it holds for every process that runs something there. */
export function originalOf(path: string): Original | undefined {
  if (dirname(path) === path) return undefined;
  const original = readCache(recordOf(path)) as Original | undefined;
  return original?.copy === path ? original : originalOf(dirname(path));
}

export function coverAround(path: string): Cover | undefined {
  const original = originalOf(path);
  return original?.by === undefined ? undefined : { ...original, by: original.by };
}

export function saveOriginal(original: Original): void {
  const record = recordOf(original.copy);
  mkdirSync(dirname(record), { recursive: true });
  replaceFile(record, JSON.stringify(original), { durable: false });
}

function recordOf(copyTop: string): string {
  return join(dirname(copyTop), OWN_FOLDER, "original.json");
}
