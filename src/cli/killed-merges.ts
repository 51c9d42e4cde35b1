import { existsSync } from "node:fs";
import { join } from "node:path";
import { backlogsFolder, mergeRecordIn } from "../backlog/paths";
import { namesIn } from "../store/files";
import { stateHome } from "../store/home";
import { note } from "./output";

/** No command may take the files of a killed `backlog merge` for the person's uncommitted work. */
export async function settleKilledMerges(env: NodeJS.ProcessEnv): Promise<void> {
  const ids = backlogsWithMergeRecord(env);
  if (ids.length === 0) return;
  for (const line of await (await import("../backlog/follow-branch")).settleMerges(stateHome(env), ids, env))
    note(line);
}

function backlogsWithMergeRecord(env: NodeJS.ProcessEnv): string[] {
  try {
    const folder = backlogsFolder(stateHome(env));
    return namesIn(folder).filter((id) => existsSync(mergeRecordIn(join(folder, id))));
  } catch {
    // The commands that need the state folder say what is wrong with it.
    return [];
  }
}
