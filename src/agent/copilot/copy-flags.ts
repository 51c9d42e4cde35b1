import { relative, resolve } from "node:path";
import { splitArgs } from "./arguments";

/** Each of these flags waits for a person, or names a session, folder or file that copies cannot share. */
const NOT_FOR_COPIES = new Set(
  `--session-id --new-session-id --resume --continue --connect --name --interactive --prompt -C --worktree --share --share-gist
  --usage-output-file --remote --plan`.split(/\s+/),
);
const TAKES_A_PATH = new Set(["--add-dir", "--plugin-dir", "--attachment", "--log-dir"]);

/** The person's flags for a Copilot in a copy of `root`, with every permission that they gave and no other. */
export function argsForCopy(args: readonly string[], root: string): string[] {
  return splitArgs(args).flatMap(({ name, values: [value], words }) => {
    if (name === null) return words;
    if (NOT_FOR_COPIES.has(name) || (name === "--mode" && value === "plan")) return [];
    const leavesRoot = value !== undefined && relative(root, resolve(root, value)).startsWith("..");
    return TAKES_A_PATH.has(name) && leavesRoot ? [`${name}=${resolve(root, value)}`] : words;
  });
}
