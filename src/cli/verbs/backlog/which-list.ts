// Which list `backlog run` means, and with which flags: those given, over those of its last run.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { launchOf } from "../../../agent/copilot/lasting-flags";
import { backlogsOf } from "../../../backlog/journal";
import type { TaskList } from "../../../backlog/lists/list";
import { readList } from "../../../backlog/lists/read-list";
import { backlogDir, defaultBranch } from "../../../backlog/paths";
import { layFlags, NO_FLAGS, type RunFlags, readRunFlags } from "../../../backlog/run-flags";
import { flagValues } from "../../../config/option-values";
import { UsageError } from "../../../goal/errors";
import { stateHome } from "../../../store/home";
import { realPath } from "../../../store/paths";
import type { Invocation } from "../../verb";
import type { BacklogFlags } from "./flags";
import { boundsOf, commandText } from "./list-options";

export interface ChosenList {
  root: string;
  branch: string;
  /** Undefined if the backlog goes on with the items that it has. */
  list: TaskList | undefined;
  flags: RunFlags;
  /** The Copilot flags to start with. Unlike those in `flags`, they may hold secrets. */
  copilotArgs: readonly string[];
  /** Whether the person gave nothing but the list, so that their earlier command is still the one to show. */
  isRepeat: boolean;
  notes: string[];
}

export async function chooseList(invocation: Invocation<BacklogFlags>, folder: string): Promise<ChosenList> {
  const { operands, flags: given, options, env } = invocation;
  const home = stateHome(env);
  const named = operands[1];
  const path = named === undefined || named === "-" || given.cwd === undefined ? named : resolve(given.cwd, named);
  const { root, branch } =
    path === undefined
      ? latestBacklog(home, folder, given.branch)
      : { root: folder, branch: given.branch ?? defaultBranch(path, folder) };
  const last = readRunFlags(backlogDir(home, root, branch));
  const earlier = given.forget ? { ...NO_FLAGS, file: last?.file ?? null } : (last ?? NO_FLAGS);
  const file = path === undefined ? undefined : path === "-" ? null : realPath(path);
  const { by: _, ...agent } = launchOf("run", invocation.copilotArgs);
  const { jobs } = boundsOf(given);
  const flags = layFlags(earlier, { file, options, jobs, agent });

  const isGone = path === undefined && flags.file !== null && !existsSync(flags.file);
  const source = path ?? (isGone ? null : flags.file);
  const keepsAgent = flags.agent === earlier.agent;
  const kept = [
    ...flagValues(earlier.options).flatMap(([{ key, flag }, text]) => (key in options ? [] : [flag, text])),
    ...(jobs === undefined && earlier.jobs > 1 ? ["--jobs", String(earlier.jobs)] : []),
    ...(keepsAgent && earlier.agent.flags.length > 0 ? ["--", ...earlier.agent.flags] : []),
  ];
  const notes = [
    kept.length > 0 && `As in its last run: ${commandText(kept)}`,
    keepsAgent &&
      earlier.agent.withheld.length > 0 &&
      `Warning: ${earlier.agent.withheld.join(" and ")} held a secret, and so was not kept. Give Copilot's flags again.`,
    isGone && `Warning: ${flags.file} is gone, so the backlog keeps the items that it has.`,
  ];
  const givesFlags = Object.keys({ ...options, ...given }).some((name) => !["cwd", "json", "branch"].includes(name));
  return {
    ...{ root, branch, flags, notes: notes.filter((line) => line !== false) },
    list: source === null ? undefined : await readList(source),
    copilotArgs: [...(keepsAgent ? earlier.agent.flags : []), ...invocation.copilotArgs],
    isRepeat: last !== undefined && !givesFlags && keepsAgent && flags.file === last.file,
  };
}

function latestBacklog(home: string, folder: string, branch: string | undefined): { root: string; branch: string } {
  const journal = backlogsOf(home, folder).find(({ backlog }) => (branch ?? backlog.branch) === backlog.branch);
  if (journal === undefined)
    throw new UsageError("Name the list, as in `goalctl backlog run night.md`; - reads standard input.");
  if (readRunFlags(journal.dir) === undefined)
    throw new UsageError(`This backlog's list and flags were not kept. It last ran as: ${journal.backlog.command}`);
  return journal.backlog;
}
