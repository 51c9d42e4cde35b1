import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { realPath } from "../../store/paths";
import { copilotHome } from "./environment";

/** Whether the person has told Copilot to remember that it trusts this folder, or one above it. */
export async function isTrustedFolder(env: NodeJS.ProcessEnv, folder: string): Promise<boolean> {
  const text = await readFile(join(copilotHome(env), "config.json"), "utf8").catch(() => "");
  const trusted: unknown[] = [parse(text)?.trustedFolders].flat();
  return trusted.some((each) => typeof each === "string" && join(folder, "/").startsWith(join(realPath(each), "/")));
}
