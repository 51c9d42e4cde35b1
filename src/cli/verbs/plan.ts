import { existsSync } from "node:fs";
import { relative, resolve } from "node:path";
import { readCopilotArgs, refuseRemote, withConfigDir, withoutFlags } from "../../agent/copilot/arguments";
import { createCopilot } from "../../agent/copilot/copilot";
import { Branch } from "../../backlog/branch";
import { uncommittedWarning } from "../../backlog/open-backlog";
import { defaultBranch } from "../../backlog/paths";
import { freePath, PLAN_FILE, type Plan, type Request, renderPlan, writePlan } from "../../backlog/plan/plan-file";
import { makePlan, NoPlan } from "../../backlog/plan/planner";
import { parseGoalFile } from "../../config/goal-file";
import { loadConfig } from "../../config/load";
import { readTextFile } from "../../config/read-data";
import { refuseIfPersonOnly } from "../../engine/authority";
import { rootOf } from "../../engine/open-goal";
import { UsageError } from "../../goal/errors";
import { creditsText, oneLine, plural } from "../../goal/text";
import { actorOf } from "../../integrations/requests/actor";
import { keepAwake } from "../../process/keep-awake";
import { startInBackground } from "../background";
import { Interrupted, interruptible } from "../interruptible";
import { EXIT_CODES, note, print } from "../output";
import type { Invocation } from "../verb";
import type { BacklogFlags } from "./backlog/flags";
import { boundsOf, commandText } from "./backlog/list-options";
import { runFromList } from "./backlog/run";

interface PlanFlags extends BacklogFlags {
  goalFile?: string;
  out?: string;
  run?: boolean;
}

/** These say what to plan, and so are no part of the command that runs the plan. */
const PLANNING_FLAG = /^--(?:goal-file|out|require)(=|$)/;

/** `goalctl plan`, as `argv` would start it. Resolves with the exit code. */
export async function plan(invocation: Invocation<PlanFlags>, argv: string[] = process.argv.slice(2)): Promise<number> {
  const { operands, copilotArgs, json } = invocation;
  const { goalFile: _, out, run, ...flags } = invocation.flags;
  refuseIfPersonOnly("run", actorOf(invocation.env));
  if (flags.background && !run) throw new UsageError("--background goes with --run.");
  const env = withConfigDir(invocation.env, copilotArgs);
  const copilot = readCopilotArgs(copilotArgs, env);
  refuseRemote(copilot);
  const root = rootOf(resolve(flags.cwd ?? ".", copilot.directory ?? "."));
  const { require: _required, ...options } = invocation.options;
  const request = requestOf(invocation);
  const bounds = boundsOf(flags);
  const wanted = out === undefined ? resolve(root, PLAN_FILE) : resolve(flags.cwd ?? ".", out);
  const shown = (path: string): string => relative(resolve(flags.cwd ?? "."), path);
  if (existsSync(wanted)) {
    throw new UsageError(
      `${shown(wanted)} exists, and is left as it is. Name a new file, as in --out ${shown(freePath(wanted))}; or run that one with \`goalctl backlog run ${shown(wanted)}\`.`,
    );
  }
  if (!/\.(md|markdown|txt)$|(^|[/\\])[^.]+$/i.test(wanted))
    throw new UsageError("A plan is Markdown. Give --out a name such as plan.md.");
  const branch = await Branch.open(root, flags.branch ?? defaultBranch(wanted, root), env);
  if (flags.background) return startInBackground(json, invocation.env);
  const config = await loadConfig({ cwd: root, env });
  const uncommitted = await uncommittedWarning(branch);
  if (uncommitted !== undefined && !run) note(`Warning: ${uncommitted}`);
  if (run && !copilot.mayEdit)
    note("Warning: the items cannot be done without permission to edit. Add, say, `-- --allow-all-tools`.");

  note("Planning.");
  const agent = createCopilot(env, withoutFlags(copilotArgs, ["-C", "--config-dir"]));
  const planning = {
    ...bounds,
    root,
    repo: branch.repo,
    agent,
    options: { ...config.options, ...options },
    onProgress: note,
  };
  const made = await interruptible((signal) => makePlan(request, { ...planning, signal }))
    .finally(keepAwake(env, (warning) => note(`Warning: ${warning}`)))
    .catch((error: unknown) => {
      if (error instanceof Interrupted) return new NoPlan(error.message, "interrupted");
      if (error instanceof NoPlan) return error;
      throw error;
    });
  if (made instanceof NoPlan) {
    if (json) print(true, { ok: false, outcome: made.outcome, error: made.message }, "");
    note(made.message);
    return EXIT_CODES[made.outcome];
  }

  const path = writeOrShow(made.plan, wanted, env);
  const { items, objective, requirements, assumptions } = made.plan;
  const list = renderPlan(made.plan).replace(/^---\n.*?\n---\n\n/s, "");
  const cost = made.credits > 0 ? `, for ${creditsText(made.credits)}` : "";
  const wrote = `${list}\nWrote ${shown(path)}: ${plural(items.length, "item")}${cost}.`;
  const words = ["backlog", "run", shown(path), ...runningWords(argv, operands)];
  if (run) {
    note(wrote);
    return runFromList({ ...invocation, operands: ["run", shown(path)], flags, options }, words);
  }
  const command = commandText(["goalctl", ...words]);
  const suggests = items.some(({ checks }) => checks.length > 0) && !flags.acceptChecks;
  const next = `Read it, and edit it as you like. To run it: ${command}${suggests ? "\nIts check: commands run only if you add --accept-checks." : ""}`;
  const result = { file: path, objective, requirements, assumptions, items, credits: made.credits, command };
  print(json, { ok: true, plan: result }, `${wrote}\n${next}`);
  return 0;
}

/** A plan that has been paid for is not lost to a folder that cannot be written to. */
function writeOrShow(made: Plan, path: string, env: NodeJS.ProcessEnv): string {
  try {
    return writePlan(made, path, env);
  } catch (error) {
    note(`${renderPlan(made)}\nThe plan could not be written. Save the text above to a file, and run that.`);
    throw error;
  }
}

function requestOf({ operands: [objective], flags: { goalFile, cwd = "." }, options }: Invocation<PlanFlags>): Request {
  const requirements = options.require ?? [];
  if ((objective === undefined) === (goalFile === undefined) || objective?.trim() === "")
    throw new UsageError(
      'Give either the objective, as in `goalctl plan "Add CSV export"`, or a document with --goal-file.',
    );
  if (objective !== undefined) return { objective: objective.trim(), requirements };
  // The planner gets the whole document, since any part of it may matter.
  const text = readTextFile(resolve(cwd, goalFile as string)).trim();
  if (text === "") throw new UsageError(`${goalFile} is empty. Write in it what you want done.`);
  const listed = parseGoalFile(text, goalFile as string).options.require ?? [];
  return { objective: text, requirements: [...listed, ...requirements].map((each) => oneLine(each)) };
}

/** The flags of a `plan` command that `backlog run` takes too. */
function runningWords(argv: string[], operands: string[]): string[] {
  const end = argv.includes("--") ? argv.indexOf("--") : argv.length;
  const ours = argv.slice(0, end).filter((word, at) => {
    const isValue = PLANNING_FLAG.exec(argv[at - 1] ?? "")?.[1] === "";
    return (
      at > 0 && !isValue && !PLANNING_FLAG.test(word) && word !== "--run" && at !== argv.indexOf(operands[0] ?? "", 1)
    );
  });
  return [...ours, ...argv.slice(end)];
}
