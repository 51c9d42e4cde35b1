import { refuseIfPersonOnly } from "../../engine/authority";
import { parseDuration } from "../../goal/duration";
import { UsageError } from "../../goal/errors";
import { oneLine, plural } from "../../goal/text";
import { actorOf } from "../../integrations/requests/actor";
import { unreadableText } from "../../integrations/requests/goal-lookup";
import { stateHome } from "../../store/home";
import { pruneGoals } from "../../store/prune";
import { columns } from "../columns";
import { note, print } from "../output";
import type { Invocation } from "../verb";

export function prune({ flags, json, env }: Invocation<{ olderThan?: string; dryRun?: true }>): number {
  refuseIfPersonOnly("prune", actorOf(env));
  const { olderThan = "30d", dryRun = false } = flags;
  // A bare number means seconds elsewhere. It is refused here, since `--older-than 30` would remove nearly every closed
  // goal.
  const olderThanMs = /[a-z]|^0$/i.test(olderThan) ? parseDuration(olderThan) : undefined;
  if (olderThanMs === undefined)
    throw new UsageError(`--older-than is "${oneLine(olderThan, 60)}"; expected a duration such as 30d or 12h, or 0.`);

  const { pruned, bytes, unreadable } = pruneGoals(stateHome(env), { olderThanMs, dryRun });
  for (const goal of unreadable) note(unreadableText(goal));
  const rows = pruned.map(({ id, status, objective }) => [id, status, oneLine(objective, 60)]);
  const total = `${dryRun ? "Would remove" : "Removed"} ${plural(pruned.length, "goal")} (${(bytes / 1e6).toFixed(1)} MB).`;
  const text = pruned.length === 0 ? `No goal was closed ${olderThan} ago or earlier.` : `${columns(rows)}\n${total}`;
  print(json, { ok: true, dryRun, pruned: pruned.map(({ id }) => id), bytes, unreadable }, text);
  return 0;
}
