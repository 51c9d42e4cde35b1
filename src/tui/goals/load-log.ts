import { readFile } from "node:fs/promises";
import type { CheckView } from "../../goal/view";

/** Only the newest logs are kept, so an older run falls back on its excerpt. */
export async function loadLog({ log, excerpt }: CheckView): Promise<string> {
  return log === null ? excerpt : readFile(log, "utf8").catch(() => excerpt);
}
