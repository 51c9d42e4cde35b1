import { Branch } from "../backlog/branch";
import { readList } from "../backlog/lists/read-list";
import { defaultBranch } from "../backlog/paths";
import { rootOf } from "../engine/open-goal";
import { UsageError } from "../goal/errors";
import { realPath } from "../store/paths";
import type { GivenBacklog } from "../tui/options";
import type { ShellArguments } from "./goal-shell-arguments";
import { boundsOf, commandText } from "./verbs/backlog/list-options";

/** Reads the list and checks the repo now, so that errors are printed before the terminal is taken over. */
export async function backlogOf(
  file: string,
  args: ShellArguments,
  cwd: string,
  env: NodeJS.ProcessEnv,
): Promise<GivenBacklog> {
  if (file === "-") throw new UsageError("The shell reads its keys from standard input. Save the list to a file.");
  const root = rootOf(cwd);
  const bounds = boundsOf(args);
  const list = await readList(file);
  const { name } = await Branch.open(root, args.branch ?? defaultBranch(file, root), env);
  const command = commandText(["goal-shell", ...process.argv.slice(2)]);
  return { ...bounds, list, file: realPath(file), branch: name, acceptChecks: args.acceptChecks, command };
}
