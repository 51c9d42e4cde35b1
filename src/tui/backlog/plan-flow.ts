import { basename, join } from "node:path";
import type { Agent } from "../../agent/port";
import { Branch } from "../../backlog/branch";
import { hashOf } from "../../backlog/hash";
import { defaultBranch } from "../../backlog/paths";
import { PlanDraft } from "../../backlog/plan/plan-draft";
import { PLAN_FILE, type Plan, type Request } from "../../backlog/plan/plan-file";
import { makePlan } from "../../backlog/plan/planner";
import { planOfSession } from "../../backlog/plan/session-plan";
import { discoverChecks } from "../../checks/discover";
import { GoalError, UsageError } from "../../goal/errors";
import { type GoalDraft, type GoalOptions, hasCommands, type SuggestedCheck } from "../../goal/settings";
import type { ChoiceOptions } from "../../panes/dialogs/choice";
import type { Panes } from "../../panes/panes";
import type { Host } from "../../runner/host/host";
import type { GivenBacklog } from "../options";

export interface PlanFlowParts {
  root: string;
  agent: Agent;
  panes: Pick<Panes, "choose" | "notice" | "showPlan" | "working">;
  host: Pick<Host, "sessionId">;
  /** The config's options with the goal flags on top. */
  defaults(): Promise<GoalOptions>;
}

const NO_PLAN =
  "Give the objective too, as in: plan Add CSV export. With none, it takes the plan of Copilot's plan mode, and this session has none.";

/** Leads the person from an objective, or from Copilot's own plan, to a plan on the board and its start. */
export class PlanFlow {
  /** The plan that the person left on the board, with the flags that they gave for it. */
  #left: { draft: PlanDraft; options: GoalOptions } | null = null;
  /** A hash of what plan mode had made by then. Only a newer plan of that mode goes before the one that was left. */
  #seen: string | undefined;

  constructor(
    private readonly parts: PlanFlowParts,
    private readonly startBacklog: (given: GivenBacklog) => Promise<void>,
  ) {}

  /** Rejects if there is nothing to plan. Otherwise it resolves with the work, which may open dialogs. */
  async prepare(
    { objective, options: { require: requirements = [], ...options } }: GoalDraft,
    startAfterMs?: number,
  ): Promise<() => Promise<void>> {
    const { root, agent, host } = this.parts;
    const branch = await Branch.open(root, defaultBranch(PLAN_FILE, root), agent.env);
    const found = host.sessionId === null ? undefined : await planOfSession(agent, host.sessionId);
    const [left, isNew] = [this.#left, found !== undefined && hashOf(found) !== this.#seen];
    this.#seen = found && hashOf(found);
    if (objective === "" && left !== null && !isNew) {
      left.draft.reload();
      return () => this.#show(left.draft, { ...left.options, ...options });
    }
    const own = objective === "" ? found : undefined;
    if (objective === "" && own === undefined) throw new UsageError(NO_PLAN);
    return async () => {
      // Plan mode may leave only prose, which the planner then makes a list of.
      const request = {
        objective: [...new Set([objective, own?.objective, own?.notes])].filter(Boolean).join("\n\n"),
        requirements,
      };
      const plan = own?.items.length ? { ...own, requirements } : await this.#ask(request, options, branch);
      if (plan !== undefined)
        await this.#show(new PlanDraft(plan, join(root, PLAN_FILE), agent.env), options, startAfterMs);
    };
  }

  async #ask(request: Request, given: GoalOptions, { repo }: Branch): Promise<Plan | undefined> {
    const { root, agent, panes, defaults } = this.parts;
    const options = { ...(await defaults()), ...given };
    for (;;) {
      const work = panes.working("Plan", `Planning: ${request.objective}`);
      const { signal, update: onProgress } = work;
      try {
        return (await makePlan(request, { root, repo, agent, options, signal, onProgress }).finally(work.done)).plan;
      } catch (error) {
        if (signal.aborted) return undefined;
        if (!(error instanceof GoalError)) throw error;
        const choices = [
          { value: false, label: "Leave it" },
          { value: true, label: "Ask Copilot again" },
        ];
        if (!(await panes.choose({ title: "No plan", text: error.message, choices }))) return undefined;
      }
    }
  }

  async #show(draft: PlanDraft, options: GoalOptions, startAfterMs?: number): Promise<void> {
    const { panes } = this.parts;
    this.#left = { draft, options };
    if (await panes.showPlan(draft, () => this.#start(draft, options, startAfterMs !== undefined), startAfterMs))
      this.#left = null;
    else panes.notice(`The plan is kept in ${basename(draft.path)}. /goal plan shows it again.`);
  }

  async #start(draft: PlanDraft, given: GoalOptions, isDemo: boolean): Promise<boolean> {
    const { root, panes, defaults } = this.parts;
    draft.reload();
    const { list, path } = draft;
    const hasChecks = "check" in given || hasCommands({ ...(await defaults()), ...given, guard: [] });
    const found = hasChecks || isDemo ? [] : (await discoverChecks(root)).filter(({ unticked }) => !unticked);
    const suggested = [...new Set(list.items.flatMap(({ checks }) => checks))];
    const way =
      isDemo || found.length + suggested.length === 0 ? "all" : await panes.choose(commandsQuestion(found, suggested));
    if (way === null) return false;
    const of = (role: string): string[] => found.filter((each) => each.role === role).map(({ command }) => command);
    const own =
      way === "none" || found.length === 0
        ? {}
        : { check: of("check"), guard: [...(given.guard ?? []), ...of("guard")] };
    await this.startBacklog({
      ...{ list, branch: defaultBranch(path, root), acceptChecks: way === "all", options: { ...given, ...own } },
      ...{ file: path, endsOnBoard: isDemo },
      command: `goal-shell --backlog ${basename(path)}`,
    });
    return true;
  }
}

/** A command becomes a check only once the person has seen it. */
function commandsQuestion(found: SuggestedCheck[], suggested: string[]): ChoiceOptions<"all" | "found" | "none"> {
  return {
    title: "Which commands shall prove the items?",
    text: "They run outside Copilot's permission prompts.",
    details: [
      ...found.map(({ role, command }) => `${role}, from the project: ${command}`),
      ...suggested.map((command) => `from the plan: ${command}`),
    ],
    choices: [
      ...(found.length > 0 && suggested.length > 0 ? [{ value: "found" as const, label: "Only the project's" }] : []),
      { value: "all", label: "All of these" },
      { value: "none", label: "None of these" },
    ],
    // Enter has just been pressed, and a second one must not run what a model wrote.
    initial: suggested.length === 0 ? "all" : found.length > 0 ? "found" : "none",
  };
}
