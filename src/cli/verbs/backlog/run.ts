import { resolve } from "node:path";
import { readCopilotArgs, withoutFlags } from "../../../agent/copilot/arguments";
import { createCopilot } from "../../../agent/copilot/copilot";
import type { BacklogView } from "../../../backlog/board";
import { reportItems, runHeadless } from "../../../backlog/headless";
import type { TaskList } from "../../../backlog/lists/list";
import { readList } from "../../../backlog/lists/read-list";
import { previewList, withoutChecks } from "../../../backlog/open-backlog";
import { defaultBranch } from "../../../backlog/paths";
import { type BacklogOptions, runBacklog } from "../../../backlog/run-backlog";
import { flagNamed, type GoalFlag } from "../../../config/goal-flags";
import { loadConfig } from "../../../config/load";
import { parseOptionValue } from "../../../config/option-values";
import { refuseIfPersonOnly } from "../../../engine/authority";
import { rootOf } from "../../../engine/open-goal";
import { UsageError } from "../../../goal/errors";
import { plural } from "../../../goal/text";
import { actorOf } from "../../../integrations/requests/actor";
import { posixWord } from "../../../process/quoting";
import { stateHome } from "../../../store/home";
import { STOP_SIGNALS } from "../../interruptible";
import { EXIT_CODES, note, print } from "../../output";
import type { Invocation } from "../../verb";
import { boardText, listText } from "./board-text";
import type { BacklogFlags } from "./flags";

/** `goalctl backlog run`. Resolves with the exit code. */
export async function runFromList(invocation: Invocation<BacklogFlags>): Promise<number> {
  const { operands, flags, copilotArgs, json, env } = invocation;
  const [, file] = operands;
  if (file === undefined)
    throw new UsageError("Name the list, as in `goalctl backlog run night.md`; - reads standard input.");
  if (file === "-" && process.stdin.isTTY) throw new UsageError("- reads the list from standard input. Pipe one in.");
  if (!flags.dryRun) refuseIfPersonOnly("run", actorOf(env));
  const bounds = boundsOf(flags);
  const copilot = readCopilotArgs(copilotArgs, env);
  const root = rootOf(resolve(flags.cwd ?? ".", copilot.directory ?? "."));
  const path = file === "-" || flags.cwd === undefined ? file : resolve(flags.cwd, file);
  const list = await readList(path);
  const branch = flags.branch ?? defaultBranch(path, root);
  if (flags.dryRun) return showList(invocation, list, previewList(stateHome(env), root, branch, list));

  const config = await loadConfig({ cwd: root, env });
  const options = { ...config.options, ...invocation.options };
  const agent = createCopilot(env, withoutFlags(copilotArgs, ["-C"]));
  const isChecked = options.check?.length || (flags.acceptChecks && list.items.some(({ checks }) => checks.length > 0));
  const warnings = [
    config.untrusted && `${config.untrusted.path} is not trusted, so its commands will not run. See \`goalctl trust\`.`,
    !copilot.mayEdit &&
      "Copilot was given no permission to edit, and cannot ask for it here. Add, say, `-- --allow-all-tools`.",
    !isChecked && "With no --check, nothing can prove these items.",
    options.commit && "A backlog makes one commit for each item, so --commit keeps no trail here.",
  ];

  const interruption = new AbortController();
  const interrupt = (signal: string): void => interruption.abort(`Interrupted by ${signal}.`);
  for (const signal of STOP_SIGNALS) process.on(signal, interrupt);
  const view = await runBacklog({
    ...{ root, branch, list, options, agent, ...bounds },
    acceptChecks: flags.acceptChecks,
    despiteSetup: flags.force,
    runItem: runHeadless(note, flags.force),
    command: [
      "goalctl",
      ...process.argv
        .slice(2)
        .filter((word) => word !== "--json")
        .map(posixWord),
    ].join(" "),
    signal: interruption.signal,
    onStart: (journal, found) => {
      note(`Backlog ${branch}: ${plural(list.items.length, "item")} (${list.format}).`);
      for (const warning of [...found, ...warnings]) if (warning) note(`Warning: ${warning}`);
      reportItems(journal, note);
    },
  }).finally(() => {
    for (const signal of STOP_SIGNALS) process.off(signal, interrupt);
  });

  const outcome = view.outcome ?? "interrupted";
  const text = `${boardText(view)}\n\`goalctl backlog report\` prints the summary for a pull request.`;
  if (json) note(text);
  print(json, { ok: outcome === "achieved", outcome, backlog: view }, text);
  return EXIT_CODES[outcome];
}

function showList({ flags, json }: Invocation<BacklogFlags>, list: TaskList, view: BacklogView): number {
  const { warnings } = flags.acceptChecks ? list : withoutChecks(list);
  for (const warning of warnings) note(`Warning: ${warning}`);
  const closing = `${plural(list.items.length, "item")} (${list.format}), for the branch ${view.branch}. Nothing was started.`;
  print(json, { ok: true, outcome: null, backlog: view, warnings }, json ? "" : `${listText(view)}\n\n${closing}`);
  return 0;
}

/** Each is read like the goal flag of the same kind. */
function boundsOf(flags: BacklogFlags): Pick<BacklogOptions, "jobs" | "totalCredits" | "totalTime"> {
  const read = (text: string | undefined, name: string, like: string): number | null | undefined =>
    text === undefined ? undefined : (parseOptionValue(flagNamed(like) as GoalFlag, text, name) as number | null);
  return {
    jobs: read(flags.jobs, "--jobs", "--workers") ?? 1,
    totalCredits: read(flags.totalCredits, "--total-credits", "--max-credits"),
    totalTime: read(flags.totalTime, "--total-time", "--pass-timeout"),
  };
}
