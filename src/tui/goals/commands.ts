import { formatSetting, parseSetting } from "../../config/goal-options";
import type { Action } from "../../config/keys";
import type { Engine } from "../../engine/engine";
import { stopFor } from "../../goal/causes";
import { GoalError, UsageError } from "../../goal/errors";
import { addedRequirements } from "../../goal/requirements";
import type { GoalDraft } from "../../goal/settings";
import { droppedText } from "../../goal/steering";
import { oneLine } from "../../goal/text";
import type { Panes } from "../../panes/panes";
import { renderReceipt } from "../../proof/receipt-text";
import type { Host } from "../../runner/host/host";
import type { Backlogs } from "../backlog/backlogs";
import type { Tasks } from "../tasks";
import type { CurrentGoal } from "./current-goal";
import type { Opening } from "./opening";
import type { Sessions } from "./sessions";
import { verbOrObjective } from "./verb-or-objective";
import { type Background, type Workers, workersFor } from "./workers";

interface Parts {
  host: Pick<Host, "letGo">;
  current: CurrentGoal;
  panes: Pick<Panes, "choose" | "notice" | "run" | "showGoal" | "showText">;
  tasks: Pick<Tasks, "run">;
  opening: Opening;
  sessions: Pick<Sessions, "resumeAny">;
  workers: Workers;
  backlogs: Pick<Backlogs, "next" | "preparePlan">;
}

interface Verb {
  /** Tests what follows the verb. A line that does not fit is an objective, such as "clear the cache on logout". */
  takes: { test(rest: string): boolean };
  /** The command line stays open until this settles, and shows its error. */
  run(rest: string): unknown;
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

/** A lone word that names a `goalctl` verb is no objective, so it opens the view that does the same. */
const VIEWS: ReadonlyMap<string, Action> = new Map([
  ["audit", "audit"],
  ["diff", "audit"],
  ["approve", "audit"],
  ["reject", "audit"],
  ["history", "history"],
  ["log", "history"],
  ["cancel", "close"],
  ["close", "close"],
  ["help", "help"],
]);

/** Runs what follows `/goal`, which is a verb or an objective with goal flags. */
export class Commands {
  readonly #verbs: ReadonlyMap<string, Verb>;

