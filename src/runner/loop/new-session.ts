import type { Engine } from "../../engine/engine";
import type { Conversation } from "../session/conversation";

/** An agent that has been let go, or interrupted, gets this long to fall quiet. */
const WIND_DOWN_MS = 15_000;

/**
 * Moves an active goal to a session with an empty context, and logs `why`. The next prompt opens that session and
 * holds the whole goal.
 */
export async function goOnInNewSession(
  engine: Engine,
  talk: Conversation,
  why: string,
  signal: AbortSignal,
): Promise<void> {
  await talk.letStop();
  if (talk.inBackground) await talk.interrupt();
  await talk.watch.until(() => talk.link.read().state !== "busy", { ms: WIND_DOWN_MS, signal });
  // The old session's last model calls are the goal's to pay for.
  await talk.watch.catchUp();
  signal.throwIfAborted();
  talk.startNewSession();
  engine.session.attach(talk.sessionId);
  engine.session.noteIncident(`Went on in a new session: ${why}`);
}
