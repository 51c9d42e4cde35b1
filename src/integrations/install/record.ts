import { createHash } from "node:crypto";
import { join } from "node:path";
import * as z from "zod/mini";
import { userFiles } from "../../agent/copilot/config-files";
import { readCache } from "../../store/files";

export const TARGETS = ["cli", "mcp", "vscode-chat"] as const;
export type Target = (typeof TARGETS)[number];

const recordSchema = z.object({
  version: z.string(),
  /** The runtime's folder, which is named after its content. */
  runtime: z.string(),
  node: z.string(),
  targets: z.array(z.enum(TARGETS)),
  /** By path: the hash of each file as we wrote it. */
  written: z.record(z.string(), z.string()),
  /** The backup of mcp-config.json from before our entry, while nothing else has changed it; "" if there was no file. */
  mcpBefore: z.nullable(z.string()),
  /** The folders that we made. */
  folders: z.array(z.string()),
});

/** What an install put in, so that exactly that can be updated or taken out. */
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
