import { oneLine } from "../goal/text";
import { runGoal } from "../runner/headless/run-goal";
import { runWorkers } from "../swarm/swarm";
import type { RunItem } from "./context";
import { ItemGoals } from "./item-goals";
import type { BacklogJournal } from "./journal";

type Write = (line: string) => void;

/** Runs each item's goal with no screen, and writes its progress under its key. */
export function runHeadless(write: Write, despiteSetup: boolean = false): RunItem {
  return ({ key, goalId, agent, signal, onEngine }) => {
    return runGoal({
      ...{ goalId, agent, signal, despiteSetup },
      runWorkers: (engine) => runWorkers(engine, agent),
      onStart: onEngine,
      onProgress: (line) => write(`[${key}] ${line}`),
    });
  };
}

/** Writes a line whenever an item starts, lands or does not. */
export function reportItems(journal: BacklogJournal, write: Write): void {
  const goals = new ItemGoals(journal.home);
  journal.on("event", (event) => {
    if (event.type === "audited" && event.addsItem)
      write("The Inspector found something missing, which becomes one more item.");
    const item = "item" in event ? journal.backlog.items.get(event.item) : undefined;
    if (item === undefined) return;
    const say = (line: string): void => write(`[${item.key}] ${oneLine(line, 300)}`);
    const { title, work, landing } = item;
    if (event.type === "goal-opened" || event.type === "goal-resumed")
      say(`${oneLine(title, 100)} (goal ${work?.goalId.slice(0, 8)})`);
    if (event.type === "sent-back") say(`Back to its agent. ${event.failure.reason}`);
    if (event.type === "not-landed") say(`Not landed. ${event.fault?.reason ?? goals.of(item)?.reason}`);
    if (event.type === "taken-off") say(`Off the branch. ${event.failure.reason}`);
    if (event.type === "landed") {
      const how = event.queued ? "Done, and waits for the branch, which is checked out," : "Landed";
      say(`${how} as ${landing?.commit.slice(0, 8)}: ${landing?.basis}.`);
    }
  });
}
