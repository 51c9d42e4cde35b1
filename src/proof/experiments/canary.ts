// A result counts only if the run used the copy's files. A build that is not redone, an install that leads back to the
// project, or a task cache can each answer in their place, and no list of such tools is complete.
import { isSource } from "../../workspace/file-kinds";
import type { CodeChange } from "../code/code-change";
import type { ProofContext } from "../integrity/context";
import type { ProbedRun } from "../lines/probed-run";
import { runOnMix } from "../run-on-mix";
import { testsOnly } from "./test-runs";

/** No language and no data format takes this. */
const NONSENSE = Buffer.from(")]} a canary {[(\n");
const MOST_OTHERS_BROKEN = 200;

/** The changed source files of which it is not known that `commands` run the copy's version. */
export async function findUnseenCode(
  context: ProofContext,
  code: CodeChange,
  commands: readonly string[],
  probed: ProbedRun | undefined,
): Promise<string[]> {
  const changed = code.files.filter(({ change }) => change !== "deleted").map(({ path }) => path);
  const marked = probed?.runs === undefined ? [] : probed.files.map(({ path }) => path);
  const unmarked = changed.filter((path) => !marked.includes(path));
  const isRead =
    unmarked.length === 0 || (await noticesBreaking(context, commands, [...unmarked, ...filesWith(context, null)]));
  return changed.filter((path) => (marked.includes(path) ? !probed?.reaches(path) : !isRead));
}

/** Whether `commands` read the copy's tests, its code or any of the files that changed. */
export async function readsCopy(context: ProofContext, commands: readonly string[]): Promise<boolean> {
  const { changes, protection, now, copyWasSeen } = context;
  if (copyWasSeen) return true;
  const changed = changes
    .map(({ path }) => path)
    .filter((path) => now.files.has(path) && [null, "test"].includes(protection.roleOf(path)));
  return noticesBreaking(context, commands, [...changed, ...filesWith(context, "test"), ...filesWith(context, null)]);
}

async function noticesBreaking(
  context: ProofContext,
  commands: readonly string[],
  paths: readonly string[],
): Promise<boolean> {
  const mix = [...new Set(paths)].map((path) => ({ path, mode: "100755", content: NONSENSE }));
  const runs = await runOnMix(context, commands, mix, { name: "canary", ...testsOnly(context) });
  return runs.some(({ result }) => result !== "pass");
}

function filesWith({ now, protection }: ProofContext, role: "test" | null): string[] {
  const paths = [...now.files.keys()].filter(
    (path) => (role !== null || isSource(path)) && protection.roleOf(path) === role,
  );
  return paths.slice(0, MOST_OTHERS_BROKEN);
}
