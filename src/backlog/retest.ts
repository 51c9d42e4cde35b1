import { runCheck } from "../checks/run-check";
import type { Settings } from "../goal/settings";
import { listSome, oneLine } from "../goal/text";
import { repoint } from "../workspace/scratch/copy-files";
import type { Item } from "./backlog";
import { agentIn, type Context, copyNamed, makeCopy } from "./context";
import type { Failure } from "./events";

export interface Merge {
  item: Item;
  /** The item's work, as one commit on its base. */
  commit: string;
  /** The branch's latest commit. */
  onto: string;
  commands: string[];
  settings: Settings;
  signal: AbortSignal;
}

/** Merges work with what has landed since it began, in a copy of its own, and runs the commands there. */
export async function mergeAndRetest(context: Context, merge: Merge): Promise<{ tree: string } | { failure: Failure }> {
  const { item, commit, onto, commands, settings, signal } = merge;
  const copy = copyNamed(context, "retest");
  try {
    await makeCopy(context, copy, onto, [item]);
    const conflicts = await copy.merge(commit);
    if (conflicts.length > 0) {
      const reason = `The work conflicts with what landed before it, in ${oneLine(listSome(conflicts), 300)}.`;
      return { failure: { reason, output: "", guards: [] } };
    }
    const tree = await copy.mergedTree();
    const project = { root: copy.move.to, dir: context.journal.dir, env: agentIn(copy, context).env };
    const limits = { kind: "check", timeoutMs: settings.checkTimeout, signal } as const;
    for (const command of commands) {
      for (let round = 0; round < settings.repeat; round++) {
        const { result, excerpt } = await runCheck(project, repoint(command, copy.move), limits);
        if (result === "pass") continue;
        const reason = `The work passed alone, but \`${oneLine(command, 200)}\` fails once it is merged with what landed before it.`;
        const output = repoint(excerpt, { from: copy.move.to, to: copyNamed(context, item.id).move.to });
        return { failure: { reason, output, guards: [command] } };
      }
    }
    return { tree };
  } finally {
    await copy.remove();
  }
}
