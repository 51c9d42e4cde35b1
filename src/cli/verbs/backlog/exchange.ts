import { resolve } from "node:path";
import { naturalEnding } from "../../../backlog/board";
import { Branch } from "../../../backlog/branch";
import { exportBranch, exportItem, importItems } from "../../../backlog/exchange";
import { ItemGoals } from "../../../backlog/item-goals";
import { BacklogJournal } from "../../../backlog/journal";
import { readList } from "../../../backlog/lists/read-list";
import { openBranch, takeList, withChecks } from "../../../backlog/open-backlog";
import { backlogId, defaultBranch } from "../../../backlog/paths";
import { readBoard } from "../../../backlog/requests";
import { refuseIfPersonOnly } from "../../../engine/authority";
import { rootOf } from "../../../engine/open-goal";
import { UsageError } from "../../../goal/errors";
import { actorOf } from "../../../integrations/requests/actor";
import { stateHome } from "../../../store/home";
import { interruptible } from "../../interruptible";
import { EXIT_CODES, print } from "../../output";
import type { Invocation } from "../../verb";
import { boardText } from "./board-text";
import type { BacklogFlags } from "./flags";
import { laterAgent } from "./later-agent";

/** `goalctl backlog import` and `export`, which the jobs of a workflow use. Resolves with the exit code. */
export async function exchange({ operands, flags, options, json, env }: Invocation<BacklogFlags>): Promise<number> {
  const [action, file] = operands;
  const { results, item } = flags;
  if (file === undefined || results === undefined)
    throw new UsageError(`Use it as in \`goalctl backlog ${action} night.md --item 2 --results DIR\`.`);
  if ((flags.jobs ?? flags.totalCredits ?? flags.totalTime ?? flags.dryRun ?? flags.background) !== undefined)
    throw new UsageError("--jobs, the totals, --dry-run and --background go only with `backlog run`.");
  refuseIfPersonOnly("run", actorOf(env));
  const root = rootOf(resolve(flags.cwd ?? "."));
  const path = resolve(flags.cwd ?? ".", file);
  const branch = await Branch.open(root, flags.branch ?? defaultBranch(path, root), env);
  const journal = new BacklogJournal(stateHome(env), backlogId(root, branch.name));
  if (journal.isRunning) throw new UsageError("This backlog is running. Stop it with `goalctl backlog stop` first.");
  const goals = new ItemGoals(journal.home);
  const context = { journal, branch, goals, agent: laterAgent(journal, env), options, despiteSetup: false };

  let ok = true;
  if (action === "export" && item !== undefined) ok = await exportItem(context, item, resolve(results));
  else if (action === "export") await exportBranch(context, resolve(results));
  else {
    const list = await readList(path);
    await openBranch(context, root);
    takeList(journal, flags.acceptChecks ? list : withChecks(list, []));
    const command = "run the workflow again";
    journal.append({ type: "run-started", command, options: "", totalCredits: null, totalTime: null });
    await interruptible((signal) => importItems(context, resolve(results), signal, item));
    const ending = naturalEnding(journal.backlog);
    journal.append({ type: "run-ended", ...ending });
    ok = item !== undefined || ending.outcome === "achieved";
  }
  const backlog = readBoard(journal, goals);
  print(json, { ok, outcome: backlog.outcome, backlog }, boardText(backlog));
  return ok ? 0 : EXIT_CODES.review;
}
