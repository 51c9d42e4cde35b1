import { againstBaseline } from "../checks/against-baseline";
import { type Run, runCheck } from "../checks/run-check";
import type { Settings } from "../goal/settings";
import { againstTarget } from "../goal/target";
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
  /** Their text and output are never told to the agent. */
  hidden?: string[];
  /** `--allow-failing` and a relative `--target` are judged against these runs. */
  baselineRuns?: readonly Run[];
  settings: Settings;
  signal: AbortSignal;
}

/** Merges work with what has landed since it began, in a copy of its own, and runs the commands there. */
export async function mergeAndRetest(context: Context, merge: Merge): Promise<{ tree: string } | { failure: Failure }> {
  const { item, commit, onto, commands, hidden = [], baselineRuns = [], settings, signal } = merge;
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
    const measure = settings.measure && repoint(settings.measure, copy.move);
    const limits = { kind: "check", timeoutMs: settings.checkTimeout, measure, signal } as const;
    for (const command of [...commands, ...hidden]) {
      for (let round = 0; round < settings.repeat; round++) {
        const run = { ...(await runCheck(project, repoint(command, copy.move), limits)), command };
        const { result, excerpt } = againstTarget(
          await againstBaseline(run, baselineRuns, settings.allowFailing),
          settings,
          baselineRuns,
        );
        if (result === "pass") continue;
        if (!commands.includes(command))
          return { failure: { reason: failsMerged("a hidden check"), output: "", guards: [] } };
        const reason = failsMerged(`\`${oneLine(command, 200)}\``);
        const output = repoint(excerpt, { from: copy.move.to, to: copyNamed(context, item.id).move.to });
        return { failure: { reason, output, guards: [command] } };
      }
    }
    return { tree };
  } finally {
    await copy.remove();
  }
}

function failsMerged(check: string): string {
  return `The work passed alone, but ${check} fails once it is merged with what landed before it.`;
}
