import { setTimeout as sleep } from "node:timers/promises";
import { readCurrentBoard } from "../../../backlog/follow-branch";
import { reportItems } from "../../../backlog/headless";
import type { BacklogJournal } from "../../../backlog/journal";
import { EXIT_CODES, note, print } from "../../output";
import { boardText } from "./board-text";

const POLL_MS = 250;

/** Follows a backlog until its run has ended, then prints and exits as `backlog run` would have. `oneLine` is for its JSON. */
export async function waitForBacklog(
  journal: BacklogJournal,
  env: NodeJS.ProcessEnv,
  json: boolean,
  oneLine: boolean = false,
): Promise<number> {
  if (journal.isRunning) note(`Waiting for the backlog ${journal.backlog.branch}. Ctrl+C ends only this wait.`);
  reportItems(journal, note);
  while (journal.isRunning) {
    await sleep(POLL_MS);
    journal.refresh();
  }
  const view = await readCurrentBoard(journal, env);
  const outcome = view.outcome ?? "interrupted";
  for (const warning of view.warnings) note(`Warning: ${warning}`);
  const result = { ok: outcome === "achieved", outcome, backlog: view };
  if (json && oneLine) process.stdout.write(`${JSON.stringify(result)}\n`);
  else print(json, result, boardText(view));
  return EXIT_CODES[outcome];
}
