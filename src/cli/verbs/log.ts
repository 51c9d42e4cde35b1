import { readFileSync } from "node:fs";
import { steeringWords } from "../../config/steering-words";
import type { GoalEvent } from "../../goal/events";
import type { CheckRun } from "../../goal/evidence";
import { STATUS_AFTER } from "../../goal/fold";
import type { Goal } from "../../goal/goal";
import { redactCommand } from "../../goal/redact";
import { commandsOf } from "../../goal/settings";
import { usageText } from "../../goal/status-text";
import { creditsText, listSome, oneLine } from "../../goal/text";
import type { GoalView, HistoryEntry } from "../../goal/view";
import { viewOf } from "../../goal/view-of";
import { actorOf } from "../../integrations/requests/actor";
import { stateHome } from "../../store/home";
import { Journal } from "../../store/journal";
import { goalToRead, type WhichFlags } from "../caller";
import { columns, localTime } from "../columns";
import { print } from "../output";
import type { Invocation } from "../verb";

const LONGEST_ENTRY = 600;

type Entry = [at: number, what: string, cost: string, text: string];

export function log({ flags, json, env }: Invocation<WhichFlags & { checks?: true; baseline?: true }>): number {
  const goal = goalToRead(flags, env);
  if (flags.checks || flags.baseline) {
    const checks = runsOf(goal, flags.baseline === true).map((run) => ({
      ...run,
      command: redactCommand(run.command),
      output: outputOf(run),
    }));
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
  const { id, openedObjective, history, steering, passes, credits, tokens } = view;
  const text = historyText(view, Journal.open(stateHome(env), id).readNew());
  print(json, { ok: true, id, openedObjective, history, steering, passes, credits, tokens }, text);
  return 0;
}

function historyText(goal: GoalView, events: readonly GoalEvent[]): string {
  const cost = ({ kind, credits, tokens }: HistoryEntry): string =>
    kind !== "pass" ? "" : goal.creditsReported ? creditsText(credits) : `${tokens} tokens`;
  // Among entries of one instant, the person's come first: a resume comes before the pass that it starts.
  const entries: Entry[] = [
    ...events.flatMap((event): Entry[] =>
      event.type === "person-edited" ? [[event.at, "you edited", "", listSome(event.files)]] : [],
    ),
    ...goal.steering.map((entry): Entry => {
      const { verb, detail } = steeringWords(entry);
      return [Date.parse(entry.at), `you ${verb}`, "", detail];
    }),
    ...goal.history.map((entry): Entry => {
      return [Date.parse(entry.at), entry.kind === "pass" ? `pass ${entry.pass}` : entry.kind, cost(entry), entry.note];
    }),
    ...events.flatMap((event): Entry[] =>
      event.type === "stopped" ? [[event.at, STATUS_AFTER[event.outcome], "", event.reason]] : [],
    ),
    ...(goal.status === "complete" ? [[Date.parse(goal.closedAt ?? ""), goal.status, "", goal.reason] as Entry] : []),
  ];
  const opened: Entry = [Date.parse(goal.createdAt), "opened", "", goal.openedObjective];
  const rows = [opened, ...entries.sort(([a], [b]) => a - b)].map(([at, what, spent, text]) => [
    localTime(at),
    what,
    spent,
    oneLine(text, LONGEST_ENTRY),
  ]);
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
    return `$ ${redactCommand(command)}\n${excerpt}\n(An excerpt: the whole log is no longer kept.)`;
  }
}
