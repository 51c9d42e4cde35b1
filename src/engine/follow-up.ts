import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import { GoalError } from "../goal/errors";
import { storableNote } from "../goal/note";
import { Journal } from "../store/journal";
import { readNotifyUrl, saveNotifyUrl } from "../store/notify-url";

/** What a goal's folder holds about its files and commits, beside the journal. */
const RECORDS = ["snapshots", "check-written", "trail.json"];

/**
 * Opens a goal that goes on from a complete one, which stays as it is. It has that goal's whole journal, and so its
 * terms, its start and its session. It waits to be sent back with `note`. Resolves with its id.
 */
export async function openFollowUp(home: string, completeId: string, note: string | undefined): Promise<string> {
  requireNote(note);
  const earlier = Journal.open(home, completeId);
  const id = randomUUID();
  const events = earlier.readNew().map((event) => (event.type === "opened" ? { ...event, id } : event));
  const { dir } = Journal.create(home, [...events, { type: "followed-up", at: Date.now(), of: completeId }]);
  for (const name of RECORDS.filter((each) => existsSync(join(earlier.dir, each))))
    await cp(join(earlier.dir, name), join(dir, name), { recursive: true, preserveTimestamps: true });
  saveNotifyUrl(dir, await readNotifyUrl(earlier.dir));
  return id;
}

/** Returns the note in the form in which it is stored. */
export function requireNote(note: string | undefined): string {
  if (!note?.trim()) throw new GoalError("Give a note that tells the agent what to change.");
  return storableNote(note);
}
