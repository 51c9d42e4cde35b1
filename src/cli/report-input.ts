import { GoalError } from "../goal/errors";
import { isRecord } from "../goal/is-record";
import type { WhichFlags } from "./caller";
import { REPORT_FIELDS } from "./flags";
import { keyOf } from "./verb";

export interface InputFlags extends WhichFlags {
  stdin?: true;
  inputJson?: string;
  clearRemaining?: true;
}

type Fields = Record<string, unknown>;

const MOST_STDIN_BYTES = 64 * 1024 * 1024;

/** Reads the report and which goal it is for. For each key, flags override `--input-json`, which overrides stdin. */
export async function readInput(flags: InputFlags): Promise<{ input: Fields; which: WhichFlags }> {
  const given = flags as Fields;
  const input: Fields = {
    ...(flags.stdin && objectIn(await readStdin(), "stdin")),
    ...objectIn(flags.inputJson ?? "", "--input-json"),
    ...(flags.clearRemaining && { remaining: [] }),
    ...Object.fromEntries(REPORT_FIELDS.map(keyOf).flatMap((key) => (key in given ? [[key, given[key]]] : []))),
  };
  const which = {
    ...flags,
    sessionId: flags.sessionId ?? textIn(input, "sessionId"),
    cwd: flags.cwd ?? textIn(input, "cwd"),
  };
  return { input, which };
}

async function readStdin(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MOST_STDIN_BYTES) throw new GoalError("stdin holds more than 64 MiB. Nothing was saved.");
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

function objectIn(text: string, source: string): Fields {
  if (text.trim() === "") return {};
  let value: unknown;
  try {
    value = JSON.parse(text.trim());
  } catch {
    // The parser's message is not shown, since it quotes the text, which may hold a secret.
    throw new GoalError(`${source} is not valid JSON; expected one object. Nothing was saved.`);
  }
  if (isRecord(value)) return value;
  throw new GoalError(`${source} must hold one JSON object, such as {"doneSoFar": ["…"]}. Nothing was saved.`);
}

function textIn(input: Fields, key: string): string | undefined {
  const value = input[key] ?? undefined;
  if (value === undefined || typeof value === "string") return value;
  throw new GoalError(`${key} must be text. Nothing was saved.`);
}
