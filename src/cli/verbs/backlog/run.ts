import { resolve } from "node:path";
import { readCopilotArgs, refuseRemote, withConfigDir, withoutFlags } from "../../../agent/copilot/arguments";
import { createCopilot } from "../../../agent/copilot/copilot";
import { Branch } from "../../../backlog/branch";
import type { RunItem } from "../../../backlog/context";
import { reportItems, runHeadless } from "../../../backlog/headless";
import type { BacklogJournal } from "../../../backlog/journal";
import type { TaskList } from "../../../backlog/lists/list";
import { notifyOfEnd } from "../../../backlog/notify";
import { commandsIn, previewList } from "../../../backlog/open-backlog";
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
import { type ChosenList, chooseList } from "./which-list";

/** `goalctl backlog run`, as `words` would start it. Resolves with the exit code. */
export async function runFromList(
  invocation: Invocation<BacklogFlags>,
  words: string[] = process.argv.slice(2),
): Promise<number> {
  const { operands, flags, json } = invocation;
  const [, file] = operands;
  if (file === "-" && process.stdin.isTTY) throw new UsageError("- reads the list from standard input. Pipe one in.");
  if ((flags.item ?? flags.results) !== undefined)
    throw new UsageError("--item and --results go with backlog export and import. To leave an item out, skip it.");
  if (!flags.dryRun) refuseIfPersonOnly("run", actorOf(invocation.env));
  if (flags.background) return startInBackground(json, invocation.env);
  const { directory } = readCopilotArgs(invocation.copilotArgs, invocation.env);
  const chosen = await chooseList(invocation, rootOf(resolve(flags.cwd ?? ".", directory ?? ".")));
  const { root, branch, list, copilotArgs } = chosen;
  const env = withConfigDir(invocation.env, copilotArgs);
  const bounds = { ...boundsOf(flags), jobs: chosen.flags.jobs };
  const copilot = readCopilotArgs(copilotArgs, env);
  refuseRemote(copilot);
  if (flags.dryRun) return showList(invocation, chosen);

  const config = await loadConfig({ cwd: root, env });
  const options = { ...config.options, ...chosen.flags.options };
  const warnings = [
    config.untrusted && `${config.untrusted.path} is not trusted, so its commands will not run. See \`goalctl trust\`.`,
    !copilot.mayEdit &&
      "Copilot was given no permission to edit, and cannot ask for it here. Add, say, `-- --allow-all-tools`.",
  ];

  let started: BacklogJournal | undefined;
  const interruption = new AbortController();
  const interrupt = (signal: string): void => interruption.abort(`Interrupted by ${signal}.`);
  for (const signal of STOP_SIGNALS) process.on(signal, interrupt);
  const letSleep = keepAwake(env, (warning) => note(`Warning: ${warning}`));
  const view = await runBacklog({
    ...{ root, branch, list, options, ...bounds, flags: chosen.flags },
    agent: createCopilot(env, withoutFlags(copilotArgs, ["-C", "--config-dir"])),
    acceptChecks: flags.acceptChecks,
    despiteSetup: flags.force,
    runItem: reportingFirstPrompt(runHeadless(note, flags.force), () => started as BacklogJournal),
    command: chosen.isRepeat ? undefined : commandText(["goalctl", ...words.filter((word) => word !== "--forget")]),
    signal: interruption.signal,
    onProgress: note,
    onStart: (journal, found, notice) => {
      started = journal;
      note(`Backlog ${branch}: ${sizeOf(list, journal.backlog.items.size)}.`);
      for (const line of [notice ?? [], chosen.notes].flat()) note(line);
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
  const text = `${boardText(view)}\n\`goalctl backlog review\` shows each item, and offers to merge.`;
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

async function showList({ flags, json, env }: Invocation<BacklogFlags>, chosen: ChosenList): Promise<number> {
  const { root, list } = chosen;
  if (list === undefined)
    throw new UsageError("This backlog has no list to read. `goalctl backlog status` shows its items.");
  // A list can be tried out in a folder where it could not run yet.
  const branch = await Branch.open(root, chosen.branch, env).catch(() => chosen.branch);
  const accepted = flags.acceptChecks ? commandsIn(list) : chosen.flags.accepted;
  const { view, warnings } = await previewList(stateHome(env), root, branch, list, accepted);

  for (const line of [...chosen.notes, ...warnings.map((warning) => `Warning: ${warning}`)]) note(line);
  const closing = `${sizeOf(list, 0)}, for the branch ${view.branch}. ${view.reason}`;
  print(json, { ok: true, outcome: null, backlog: view, warnings }, json ? "" : `${listText(view)}\n\n${closing}`);
  return 0;
}

function sizeOf(list: TaskList | undefined, itemsKept: number): string {
  return list === undefined ? plural(itemsKept, "item") : `${plural(list.items.length, "item")} (${list.format})`;
}
