import backlogJobs from "../../../config/workflows/backlog.yml.tmpl?raw";
import itemJob from "../../../config/workflows/backlog-item.yml.tmpl?raw";
import type { ListItem } from "../../backlog/lists/list";
import { UsageError } from "../../goal/errors";
import type { GoalOptions } from "../../goal/settings";
import { oneLine } from "../../goal/text";
import { DEFAULT_CAPS, planWorkflow, type WorkflowRequest } from "./plan-workflow";
import {
  renderHead,
  renderHiddenChecks,
  renderPreparation,
  renderSignIn,
  type Workflow,
  withoutHiddenChecks,
} from "./render-workflow";
import { fillYaml, jsonBlock, scalar } from "./yaml-text";

export interface BacklogRequest {
  /** The list's path from the goals' folder. */
  file: string;
  items: ListItem[];
  isPlan: boolean;
  branch: string;
  acceptChecks: boolean;
  totalCredits?: number | null;
  totalTime?: number | null;
}

/** Each job takes about 3 kB, and GitHub refuses a workflow file of more than 500 kB. */
const MOST_ITEMS = 100;

/** Plans a workflow whose one list of arguments serves every `goalctl backlog` command in it. */
export function planBacklogWorkflow(request: WorkflowRequest, backlog: BacklogRequest): Workflow {
  const { file, acceptChecks } = backlog;
  const { goals, triage, runners, options } = request;
  if (goals.length > 0 || triage || runners !== undefined)
    throw new UsageError(
      "--backlog takes its goals from the list. Give no objective, goal file, --triage or --runners.",
    );
  if (options.allowFailing?.length || options.measure) {
    throw new UsageError(
      "The job that lands a backlog has no earlier run to compare with, so it takes neither --allow-failing nor --measure.",
    );
  }
  if (backlog.isPlan && options.inspector !== "never") {
    throw new UsageError(
      `${file} is a plan, and a workflow cannot audit the whole against its objective. Use \`goalctl backlog run\`, or take \`objective:\` out of the file to run only its items.`,
    );
  }
  const plan = planWorkflow({
    ...{ ...request, name: request.name ?? "backlog", goals: [{ objective: `./${file}` }] },
    options: { ...options, ...sharesOf(backlog, options) },
  });
  return {
    ...plan,
    goals: plan.goals.map((words) => (acceptChecks ? words.toSpliced(1, 0, "--accept-checks") : words)),
  };
}

/** The jobs cannot see what the others spend, so a total is kept by holding each item to an equal share of it. */
function sharesOf({ items, totalCredits, totalTime }: BacklogRequest, options: GoalOptions): GoalOptions {
  const { size } = jobsOf(items);
  const [maxCredits, maxTime] = [
    options.maxCredits ?? DEFAULT_CAPS.maxCredits,
    options.maxTime ?? DEFAULT_CAPS.maxTime,
  ];
  return {
    ...(totalCredits && { maxCredits: Math.min(maxCredits, totalCredits / size) }),
    ...(totalTime && { maxTime: Math.min(maxTime, Math.max(1000, Math.floor(totalTime / size / 1000) * 1000)) }),
  };
}

export function renderBacklogWorkflow(workflow: Workflow, { items, branch }: BacklogRequest): string {
  const jobs = jobsOf(items);
  const { secrets, hidden } = renderHiddenChecks(workflow);
  const secretsEnv = secrets && `env:\n${secrets.replace(/^/gm, "  ")}`;
  const shared = { prepare: renderPreparation(workflow), minutes: workflow.minutes, secrets, secretsEnv, hidden };
  const rendered = [...jobs].map(([{ key, title, after }, id]) => {
    const needs = [...jobs].filter(([other]) => after.includes(other.key)).map(([, other]) => other);
    return fillYaml(itemJob, {
      ...{ ...shared, ...renderSignIn(workflow), id, key: scalar(key, "An item's key") },
      // The name is only shown, so the start of an expression is broken up and not refused.
      name: scalar(oneLine(`${key}. ${title}`, 80).replaceAll("${{", "$ {{"), "An item's title"),
      needs: needs.length === 0 ? "" : `needs: [${needs.join(", ")}]`,
    });
  });
  const body = fillYaml(backlogJobs, {
    ...shared,
    folder: scalar(workflow.folder, "The folder"),
    branch: scalar(branch, "--branch").replace(/"$/, () => `-\${{ github.run_id }}-\${{ github.run_attempt }}"`),
    arguments: jsonBlock(withoutHiddenChecks(workflow.goals[0] ?? [])),
    items: rendered.join("\n"),
    all: [...jobs.values()].join(", "),
  });
  return renderHead(workflow) + body;
}

function jobsOf(items: ListItem[]): Map<ListItem, string> {
  const open = items.filter(({ mark }) => mark === "open");
  if (open.length === 0) throw new UsageError("The list has no open item, so a workflow would have nothing to do.");
  if (open.length > MOST_ITEMS)
    throw new UsageError(`The list has ${open.length} open items; a workflow takes ${MOST_ITEMS}. Split the list.`);
  return new Map(open.map((item, at) => [item, `item-${at + 1}`]));
}
