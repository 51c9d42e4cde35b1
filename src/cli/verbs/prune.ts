import { goalsInBacklogs, pruneBacklogs } from "../../backlog/prune";
import { refuseIfPersonOnly } from "../../engine/authority";
import { parseDuration } from "../../goal/duration";
import { UsageError } from "../../goal/errors";
import { oneLine, plural } from "../../goal/text";
import { actorOf } from "../../integrations/requests/actor";
import { unreadableText } from "../../integrations/requests/goal-lookup";
import { stateHome } from "../../store/home";
import { pruneGoals } from "../../store/prune";
import { removeAbandonedCopies, spareCopiesFolder } from "../../workspace/copies/pool";
import { columns } from "../columns";
import { note, print } from "../output";
import type { Invocation } from "../verb";

export async function prune({ flags, json, env }: Invocation<{ olderThan?: string; dryRun?: true }>): Promise<number> {
  refuseIfPersonOnly("prune", actorOf(env));
  const { olderThan = "30d", dryRun = false } = flags;
  // A bare number means seconds elsewhere. It is refused here, since `--older-than 30` would remove nearly every closed
  // goal.
  const olderThanMs = /[a-z]|^0$/i.test(olderThan) ? parseDuration(olderThan) : undefined;
  if (olderThanMs === undefined)
    throw new UsageError(`--older-than is "${oneLine(olderThan, 60)}"; expected a duration such as 30d or 12h, or 0.`);

  const home = stateHome(env);
  const onUnreadable = (problem: string): void => note(`Warning: ${problem}`);
  const backlogs = await pruneBacklogs(home, { olderThanMs, dryRun, env, onUnreadable });
  const abandoned = backlogs.flatMap(({ goals }) => goals);
  const needed = goalsInBacklogs(home, backlogs);
  const { pruned, unreadable, ...goals } = pruneGoals(home, { olderThanMs, dryRun, abandoned, needed });
  if (!dryRun) await removeAbandonedCopies(spareCopiesFolder(env));
  for (const goal of unreadable) note(unreadableText(goal));
  const bytes = backlogs.reduce((sum, backlog) => sum + backlog.bytes, goals.bytes);
  const rows = [
    ...pruned.map(({ id, status, objective }) => [id, status, oneLine(objective, 60)]),
    ...backlogs.map(({ branch, root }) => [branch, "backlog", oneLine(root)]),
  ];
  const what = `${plural(pruned.length, "goal")}${backlogs.length > 0 ? ` and ${plural(backlogs.length, "backlog")}` : ""}`;
  const total = `${dryRun ? "Would remove" : "Removed"} ${what} (${(bytes / 1e6).toFixed(1)} MB).`;
  const text = rows.length === 0 ? `No goal was closed ${olderThan} ago or earlier.` : `${columns(rows)}\n${total}`;
  const ids = (all: { id: string }[]): string[] => all.map(({ id }) => id);
  print(json, { ok: true, dryRun, pruned: ids(pruned), backlogs: ids(backlogs), bytes, unreadable }, text);
  return 0;
}
