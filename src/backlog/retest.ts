import type { Run } from "../checks/run-check";
import type { Settings } from "../goal/settings";
import { listSome, oneLine } from "../goal/text";
import { movedCommands } from "../landing/copy-terms";
import { ProjectFiles } from "../proof/project-files";
import type { Copy } from "../workspace/copies/copy";
import { repoint } from "../workspace/copies/move";
import { removeCopy } from "../workspace/copies/pool";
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
  /** `--allow-failing` and a relative `--target` are judged against these runs. */
  baselineRuns?: readonly Run[];
  /** Its hidden checks run too. Their text and output are never told to the agent. */
  settings: Settings;
  signal: AbortSignal;
}

/** Merges work with what has landed since it began, in a copy of its own, and retests it there. */
export async function mergeAndRetest(context: Context, merge: Merge): Promise<{ tree: string } | { failure: Failure }> {
  const copy = copyNamed(context, "retest");
  try {
    await makeCopy(context, copy, merge.onto, [merge.item]);
    const conflicts = await copy.merge(merge.commit);
    if (conflicts.length > 0) {
      const reason = `The work conflicts with what landed before it, in ${oneLine(listSome(conflicts), 300)}.`;
      return { failure: { reason, output: "", guards: [] } };
    }
    const tree = await copy.mergedTree();
    const failure = await retest(context, copy, merge);
    return failure === undefined ? { tree } : { failure };
  } finally {
    await removeCopy(copy.folder);
  }
}

/** The commands run as any goal's checks do, which is also how a swarm retests the work that it lands. */
async function retest(context: Context, copy: Copy, merge: Merge): Promise<Failure | undefined> {
  const { item, commands, settings, signal } = merge;
  const { move } = copy;
  const measure = commands.find((command) => command === settings.measure);
  const moved = movedCommands({ check: commands, guard: settings.hiddenCheck, measure }, copy.command);
  const baselineRuns = merge.baselineRuns?.map((run) => ({ ...run, command: copy.command(run.command) }));
  const files = new ProjectFiles({ root: move.to, dir: copy.scratch, env: agentIn(copy, context).env });
  const { runs } = await files.runChecks({ ...settings, ...moved }, { baselineRuns, signal });
  const failed = runs.find(({ result }) => result !== "pass");
  if (failed === undefined) return undefined;
  const command = commands[moved.check.indexOf(failed.command)];
  const check = command === undefined ? "a hidden check" : `\`${oneLine(command, 200)}\``;
  const reason = `The work passed alone, but ${check} fails once it is merged with what landed before it.`;
  if (command === undefined) return { reason, output: "", guards: [] };
  const output = repoint(failed.excerpt, { from: move.to, to: copyNamed(context, item.id).move.to });
  return { reason, output, guards: [command] };
}
