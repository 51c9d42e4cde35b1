import { randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { transcriptPath } from "../../src/agent/copilot/transcript";
import { ALLOW_ALL } from "../support/goals";
import { createSandbox } from "../support/sandbox";
import { inOrder, say, view } from "../support/script";
import { until } from "../support/until";
import type { Contender } from "./contenders";
import { bytesRead } from "./processes";

/** A file of `megabytes` that repeats the records of a real turn, in which Copilot reads a source file ten times. */
export async function longTranscript(megabytes: number) {
  const sandbox = createSandbox({ "source.js": "export const line = 'of an ordinary source file';\n".repeat(150) });
  await sandbox.startModel(inOrder(Array(10).fill(view(sandbox.path("source.js"))), say("Read.")));
  const sessionId = randomUUID();
  await sandbox.runCopilot([`--session-id=${sessionId}`, "-p", "Read it", ...ALLOW_ALL]);
  const records = readFileSync(transcriptPath(sandbox.env, sessionId), "utf8").split(/(?<=\n)/);
  const turn = records.filter((line) =>
    /^\{"type":"(user|assistant|tool)\.|^\{"type":"session.usage_record/.test(line),
  );
  const [path, bytes] = [join(sandbox.root, "long.jsonl"), Buffer.from(turn.join(""))];
  for (let size = 0; size < megabytes * 1e6; size += bytes.length) appendFileSync(path, bytes);
  return path;
}

/** Makes `source` the session's transcript, and resolves once goal-shell has read all of it. */
export async function feedTranscript({ sandbox, sessionId, terminal }: Contender, source: string) {
  const path = transcriptPath(sandbox.env, sessionId);
  const wanted = bytesRead(terminal.pid) + statSync(source).size;
  mkdirSync(dirname(path), { recursive: true });
  // A replaced transcript is skipped up to its first new record.
  writeFileSync(path, `${JSON.stringify({ type: "session.info", id: randomUUID(), timestamp: new Date() })}\n`);
  await sandbox.run("sh", ["-c", 'cat "$0" >> "$1"', source, path]);
  await until(() => bytesRead(terminal.pid) >= wanted, "goal-shell to read the transcript");
}
