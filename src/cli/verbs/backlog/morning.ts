import type { Caller, Told } from "../../../backlog/caller";
import { approveItem, rejectItem } from "../../../backlog/decide-item";
import { dropItem } from "../../../backlog/drop-item";
import { BacklogJournal } from "../../../backlog/journal";
import { handMergeToAgent, mergeBacklog } from "../../../backlog/merge";
import { openPullRequest } from "../../../backlog/pull-request";
import { readBoard } from "../../../backlog/requests";
import { itemText, showItem } from "../../../backlog/show-item";
import { UsageError } from "../../../goal/errors";
import type { Goal } from "../../../goal/goal";
import { viewOf } from "../../../goal/view-of";
import { readGoal } from "../../../store/goal-index";
import { stateHome } from "../../../store/home";
import { withSpareCopies } from "../../../workspace/copies/pool";
import { diffText } from "../../diff-text";
import { interruptible } from "../../interruptible";
import { EXIT_CODES, note, print, printReply } from "../../output";
import type { Invocation } from "../../verb";
import type { BacklogFlags } from "./flags";
import { laterAgent } from "./later-agent";

/** `isDone` is false where the person has to do something first. */
type Result = Told & { isDone?: boolean };

/** `goalctl backlog show`, `approve`, `reject`, `drop`, `merge` and `pr`. Resolves with the exit code. */
export async function morning(journal: BacklogJournal, invocation: Invocation<BacklogFlags>): Promise<number> {
  const { isDone = true, ...result } = await asPerson(journal, invocation.env, (caller) => act(caller, invocation));
  const backlog = readBoard(journal);
  print(invocation.json, { ok: isDone, outcome: backlog.outcome, ...result, backlog }, result.text);
  return isDone ? 0 : EXIT_CODES.review;
}

async function act(caller: Caller, { operands, flags }: Invocation<BacklogFlags>): Promise<Result> {
  const [action, key = "", ...words] = operands;
  switch (action) {
    case "show": {
      const detail = await showItem(caller, key);
      return { ...detail, text: itemText({ ...detail, diff: diffText(detail.diff, detail.lines, false) }) };
    }
    case "approve":
      return approveItem(caller, key, flags.note).then((told) => ({
        ...told,
        isDone: told.landed || caller.journal.isRunning,
      }));
    case "reject":
      return rejectItem(caller, key, words.join(" "), flags.keepTests);
    case "drop":
      return dropItem(caller, key);
    case "merge":
      if (flags.toAgent && flags.squash)
        throw new UsageError("--to-agent merges nothing yet. Give --squash when you merge again.");
      if (flags.toAgent) return handMergeToAgent(caller);
      return mergeBacklog(caller, flags).then((told) => ({ ...told, isDone: told.merged }));
    default:
      return openPullRequest(caller).then((told) => ({ ...told, isDone: told.url !== null }));
  }
}

/** `goalctl approve` and `reject` on an item's goal are the backlog's own. Resolves with undefined for any other goal. */
export async function decideAsItem(
  backlogId: string,
  { id }: Goal,
  { verb, operands, flags, json, env }: Invocation<Pick<BacklogFlags, "note" | "keepTests">>,
): Promise<number | undefined> {
  const journal = new BacklogJournal(stateHome(env), backlogId);
  const { key } = [...journal.backlog.items.values()].find(({ work }) => work?.goalId === id) ?? {};
  if (key === undefined) return undefined;
  const action = verb === "approve" ? "approve" : "reject";
  const { text } = await asPerson<Told>(journal, env, (caller) =>
    action === "approve"
      ? approveItem(caller, key, flags.note)
      : rejectItem(caller, key, operands.join(" "), flags.keepTests),
  );
  return printReply({ ok: true, text, goal: viewOf(readGoal(journal.home, id)), action }, json);
}

function asPerson<Value>(
  journal: BacklogJournal,
  env: NodeJS.ProcessEnv,
  work: (caller: Caller) => Promise<Value>,
): Promise<Value> {
  const agent = laterAgent(journal, env);
  return interruptible((signal) => withSpareCopies(() => work({ journal, agent, signal, onProgress: note })));
}
