import { closeSync, existsSync, fstatSync, openSync, readSync } from "node:fs";
import { isInsideCopilot } from "./environment";
import { transcriptPath } from "./transcript";

/** This many bytes cover the largest tool result and the model call before it. */
const TAIL_BYTES = 2 * 1024 * 1024;

/**
 * Whether the session runs on the person's own model provider, and this process was not told of it. Copilot strips the
 * provider and COPILOT_OFFLINE from what it starts, so a Copilot started from here would send the work to GitHub.
 */
export function hidesProvider(env: NodeJS.ProcessEnv, sessionId: string): boolean {
  const path = transcriptPath(env, sessionId);
  if (!isInsideCopilot(env) || env.COPILOT_PROVIDER_BASE_URL || !existsSync(path)) return false;
  const fd = openSync(path, "r");
  try {
    const { size } = fstatSync(fd);
    const tail = Buffer.alloc(Math.min(size, TAIL_BYTES));
    readSync(fd, tail, 0, tail.length, size - tail.length);
    return tail.includes('"isByok":true');
  } finally {
    closeSync(fd);
  }
}
