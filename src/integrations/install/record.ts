import { createHash } from "node:crypto";
import { join } from "node:path";
import * as z from "zod/mini";
import { userFiles } from "../../agent/copilot/config-files";
import { readCache } from "../../store/files";

export const TARGETS = ["cli", "mcp", "vscode-chat"] as const;
export type Target = (typeof TARGETS)[number];

const recordSchema = z.object({
  version: z.string(),
  /** The newest journal format that the runtime reads. The first release did not record it. */
  journalFormat: z._default(z.number(), 1),
  /** The runtime's folder is named after its content. */
  runtime: z.string(),
  node: z.string(),
  targets: z.array(z.enum(TARGETS)),
  /** This maps each path to the hash of the file as it was written. */
  written: z.record(z.string(), z.string()),
  /**
   * This is the backup of mcp-config.json from before the install, or "" if there was no file. It is null once anything
   * else has changed the file.
   */
  mcpBefore: z.nullable(z.string()),
  folders: z.array(z.string()),
});

/** The record lists what an install wrote, so that exactly that can be updated or removed. */
export type InstallRecord = z.infer<typeof recordSchema>;

export function recordPath(copilotHome: string): string {
  return join(userFiles(copilotHome).own, "install.json");
}

export function readRecord(copilotHome: string): InstallRecord | undefined {
  return recordSchema.safeParse(readCache(recordPath(copilotHome))).data;
}

export function hashOf(content: Buffer | string): string {
  return createHash("sha256").update(content).digest("hex").slice(0, 16);
}
