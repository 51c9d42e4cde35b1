import { readFileSync } from "node:fs";
import type { CheckRun } from "../../goal/evidence";
import type { Goal } from "../../goal/goal";
import { commandsOf } from "../../goal/settings";
import { usageText } from "../../goal/status-text";
import { formatCredits, oneLine } from "../../goal/text";
import type { GoalView, HistoryEntry } from "../../goal/view";
import { viewOf } from "../../goal/view-of";
import { actorOf } from "../../integrations/requests/actor";
import { goalToRead, type WhichFlags } from "../caller";
import { columns, localTime } from "../columns";
import { print } from "../output";
import type { Invocation } from "../verb";

export function log({ flags, json, env }: Invocation<WhichFlags & { checks?: true; baseline?: true }>): number {
  const goal = goalToRead(flags, env);
  if (flags.checks || flags.baseline) {
    const checks = runsOf(goal, flags.baseline === true).map((run) => ({ ...run, output: outputOf(run) }));
    const hiddenChecks = flags.baseline || actorOf(env) === "agent" ? [] : hiddenOutputs(goal);
    const text = [
      ...checks.map(
        ({ output, result, exitCode }) => `${output.trimEnd()}\n[${result}${exitCode ? `, exit ${exitCode}` : ""}]`,
      ),
      ...hiddenChecks.map(({ id, state, output }) => `${output.trimEnd()}\n[${id}: ${state}]`),
    ];
    print(json, { ok: true, id: goal.id, checks, hiddenChecks }, text.join("\n\n") || "No check has run.");
    return 0;
  }
  const view = viewOf(goal);
  const { id, history, passes, credits, tokens } = view;
  print(json, { ok: true, id, history, passes, credits, tokens }, historyText(view));
  return 0;
}

function historyText(goal: GoalView): string {
  const cost = ({ kind, credits, tokens }: HistoryEntry): string =>
    kind !== "pass" ? "" : goal.creditsReported ? `${formatCredits(credits)} credits` : `${tokens} tokens`;
  const rows = [
    [localTime(goal.createdAt), "opened", "", oneLine(goal.objective, 200)],
    ...goal.history.map((entry) => [
      localTime(entry.at),
      entry.kind === "pass" ? `pass ${entry.pass}` : entry.kind,
      cost(entry),
      oneLine(entry.note, 400),
    ]),
    ...(goal.outcome === null
      ? []
      : [[localTime(goal.closedAt ?? goal.updatedAt), goal.status, "", oneLine(goal.reason)]]),
  ];
  return `${columns(rows)}\nUsed: ${usageText(goal)}`;
}

function runsOf({ settings, evidence: { baseline, lastRuns } }: Goal, before: boolean): CheckRun[] {
  return commandsOf(settings).flatMap(
    (command) =>
      (before ? baseline?.runs.findLast((run) => run.command === command) : lastRuns.get(command)?.run) ?? [],
  );
}

function hiddenOutputs({ settings, evidence }: Goal): { id: string; state: string; output: string }[] {
  return (evidence.hidden?.checks ?? []).map(({ id, state, log }, at) => ({
    id,
    state,
    output: outputOf({ log, command: settings.hiddenCheck[at] ?? id, excerpt: "" }),
  }));
}

function outputOf({ log, command, excerpt }: Pick<CheckRun, "log" | "command" | "excerpt">): string {
  try {
    return readFileSync(log, "utf8");
  } catch {
    return `$ ${command}\n${excerpt}\n(An excerpt: the whole log is no longer kept.)`;
  }
}
