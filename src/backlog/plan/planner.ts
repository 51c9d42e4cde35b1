import opening from "../../../config/prompts/planner.md?raw";
import again from "../../../config/prompts/planner-again.md?raw";
import planForm from "../../../config/prompts/planner-form.md?raw";
import type { Agent } from "../../agent/port";
import { formatDuration } from "../../goal/duration";
import { GoalError, UsageError } from "../../goal/errors";
import { SIZE_LIMITS } from "../../goal/limits";
import type { Outcome } from "../../goal/records";
import { quotedCommand } from "../../goal/redact";
import { DEFAULT_SETTINGS, type GoalOptions } from "../../goal/settings";
import { creditsText, formatCredits, oneLine } from "../../goal/text";
import { awakeMs } from "../../process/clock";
import { fenced, fill } from "../../prompts/template";
import { askUntilUsable, NoReply, SideConversation, tellOfOutage } from "../../runner/side-conversation";
import { stateHome } from "../../store/home";
import { withExport } from "../../workspace/export-commit";
import type { Repo } from "../../workspace/repo";
import type { Plan, Request } from "./plan-file";
import { notePlanningCredits } from "./planning-credits";
import { MOST_ITEMS, readPlan } from "./read-plan";

export const MOST_TRIES = 3;
const MOST_CALLS_A_REPLY = 60;
const LONGEST_REPLY_MS = 30 * 60_000;
const TIMER_SLACK_MS = 100;
const COVERS = 'Under each item, name the requirements that it takes on, as in "- covers: R1, R2". Each needs an item.';

export interface Planning {
  root: string;
  repo: Repo;
  agent: Agent;
  /** The goal flags that the items will have. The planner keeps to the limits of one item. */
  options: GoalOptions;
  totalCredits?: number | null;
  totalTime?: number | null;
  signal: AbortSignal;
  onProgress(text: string): void;
}

export class NoPlan extends GoalError {
  constructor(
    message: string,
    readonly outcome: Outcome,
  ) {
    super(message);
  }
}

/** Has the agent read a copy of HEAD and answer with a plan. Rejects with a `NoPlan`, a `UsageError` or the signal's reason. */
export async function makePlan(request: Request, planning: Planning): Promise<{ plan: Plan; credits: number }> {
  const { root, repo, agent } = planning;
  if (request.objective.length > SIZE_LIMITS.objective)
    throw new UsageError(
      `The objective has more than the limit of ${SIZE_LIMITS.objective} characters. Commit it as a file, and name that.`,
    );
  agent.requireInstalled(root);
  const { fault } = (await agent.sandbox()) ?? {};
  if (fault !== undefined) throw new GoalError(fault);
  return withExport(repo, await repo.head(), (copy) => askPlanner(request, planning, copy));
}

async function askPlanner(
  request: Request,
  planning: Planning,
  copy: string,
): Promise<{ plan: Plan; credits: number }> {
  const { root, agent, options, signal, onProgress } = planning;
  const mostCredits = Math.min(options.maxCredits ?? Infinity, planning.totalCredits ?? Infinity);
  const mostMs = Math.min(options.maxTime ?? DEFAULT_SETTINGS.maxTime, planning.totalTime ?? Infinity);
  const begun = awakeMs();
  let credits = 0;
  const limit = (): string | undefined => {
    if (credits >= mostCredits) return `Limit reached: ${creditsText(credits)} spent of ${formatCredits(mostCredits)}.`;
    return awakeMs() - begun >= mostMs ? `Limit reached: ${formatDuration(mostMs)} of running time.` : undefined;
  };
  const conversation = new SideConversation(agent, {
    ...{ root, model: options.builderModel ?? null, limit, mostCalls: MOST_CALLS_A_REPLY, patienceMs: mostMs },
    get longestMs(): number {
      // A timer may fire a moment early, and the limit must have been reached by then.
      return Math.min(options.passTimeout ?? LONGEST_REPLY_MS, begun + mostMs - awakeMs() + TIMER_SLACK_MS);
    },
    tools: { names: [], changed: [], copy: { root: copy, env: agent.env } },
    onCall(call): void {
      credits += call.credits ?? 0;
      notePlanningCredits(stateHome(agent.env), root, call.credits ?? 0);
    },
  });
  const watch = {
    signal,
    onTool: (text: string) => onProgress(`Reading the project: ${text}`),
    onOutage: tellOfOutage(onProgress),
  };
  const form = fill(planForm, { covers: request.requirements.length > 0 ? COVERS : "" });
  const ask = async (fault: string): Promise<ReturnType<typeof readPlan>> => {
    if (fault !== "") onProgress(`The plan goes back: ${oneLine(fault, 300)}`);
    const prompt = (project: string): string =>
      fault === "" ? openingPrompt(request, options, project, form) : fill(again, { fault, form });
    return readPlan(await conversation.ask(prompt, watch), request.requirements);
  };
  const reply = await askUntilUsable(ask, { prompt: "", again: (fault) => fault, tries: MOST_TRIES }).catch((error) => {
    signal.throwIfAborted();
    if (!(error instanceof NoReply)) throw error;
    if (error.failure?.cause === "usage") throw new UsageError(error.message);
    const isSpent = limit() !== undefined || ["quota", "outage"].includes(error.failure?.cause ?? "");
    throw new NoPlan(`There is no plan. ${limit() ?? error.message}`, isSpent ? "exhausted" : "error");
  });
  if (!("fault" in reply)) return { plan: { ...request, ...reply }, credits };
  signal.throwIfAborted();
  throw new NoPlan(
    `There is no plan after ${MOST_TRIES} tries${credits > 0 ? ` and ${creditsText(credits)}` : ""}. The last could not be used: ${reply.fault}\nReword the objective, try another --builder-model, or write the list yourself.`,
    "error",
  );
}

export function askedFor({ objective, requirements }: Request): Record<"objective" | "requirements", string> {
  const numbered = requirements.map((text, at) => `R${at + 1}: ${text}`);
  return {
    objective: fenced("objective", objective),
    requirements: numbered.length === 0 ? "" : fenced("requirements", numbered.join("\n")),
  };
}

function openingPrompt(
  request: Request,
  { check = [], guard = [], paths = [] }: GoalOptions,
  project: string,
  form: string,
): string {
  const commands = [...check, ...guard].map((command) => quotedCommand(command, Infinity));
  return fill(opening, {
    ...{ ...askedFor(request), project: oneLine(project), most: MOST_ITEMS, form },
    rules: paths.length === 0 ? "" : `The items may edit only: ${oneLine(paths.join(", "))}`,
    checks: commands.length === 0 ? "" : `These must pass after every item, the first one too: ${commands.join(", ")}`,
  });
}
