import { discoverChecks } from "../checks/discover";
import { formatSetting, parseGoalLine, parseSetting } from "../config/goal-options";
import { GoalError, UsageError } from "../goal/errors";
import type { GoalDraft } from "../goal/settings";
import { oneLine } from "../goal/text";
import { type Background, delegate, sendToWorkers, stopWorking, takeFromWorkers, workersFor } from "./background";
import { idleGoals } from "./idle-goals";
import { closeGoal } from "./pane-actions";
import { resumeGoal } from "./resuming";
import { carryOn, chooseIdleGoal } from "./sessions";
import type { Shell } from "./shell";

export interface Command {
  /** What may follow the verb. A line that does not fit is an objective, such as "clear the cache on logout". */
  takes: { test(rest: string): boolean };
  /** The command line stays up until this settles, and shows its error. */
  run(shell: Shell, rest: string): unknown;
}

const NOTHING = /^$/;
const ANYTHING = /^/;
/** The short names that other goal loops give these limits. */
const SHORT_NAMES: ReadonlyMap<string, string> = new Map([
  ["walls", "max-walls"],
  ["passes", "max-passes"],
  ["credits", "max-credits"],
  ["time", "max-time"],
  ["timeout", "pass-timeout"],
]);

const resume: Command = { takes: NOTHING, run: resumeAny };
const pause: Command = { takes: NOTHING, run: (shell) => shell.requireOpen().person.pause() };

/** The verbs of `/goal`. */
export const COMMANDS: ReadonlyMap<string, Command> = new Map<string, Command>([
  ["run", { takes: ANYTHING, run: (shell, rest) => takeObjective(shell, parseGoalLine(rest), "run") }],
  ["swarm", { takes: ANYTHING, run: (shell, rest) => takeObjective(shell, parseGoalLine(rest), "swarm") }],
  ["stop", { takes: NOTHING, run: stopWorking }],
  ["here", { takes: NOTHING, run: takeFromWorkers }],
  ["view", { takes: NOTHING, run: view }],
  ["set", { takes: { test: isSetting }, run: set }],
  ["continue", resume],
  ["resume", resume],
  ["on", resume],
  ["pause", pause],
  ["off", pause],
  ["blocked", { takes: ANYTHING, run: (shell, why) => closeGoal(shell, "block", why || "You marked it blocked.") }],
  ["complete", { takes: NOTHING, run: (shell) => afterLine(shell, "close") }],
  ["clear", { takes: NOTHING, run: clear }],
]);

/** Runs what follows `/goal`: a verb, or an objective with goal flags. */
export async function runCommand(shell: Shell, line: string): Promise<void> {
  const [, verb = "view", rest = ""] = /^(\S+)\s*([\s\S]*)$/.exec(line.trim()) ?? [];
  const command = COMMANDS.get(verb.toLowerCase());
  if (command?.takes.test(rest)) await command.run(shell, rest);
  else await takeObjective(shell, parseGoalLine(line));
}

async function takeObjective(shell: Shell, draft: GoalDraft, background?: Background): Promise<void> {
  const { open, opening, panes } = shell;
  if (draft.objective === "") {
    if (open === null) throw new UsageError("Give the objective too: say what should be true when the goal is done.");
    return background ? sendToWorkers(shell, background, draft.options) : open.person.amend({ options: draft.options });
  }
  if (open !== null) {
    const choice = await panes.choose({
      title: "A goal is already open",
      text: oneLine(open.goal.objective, 200),
      choices: [
        { value: "amend", label: "Change its objective", description: "It keeps its checks, queue and spend." },
        { value: "replace", label: "Cancel it, and start the new one" },
        { value: "keep", label: "Keep it as it is" },
      ],
    });
    if (choice === "amend") open.person.amend(draft);
    if (choice === "amend" && background) await sendToWorkers(shell, background, draft.options);
    if (choice !== "replace") return;
    await closeGoal(shell, "cancel", "");
  }
  const options = { ...(await opening.defaults()), ...draft.options };
  if (background) options.workers = workersFor(background, draft.options, options);
  await opening.startOrAsk({ ...draft, options }, await discoverChecks(shell.root), background && delegate);
}

async function resumeAny(shell: Shell): Promise<void> {
  if (shell.open !== null) return resumeGoal(shell);
  const goals = idleGoals(shell.options.env, shell.root);
  const [first] = goals;
  if (first === undefined) throw new GoalError("No goal is open here. Give an objective to start one.");
  // After the command line has closed, so that a review can open.
  setImmediate(() => shell.attempt(() => (goals.length === 1 ? carryOn(shell, first) : chooseIdleGoal(shell, goals))));
}

function view(shell: Shell): void {
  if (shell.host.engine === null) throw new GoalError("No goal is open. Give an objective to start one.");
  setImmediate(() => shell.panes.showGoal());
}

/** `set` starts many an objective, as in "set up the linter for the tests". */
function isSetting(rest: string): boolean {
  const [name = "", ...value] = rest.split(/\s+/);
  if (value.length <= 1) return name !== "up";
  try {
    formatSetting(SHORT_NAMES.get(name) ?? name, undefined);
    return true;
  } catch {
    return false;
  }
}

function set(shell: Shell, rest: string): void {
  const [, given = "", , value = ""] = /^(\S+?)(?:\s+|=)(["']?)([\s\S]+?)\2$/.exec(rest) ?? [];
  if (value === "") throw new UsageError("set needs a name and a value, as in: set max-credits 80");
  const name = SHORT_NAMES.get(given) ?? given;
  const options = parseSetting(name, value);
  if (shell.open === null) shell.opening.flags = { ...shell.opening.flags, ...options };
  else shell.open.person.amend({ options });
  const shown = `${name} is ${formatSetting(name, Object.values(options)[0])}`;
  shell.panes.notice(shell.open === null ? `${shown} for the next goal.` : `${shown}.`);
}

async function clear(shell: Shell): Promise<void> {
  if (shell.host.engine === null || shell.open !== null) await closeGoal(shell, "cancel", "");
  await shell.host.letGo("The goal was cleared.");
  shell.panes.notice("The goal is cleared. The files stay as they are.");
}

/** Does what a key does, once the command line is out of its way. */
function afterLine(shell: Shell, action: "close"): void {
  shell.requireOpen();
  setImmediate(() => shell.panes.run(action));
}
