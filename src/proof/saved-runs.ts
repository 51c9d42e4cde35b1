// The experiments on the latest snapshot are kept on disk, so that a second claim on the same files repeats none.
import { existsSync } from "node:fs";
import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Run } from "../checks/run-check";
import type { CopyContext } from "./run-in-copy";

/** By key and command. A run whose log has been cleared away has lost its results by test, and is left out. */
export async function savedRuns(context: CopyContext): Promise<Record<string, Run>> {
  const kept: { snapshot: string; runs: Record<string, Run> } | null = await readFile(fileOf(context), "utf8")
    .then((text) => JSON.parse(text))
    .catch(() => null);
  const runs = kept?.snapshot === context.current ? Object.entries(kept.runs) : [];
  return Object.fromEntries(runs.filter(([, { log }]) => existsSync(log)));
}

export async function saveRuns(context: CopyContext, key: string, made: readonly Run[]): Promise<void> {
  const runs = await savedRuns(context);
  for (const run of made) if (run.result === "pass" || run.result === "fail") runs[key + run.command] = run;
  await writeFile(fileOf(context), JSON.stringify({ snapshot: context.current, runs }), { mode: 0o600 });
}

export function forgetKeptRuns(context: CopyContext): Promise<void> {
  return rm(fileOf(context), { force: true });
}

function fileOf({ store }: CopyContext): string {
  return join(store.project.dir, "experiments.json");
}
