import { createHash } from "node:crypto";
import { commandsOf, provingCommands, type Settings } from "./settings";

export interface Check {
  /** It stays the same while other checks come and go. */
  id: string;
  role: "check" | "guard";
  command: string;
}

/** Every command that must exit 0, with its role and id: checks first, then guards. */
export function checksOf(settings: Settings): Check[] {
  return commandsOf(settings).map((command) => {
    const role = provingCommands(settings).includes(command) ? "check" : "guard";
    return { id: `${role}-${createHash("sha256").update(command).digest("hex").slice(0, 8)}`, role, command };
  });
}

/** A hidden check is known by its place in the list, since a hash of a short command could be guessed. */
export function hiddenCheckId(index: number): string {
  return `hidden-${index + 1}`;
}
