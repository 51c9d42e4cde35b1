import { rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { isMasked } from "../goal/notify-url";
import { isMissing, replaceFile } from "./files";

const FILE = "notify-url";

/** Keeps the whole URL in a private file of `dir`, outside the journal. Null removes it. */
export function saveNotifyUrl(dir: string, url: string | null | undefined): void {
  if (url === null) rmSync(join(dir, FILE), { force: true });
  else if (url !== undefined && !isMasked(url)) replaceFile(join(dir, FILE), url);
}

export function readNotifyUrl(dir: string): Promise<string | null> {
  return readFile(join(dir, FILE), "utf8").catch((error: unknown) => (isMissing(error) ? null : Promise.reject(error)));
}
