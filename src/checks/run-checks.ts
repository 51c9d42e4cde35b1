import type { CheckRun, SnapshotId } from "../goal/evidence";
import { commandsOf, type Settings } from "../goal/settings";
import { againstTarget, compareNumbers } from "../goal/target";
import { listSome, shorten } from "../goal/text";
import { updateCover } from "../workspace/copies/cover-original";
import { namedIgnoredFiles } from "../workspace/snapshots/named-ignored";
import { dismissCommittedWords } from "../workspace/snapshots/project-secrets";
import type { Store } from "../workspace/snapshots/store";
import { takeSnapshot } from "../workspace/snapshots/take-snapshot";
import { watch } from "../workspace/snapshots/watched-ignored";
import { againstBaseline } from "./against-baseline";
import { type Run, runCheck } from "./run-check";
import { appOf } from "./serve/with-app";
import { type Settled, settle } from "./settle";
import { runApartFrom, staleServers, trustServersThatChanged } from "./stale-servers";

export interface RunChecksOptions {
  signal?: AbortSignal;
  baseline?: boolean;
  /** Without them, `--allow-failing` excuses nothing. */
  baselineRuns?: readonly CheckRun[];
  /** A snapshot that was taken a moment ago, which saves taking another. */
  start?: SnapshotId;
  onStart?(command: string): void;
}

export interface CheckResults {
  /** The files that the runs count for. */
  snapshot: SnapshotId;
  runs: CheckRun[];
  /** False when files kept changing under the checks. */
  steady: boolean;
}

/** Runs every check and guard, and once more if that changed the files. Rejects with the signal's reason. */
export async function runChecks(store: Store, settings: Settings, options: RunChecksOptions): Promise<CheckResults> {
  const start = options.start ?? (await takeSnapshot(store));
  if (options.baseline) watch(store, await namedIgnoredFiles(store, settings));
  await dismissCommittedWords(store);
  if (commandsOf(settings).length === 0) return { snapshot: start, runs: [], steady: true };

  const first = await runRound(store, settings, options, { snapshot: start, moved: [], suspects: new Map() });
  const { snapshot, moved, runs } = first.moved.length === 0 ? first : await runRound(store, settings, options, first);
  const steady = moved.length === 0;
  return { snapshot, steady, runs: runs.map((run) => ({ ...(steady ? run : unsettled(run, moved)), snapshot })) };
}

async function runRound(
  store: Store,
  settings: Settings,
  options: RunChecksOptions,
  earlier: Settled,
): Promise<Settled & { runs: Run[] }> {
  const runs = await runAll(store, settings, options, earlier.snapshot).catch(async (error: unknown) => {
    // Files that an interrupted check wrote must not be taken for the agent's work.
    await settle(store, settings, earlier).catch(() => undefined);
    throw error;
  });
  return { ...(await settle(store, settings, earlier)), runs };
}

async function runAll(
  store: Store,
  settings: Settings,
  { signal, baseline, baselineRuns = [], onStart }: RunChecksOptions,
  snapshot: SnapshotId,
): Promise<Run[]> {
  const { checkTimeout: timeoutMs, measure } = settings;
  const confine = settings.confineChecks ? { writable: [store.project.root], network: "machine" as const } : undefined;
  const cover = await updateCover(store.project.root, store.project.env, settings);
  const app = appOf(settings);
  const stale = await staleServers(store, baselineRuns[0]?.snapshot, snapshot);
  const runs: Run[] = [];
  const kind = baseline ? "baseline" : "check";
  for (const command of commandsOf(settings)) {
    for (let round = 0; round < settings.repeat; round++) {
      onStart?.(command);
      const ran = await runApartFrom(stale, () =>
        runCheck(store.project, command, { kind, timeoutMs, measure, signal, confine, cover, app }),
      );
      const before = baseline ? [ran] : baselineRuns;
      const run = againstTarget(await againstBaseline(ran, before, settings.allowFailing), settings, before);
      runs.push(run);
      // At the baseline a red run is repeated too, so that flakiness shows.
      if (run.result !== "pass" && !(baseline && run.result === "fail")) break;
    }
  }
  return baseline ? withBestNumberLast(runs, settings) : trustServersThatChanged(runs, baselineRuns);
}

/** A command's last run is kept as its baseline. A slow first run must not make the target easier to reach. */
function withBestNumberLast(runs: readonly Run[], { target }: Settings): Run[] {
  const numbered = runs.filter(({ measured }) => typeof measured === "number");
  const worstFirst = numbered.toSorted((a, b) => compareNumbers(target ?? "", b.measured ?? 0, a.measured ?? 0));
  return [...runs.filter((run) => !numbered.includes(run)), ...worstFirst];
}

function unsettled(run: Run, moved: readonly string[]): Run {
  const note = `${shorten(listSome(moved), 200)} changed while the checks ran, twice in a row, so no result counts.`;
  return { ...run, result: "unsettled", excerpt: `${note}\n${run.excerpt.slice(-1200)}`.trim() };
}
