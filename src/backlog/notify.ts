import { runNotifyCommand } from "../runner/call-person";
import { postNotice } from "../runner/notify/post";
import type { BacklogView } from "./board";

export interface Channels {
  url: string | null;
  /** The `notify` command of the config. It gets the backlog as JSON on stdin. */
  command: string | null;
  cwd: string;
  env: NodeJS.ProcessEnv;
}

/** Tells the person how a run ended, unless they ended it. Resolves with a sentence for each channel that failed. */
export async function notifyOfEnd(view: BacklogView, { url, command, cwd, env }: Channels): Promise<string[]> {
  const { id, branch, outcome, credits } = view;
  const reason = [view.audit?.text, view.reason].filter(Boolean).join(" ");
  if (outcome === null || outcome === "interrupted") return [];
  const objective = view.objective ?? `The backlog ${branch}`;
  const notice = { id, objective, outcome, cause: null, reason, credits };
  const faults = await Promise.all([
    url !== null && postNotice(url, notice),
    command !== null && runNotifyCommand(command, { ...view, objective }, cwd, env),
  ]);
  return faults.flatMap((fault) => fault || []);
}
