import { resolve } from "node:path";
import { isatty } from "node:tty";
import { GoalError, UsageError } from "../../goal/errors";
import { oneLine } from "../../goal/text";
import { actorOf } from "../../integrations/requests/actor";
import { isDescendantOf } from "../../process/processes";
import { distanceFrom } from "../../store/paths";
import { attach as attachTo } from "../../tui/kept/attach";
import { type KeptShell, keptShells } from "../../tui/kept/records";
import { print } from "../output";
import type { Invocation } from "../verb";

interface Flags {
  list?: boolean;
  id?: string;
  cwd?: string;
}

const NONE = "No shell is being kept running. `goal-shell --keep-running` starts one.";

export async function attach({ operands: [number], flags, json, env }: Invocation<Flags>): Promise<number> {
  const shells = keptShells(env);
  if (flags.list || json) {
    const listed = shells.map(({ pid, cwd, attached, goal }) => ({ pid, cwd, attached, goal }));
    print(json, { ok: true, shells: listed }, shells.length === 0 ? NONE : describe(shells));
    return 0;
  }
  // Whoever is attached can approve a goal and answer Copilot's permission prompts.
  if (actorOf(env) === "agent" || shells.some(({ pid }) => isDescendantOf(pid))) {
    throw new GoalError("Only the user can attach, and this came from inside Copilot. Run it in another terminal.");
  }
  const shell = chooseShell(shells, { number, id: flags.id, cwd: resolve(flags.cwd ?? ".") });
  if (!isatty(0) || !isatty(1)) {
    throw new UsageError("Attaching needs a terminal; over ssh, use `ssh -t`. `goalctl status` works without one.");
  }
  return attachTo(shell, env);
}

/** Picks the shell that was named, else the one nearest above `cwd`, else the only one. */
export function chooseShell(shells: KeptShell[], wanted: { number?: string; id?: string; cwd: string }): KeptShell {
  if (shells.length === 0) throw new GoalError(NONE);
  const { number, id, cwd } = wanted;
  const fits = ({ pid, goal }: KeptShell): boolean =>
    (number === undefined || number === String(pid)) && (id === undefined || goal?.id.startsWith(id) === true);
  const named = shells.filter(fits);
  const distance = distanceFrom(cwd);
  const distances = named.map((shell) => distance(shell.cwd) ?? Number.POSITIVE_INFINITY);
  const [first, ...others] = named.filter((_, index) => distances[index] === Math.min(...distances));
  if (first !== undefined && others.length === 0) return first;
  const problem =
    first === undefined ? `No kept shell matches "${oneLine(number ?? id ?? "", 60)}".` : "Several shells are running.";
  throw new UsageError(`${problem} Choose one with \`goalctl attach NUMBER\`:\n${describe(shells)}`);
}

function describe(shells: KeptShell[]): string {
  const row = ({ pid, cwd, attached, goal }: KeptShell): string =>
    [
      String(pid).padEnd(7),
      attached ? "attached" : "detached",
      oneLine(cwd, 200),
      goal === null ? "no goal" : `${goal.status}: ${oneLine(goal.objective, 60)}`,
    ].join("  ");
  return shells.map(row).join("\n");
}
