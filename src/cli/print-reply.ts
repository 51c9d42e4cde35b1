import type { Reply } from "../engine/requests";
import { EXIT_CODES, note, print } from "./output";

/** Prints a reply as copilot-goal-system's `goalctl` would, and returns the exit code. */
export function printReply(reply: Reply, json: boolean): number {
  if (!reply.ok) {
    if (json) print(true, reply, reply.error);
    note(reply.error);
    return EXIT_CODES.error;
  }
  const { text, goal, action } = reply;
  print(json, { ok: true, text, goal, ...(action !== "status" && action !== "open" && { action }) }, text);
  return 0;
}
