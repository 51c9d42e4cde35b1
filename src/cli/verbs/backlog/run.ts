import { resolve } from "node:path";
import { readCopilotArgs, refuseRemote, withConfigDir, withoutFlags } from "../../../agent/copilot/arguments";
import { createCopilot } from "../../../agent/copilot/copilot";
import type { RunItem } from "../../../backlog/context";
import { reportItems, runHeadless } from "../../../backlog/headless";
import type { BacklogJournal } from "../../../backlog/journal";
import type { TaskList } from "../../../backlog/lists/list";
import { readList } from "../../../backlog/lists/read-list";
import { notifyOfEnd } from "../../../backlog/notify";
import { previewList } from "../../../backlog/open-backlog";
import { defaultBranch } from "../../../backlog/paths";
import { readBoard } from "../../../backlog/requests";
import { runBacklog } from "../../../backlog/run-backlog";
import { loadConfig } from "../../../config/load";
import { refuseIfPersonOnly } from "../../../engine/authority";
import { rootOf } from "../../../engine/open-goal";
import { UsageError } from "../../../goal/errors";
import { plural } from "../../../goal/text";
import { actorOf } from "../../../integrations/requests/actor";
import { keepAwake } from "../../../process/keep-awake";
import { stateHome } from "../../../store/home";
import { reportUnderWay, startInBackground } from "../../background";
import { STOP_SIGNALS } from "../../interruptible";
import { EXIT_CODES, note, print } from "../../output";
import type { Invocation } from "../../verb";
import { boardText, listText } from "./board-text";
import type { BacklogFlags } from "./flags";
import { boundsOf, commandText } from "./list-options";

/** `goalctl backlog run`, as `words` would start it. Resolves with the exit code. */
export async function runFromList(
  invocation: Invocation<BacklogFlags>,
  words: string[] = process.argv.slice(2),
): Promise<number> {
  const { operands, flags, copilotArgs, json } = invocation;
  const [, file] = operands;
  if (file === undefined)
    throw new UsageError("Name the list, as in `goalctl backlog run night.md`; - reads standard input.");
  if (file === "-" && process.stdin.isTTY) throw new UsageError("- reads the list from standard input. Pipe one in.");
  if ((flags.item ?? flags.results) !== undefined)
    throw new UsageError("--item and --results go with backlog export and import. To leave an item out, skip it.");
  if (!flags.dryRun) refuseIfPersonOnly("run", actorOf(invocation.env));
  if (flags.background) return startInBackground(json, invocation.env);
  const env = withConfigDir(invocation.env, copilotArgs);
  const bounds = boundsOf(flags);
  const copilot = readCopilotArgs(copilotArgs, env);
  refuseRemote(copilot);
  const root = rootOf(resolve(flags.cwd ?? ".", copilot.directory ?? "."));
  const path = file === "-" || flags.cwd === undefined ? file : resolve(flags.cwd, file);
  const list = await readList(path);
  const branch = flags.branch ?? defaultBranch(path, root);
  if (flags.dryRun) return showList(invocation, list, root, branch);

  const config = await loadConfig({ cwd: root, env });
  const options = { ...config.options, ...invocation.options };
  const warnings = [
    config.untrusted && `${config.untrusted.path} is not trusted, so its commands will not run. See \`goalctl trust\`.`,
    !copilot.mayEdit &&
      "Copilot was given no permission to edit, and cannot ask for it here. Add, say, `-- --allow-all-tools`.",
  ];

  let started: BacklogJournal | undefined;
  const interruption = new AbortController();
  const interrupt = (signal: string): void => interruption.abort(`Interrupted by ${signal}.`);
  for (const signal of STOP_SIGNALS) process.on(signal, interrupt);
  const letSleep = keepAwake(env);
  const view = await runBacklog({
    ...{ root, branch, list, options, ...bounds },
    agent: createCopilot(env, withoutFlags(copilotArgs, ["-C", "--config-dir"])),
    acceptChecks: flags.acceptChecks,
    despiteSetup: flags.force,
    runItem: reportingFirstPrompt(runHeadless(note, flags.force), () => started as BacklogJournal),
    command: commandText(["goalctl", ...words]),
    signal: interruption.signal,
    onProgress: note,
    onStart: (journal, found) => {
      started = journal;
      note(`Backlog ${branch}: ${plural(list.items.length, "item")} (${list.format}).`);
      for (const warning of [...found, ...warnings]) if (warning) note(`Warning: ${warning}`);
      reportItems(journal, note);
    },
  }).finally(async () => {
    for (const signal of STOP_SIGNALS) process.off(signal, interrupt);
    const channels = { url: options.notifyUrl ?? null, command: config.notify, cwd: root, env };
    for (const fault of started ? await notifyOfEnd(readBoard(started), channels) : []) note(`Warning: ${fault}`);
    letSleep();
  });

  const outcome = view.outcome ?? "interrupted";
  const text = `${boardText(view)}\n\`goalctl backlog report\` prints the summary for a pull request.`;
  if (json) note(text);
  print(json, { ok: outcome === "achieved", outcome, backlog: view }, text);
  return EXIT_CODES[outcome];
}

/** `--background` returns only once Copilot has a prompt, so that the person sees a fault in the set-up. */
function reportingFirstPrompt(runItem: RunItem, journalOf: () => BacklogJournal): RunItem {
  const text = "The backlog is under way. See `goalctl backlog status`; `goalctl backlog stop` stops it.";
  let isReported = false;
  const report = ({ type }: { type: string }): void => {
    if (type !== "pass-started" || isReported) return;
    isReported = true;
    reportUnderWay({ dir: journalOf().dir, result: { outcome: null, backlog: readBoard(journalOf()) }, text });
  };
  return (run) =>
    runItem({
      ...run,
      onEngine: (engine) => {
        run.onEngine(engine);
        engine.record.on("event", report);
      },
    });
}

function showList(
  { flags, json, env }: Invocation<BacklogFlags>,
  list: TaskList,
  root: string,
  branch: string,
): number {
  const { view, warnings } = previewList(stateHome(env), root, branch, list, flags.acceptChecks);

  for (const warning of warnings) note(`Warning: ${warning}`);
  const closing = `${plural(list.items.length, "item")} (${list.format}), for the branch ${view.branch}. Nothing was started.`;
  print(json, { ok: true, outcome: null, backlog: view, warnings }, json ? "" : `${listText(view)}\n\n${closing}`);
  return 0;
}