  constructor(private readonly parts: Parts) {
    const { current, tasks, sessions, workers } = parts;
    // A dialog can open only after the command line has closed.
    const afterLine = (work: () => unknown): unknown => setImmediate(() => tasks.run(work));
    const resume: Verb = { takes: NOTHING, run: () => sessions.resumeAny(afterLine) };
    const pause: Verb = { takes: NOTHING, run: () => current.requireOpen().person.pause() };
    this.#verbs = new Map<string, Verb>([
      ["run", { takes: ANYTHING, run: (rest) => this.#inBackground("run", rest) }],
      ["swarm", { takes: ANYTHING, run: (rest) => this.#inBackground("swarm", rest) }],
      ["next", { takes: ANYTHING, run: (rest) => parts.backlogs.next(rest) }],
      ["plan", { takes: ANYTHING, run: async (rest) => this.plan(await parseGoalLine(rest)) }],
      ["stop", { takes: NOTHING, run: () => workers.stop() }],
      ["here", { takes: NOTHING, run: () => workers.takeBack() }],
      ["view", { takes: NOTHING, run: () => this.#view() }],
      ["status", { takes: NOTHING, run: () => this.#view() }],
      ["receipt", { takes: NOTHING, run: () => this.#receipt() }],
      ...[...VIEWS].map(([name, action]): [string, Verb] => [
        name,
        { takes: NOTHING, run: () => afterLine(() => parts.panes.run(action)) },
      ]),
      ["set", { takes: { test: isSetting }, run: (rest) => this.#set(rest) }],
      ["tell", { takes: { test: () => current.open !== null }, run: (rest) => this.#tell(rest) }],
      ["continue", resume],
      ["resume", resume],
      ["on", resume],
      ["pause", pause],
      ["off", pause],
      [
        "blocked",
        {
          takes: { test: (why) => why === "" || current.open !== null },
          run: (why) => current.close("block", why || "You marked it blocked."),
        },
      ],
      ["complete", { takes: NOTHING, run: () => this.#complete() }],
      ["clear", { takes: NOTHING, run: () => this.#clear() }],
    ]);
  }

  async run(line: string): Promise<void> {
    const [, name = "view", rest = ""] = /^(\S+)\s*([\s\S]*)$/.exec(line.trim()) ?? [];
    const verb = this.#verbs.get(name.toLowerCase());
    if (verb?.takes.test(rest)) await verb.run(rest);
    else await this.#takeObjective(await parseGoalLine(line));
  }

  async plan(draft: GoalDraft): Promise<void> {
    const work = await this.parts.backlogs.preparePlan(draft);
    // A dialog can open only after the one that asked has closed.
    setImmediate(() => this.parts.tasks.run(work));
  }

  async #inBackground(verb: Background, rest: string): Promise<void> {
    const meant = await verbOrObjective(this.parts.panes, verb, rest);
    if (meant === "verb") await this.#takeObjective(await parseGoalLine(rest), verb);
    if (meant === "objective") await this.#takeObjective(await parseGoalLine(`${verb} ${rest}`));
  }

  async #takeObjective(draft: GoalDraft, background?: Background): Promise<void> {
    const { current, opening, panes, workers } = this.parts;
    const { open } = current;
    const added = addedRequirements(open?.goal.requirements ?? [], draft.options);
    if (draft.objective === "") {
      if (open === null) throw new UsageError("Give the objective too: say what should be true when the goal is done.");
      return background ? workers.handOver(background, added) : open.person.amend({ options: added });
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
      if (choice === "amend") open.person.amend({ ...draft, options: added });
      if (choice === "amend" && background) await workers.handOver(background, added);
      if (choice !== "replace") return;
      await current.close("cancel", "");
    }
    const options = { ...(await opening.defaults()), ...draft.options };
    if (background) options.workers = workersFor(background, draft.options, options);
    const delegate = ({ workers }: Engine): void => workers.delegate(true);
    await opening.startOrAsk({ ...draft, options }, await opening.suggestions(), background && delegate);
  }

  async #tell(words: string): Promise<void> {
    const { current, panes } = this.parts;
    panes.notice(await current.requireOpen().steering.tell(words));
  }

  #view(): void {
    if (this.parts.current.shown === null) throw new GoalError("No goal is open. Give an objective to start one.");
    setImmediate(() => this.parts.panes.showGoal());
  }

  async #receipt(): Promise<void> {
    const { current, panes } = this.parts;
    if (current.shown === null)
      throw new GoalError("No goal is shown. `goalctl receipt` prints that of an earlier one.");
    const { record, project } = current.shown;
    const goal = record.view();
    const changes = goal.baseline && goal.snapshot ? await project.changes(goal.baseline, goal.snapshot) : [];
    setImmediate(() => panes.showText("RECEIPT", renderReceipt(goal, changes)));
  }

  #complete(): void {
    this.parts.current.requireOpen();
    setImmediate(() => this.parts.panes.run("close"));
  }

  #set(rest: string): void {
    const { current, opening, panes } = this.parts;
    const [, given = "", , value = ""] = /^(\S+?)(?:\s+|=)(["']?)([\s\S]+?)\2$/.exec(rest) ?? [];
    if (value === "") throw new UsageError("set needs a name and a value, as in: set max-credits 80");
    const name = SHORT_NAMES.get(given) ?? given;
    const options = parseSetting(name, value);
    const known = current.open?.goal.steering.length;
    if (current.open === null) opening.setForNextGoal(options);
    else current.open.person.amend({ options });
    const shown = `${name} is ${formatSetting(name, Object.values(options)[0])}`;
    const dropped = droppedText(current.open?.record.view().steering.slice(known) ?? []);
    panes.notice(current.open === null ? `${shown} for the next goal.` : [`${shown}.`, ...dropped].join(" "));
  }

  async #clear(): Promise<void> {
    const { host, current, panes } = this.parts;
    if (current.shown === null || current.open !== null) await current.close("cancel", "");
    await host.letGo(stopFor("cleared"));
    panes.notice("The goal is cleared. The files stay as they are.");
  }
}

/** The parser knows every ecosystem's commands, so it is loaded with the first line and not at launch. */
async function parseGoalLine(line: string): Promise<GoalDraft> {
  return (await import("../../config/goal-line")).parseGoalLine(line);
}

/** Many objectives begin with "set", as in "set up the linter for the tests". */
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
