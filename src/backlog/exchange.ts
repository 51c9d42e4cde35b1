// Carries finished items from one machine to another, as a JSON file and a bundle each.
import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod/mini";
import { GoalError, UsageError } from "../goal/errors";
import { oneLine } from "../goal/text";
import type { Item } from "./backlog";
import type { ItemView } from "./board";
import { readBundle, writeBundle } from "./bundle";
import type { Context } from "./context";
import { landingSchema } from "./events";
import { hashOf } from "./hash";
import { putOnBranch } from "./put-on-branch";
import { readBoard } from "./requests";
import { hasAllItNeeds, isWanted } from "./schedule";

const resultSchema = z.object({
  landing: z.nullable(landingSchema),
  reason: z.string(),
  credits: z.number(),
  ms: z.number(),
  lfs: z.array(z.string().check(z.regex(/^[\da-f]{64}$/))),
});
type Result = z.infer<typeof resultSchema>;

/** Writes how the item ended, with its commit or its kept work. Resolves with whether it is done. */
export async function exportItem({ journal, branch, goals }: Context, key: string, folder: string): Promise<boolean> {
  const item = itemOf(journal.backlog.items, key);
  const { reason, credits } = readBoard(journal, goals).items.find((each) => each.key === key) as ItemView;
  const { base, activeMs: ms } = journal.backlog;
  const ref = item.landed ? branch.name : item.kept?.branch;
  await mkdir(folder, { recursive: true });
  const lfs = ref === undefined ? [] : await writeBundle(branch.repo, filesOf(folder, item), base, ref);
  const result: Result = { landing: item.landed ? item.landing : null, reason, credits, ms, lfs };
  await writeFile(`${filesOf(folder, item)}.json`, JSON.stringify(result));
  return !isWanted(item);
}

/** Writes all that has landed, if anything has, for a machine that only pushes it. */
export async function exportBranch({ journal, branch }: Context, folder: string): Promise<void> {
  const { base, landed } = journal.backlog;
  await mkdir(folder, { recursive: true });
  if (landed.length > 0) await writeBundle(branch.repo, join(folder, "branch"), base, branch.name);
}

/**
 * Lands the exported items in the order of their needs, each proved where it then stands. With `forKey` it lands only
 * what that item needs, and sets all others aside, so that the next run works on it alone.
 */
export async function importItems(
  context: Context,
  folder: string,
  signal: AbortSignal,
  forKey?: string,
): Promise<void> {
  const { journal } = context;
  const { items } = journal.backlog;
  const own = forKey === undefined ? undefined : itemOf(items, forKey);
  const left = own === undefined ? new Set(items.values()) : neededBy(own, items);
  const isReady = (item: Item): boolean => isWanted(item) && hasAllItNeeds(item, journal.backlog);
  for (let item = [...left].find(isReady); item !== undefined; item = [...left].find(isReady)) {
    left.delete(item);
    const result = await readResult(`${filesOf(folder, item)}.json`);
    const reason = result === undefined ? "Its job left no result." : await land(context, item, result, folder, signal);
    if (own === undefined) journal.append({ type: "time-passed", ms: result?.ms ?? 0 });
    if (reason === undefined) continue;
    const failure = { reason, output: "", guards: [] };
    journal.append({ type: "sent-back", item: item.id, failure, credits: result?.credits ?? 0 });
    journal.append({ type: "not-landed", item: item.id, cause: "error", fault: { cause: "error", reason } });
  }
  for (const item of own === undefined ? [] : items.values())
    if (item !== own && isWanted(item)) journal.append({ type: "skipped", item: item.id });
}

/** Resolves with the reason if the item cannot land. */
async function land(
  context: Context,
  item: Item,
  { landing, reason, credits, lfs }: Result,
  folder: string,
  signal: AbortSignal,
): Promise<string | undefined> {
  const { branch, options } = context;
  if (landing === null) return reason;
  if (!/^[\da-f]{40,64}$/.test(landing.commit)) return "Its result names no commit.";
  if (!(await readBundle(branch.repo, filesOf(folder, item), lfs)))
    return "The content of one of its LFS files is missing from its result, or is damaged.";
  // The result was written on a machine where the agent ran, so this run's own checks must pass whatever it says.
  const checks = [...new Set([...(options.check ?? []), ...item.checks, ...(landing.checks ?? [])])];
  const passing = [...new Set([...checks, ...landing.passing])];
  const finished = { ...landing, checks, passing, changedDependencies: false };
  return (await putOnBranch(context, item, finished, credits, { signal }))?.reason;
}

async function readResult(path: string): Promise<Result | undefined> {
  if (!existsSync(path)) return undefined;
  try {
    return resultSchema.parse(JSON.parse(await readFile(path, "utf8")));
  } catch {
    throw new GoalError(`${path} is damaged, or from another version of goal-shell. Run its item again.`);
  }
}

function neededBy(item: Item, items: Map<string, Item>): Set<Item> {
  const needed = new Set([item]);
  for (const { after } of needed) for (const id of after) needed.add(items.get(id) ?? item);
  needed.delete(item);
  return needed;
}

function itemOf(items: Map<string, Item>, key: string): Item {
  const item = [...items.values()].find((each) => each.key === key);
  if (item !== undefined) return item;
  throw new UsageError(`The list has no item "${oneLine(key, 60)}". If it has changed, write the workflow again.`);
}

/** A key may hold any character, so an item's files are named by its hash. */
function filesOf(folder: string, { key }: Item): string {
  return join(folder, `item-${hashOf(key).slice(0, 16)}`);
}
