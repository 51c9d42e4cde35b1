// When each file changed, and when goal-shell itself was writing. With the agent's transcript, that tells whose a
// change was.
import { appendFileSync, existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, posix, resolve } from "node:path";
import type { Look, Span, Work } from "../../goal/authorship";
import type { FileChange, SnapshotId } from "../../goal/evidence";
import { foldersAbove } from "../file-names";
import { isReachable, statsOf } from "../items";
import type { Store } from "./store";
import { listChanges } from "./trees";

const LOG = "change-log";
const LAST_LOOK = "last-look";
/** A file's time comes from a coarser clock, so it can be this much early. */
const TICK_MS = 10;

type Entry = Look | { ownWork: Work };
type LastLook = { snapshot: SnapshotId; at: number; branch: string | null };

/** Logs how `snapshot`, which was begun at `at`, differs from the one before. */
export async function logLook(store: Store, snapshot: SnapshotId, at: number): Promise<void> {
  const [last] = readLines<LastLook>(join(store.path, LAST_LOOK));
  const head = await readHead(store);
  const branch = head?.branch ?? null;
  if (last?.snapshot !== snapshot || last.branch !== branch) {
    const from = last?.snapshot ?? snapshot;
    const changes = await listChanges(store, from, snapshot);
    const rules = changes.find(({ path }) => posix.basename(path) === ".gitignore");
    const between: Span = [last?.at ?? at, Date.now()];
    // A file that was moved went when it arrived.
    const arrivals = new Map(changes.filter(({ change }) => change === "added").map((one) => [one.after.blob, one]));
    const times = changes.map((one): [string, number] => {
      // One that is still there went when a rule came to ignore it.
      const cause = (): FileChange | undefined =>
        arrivals.get(one.before.blob) ?? (rules && statsOf(store.project.root, one.path) && rules);
      const timed = (one.change === "deleted" && cause()) || one;
      return [one.path, timeOf(store.project.root, timed, between, rules !== undefined)];
    });
    append(store, { at, since: between[0], from, to: snapshot, times, branch, switchedAt: head?.at ?? at });
  }
  writeFileSync(join(store.path, LAST_LOOK), JSON.stringify({ snapshot, at, branch } satisfies LastLook));
}

export function logOwnWork(store: Store, since: number, command: string | null): void {
  if (existsSync(store.path)) append(store, { ownWork: { span: [since - TICK_MS, Date.now()], command } });
}

/** Whether nothing has happened to these files since the last snapshot. It is false for a folder or a pattern. */
export function areAsLastSeen(store: Store, names: readonly string[]): boolean {
  const [last] = readLines<LastLook>(join(store.path, LAST_LOOK));
  const { root } = store.project;
  return names.every((name) => {
    if (last === undefined || /[*?{[~]/.test(name)) return false;
    for (let path = resolve(root, name); ; path = dirname(path)) {
      const stats = existsSync(path) ? statSync(path, { throwIfNoEntry: false }) : undefined;
      if (stats && (stats.ctimeMs >= last.at - TICK_MS || (path === resolve(root, name) && !stats.isFile())))
        return false;
      if (path === root || path === dirname(path)) return true;
    }
  });
}

export function readChangeLog(store: Store): { looks: Look[]; ownWork: Work[] } {
  const entries = readLines<Entry>(join(store.path, LOG));
  return {
    looks: entries.filter((entry) => "times" in entry),
    ownWork: entries.flatMap((entry) => ("ownWork" in entry ? [entry.ownWork] : [])),
  };
}

/**
 * A file that was deleted, or moved with its folder, has no new time, but a folder above it has. The change was made
 * between two looks, whatever the clock of a network disk says, unless a changed rule only now shows the file.
 */
function timeOf(root: string, { path, change }: FileChange, [earliest, latest]: Span, rulesChanged: boolean): number {
  const times = [path, ...foldersAbove(path).reverse(), ""].flatMap(
    (each) => (isReachable(root, each) ? statsOf(root, each)?.ctimeMs : undefined) ?? [],
  );
  if (rulesChanged && change === "added" && times[0] !== undefined) return Math.min(times[0], latest);
  return Math.min(Math.max(times.find((time) => time >= earliest - TICK_MS) ?? latest, earliest), latest);
}

async function readHead(store: Store): Promise<{ branch: string; at: number } | undefined> {
  const repository = await store.repository();
  const file = repository && join(repository.gitDir, "HEAD");
  if (!file || !existsSync(file)) return undefined;
  const branch = /^ref: refs\/heads\/(.+)/.exec(readFileSync(file, "utf8"))?.[1] ?? "HEAD";
  return { branch, at: statSync(file).ctimeMs };
}

/** An entry starts with a line break, so that one which a crash tore does not spoil the next. */
function append(store: Store, entry: Entry): void {
  appendFileSync(join(store.path, LOG), `\n${JSON.stringify(entry)}`, { mode: 0o600 });
}

function readLines<Line>(file: string): Line[] {
  return (existsSync(file) ? readFileSync(file, "utf8").split("\n") : []).flatMap((line) => {
    try {
      return [JSON.parse(line)];
    } catch {
      return [];
    }
  });
}
