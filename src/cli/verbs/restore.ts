import { refuseIfPersonOnly } from "../../engine/authority";
import { UsageError } from "../../goal/errors";
import type { RestoreTarget } from "../../goal/going-back";
import { oneLine } from "../../goal/text";
import { localEngine } from "../../integrations/requests/dispatch";
import { callGoal } from "../../integrations/requests/goal-service";
import { stateHome } from "../../store/home";
import { callerOf, goalToRead, type WhichFlags } from "../caller";
import { print, printReply } from "../output";
import type { Invocation } from "../verb";

type RestoreFlags = WhichFlags & { pass?: string; best?: boolean; undo?: boolean; dryRun?: boolean };

/** Shows what going back would change, and then goes back. */
export async function restore({ flags, json, env }: Invocation<RestoreFlags>): Promise<number> {
  const caller = callerOf(flags, env);
  refuseIfPersonOnly("restore", caller.actor);
  const target = targetOf(flags);
  const { id, status } = goalToRead(flags, env);
  const engine = await localEngine(stateHome(env), id, env);
  const { from, to, name } = await engine.goingBack.plan(target);
  const diff = await engine.diff(from, to);
  if (flags.dryRun) {
    const files = await engine.project.changes(from, to);
    print(json, { ok: true, dryRun: true, files, diff }, diff || `The files are already as they were ${name}.`);
    return 0;
  }
  if (!json && diff !== "" && status !== "active") print(false, {}, diff);
  return printReply(await callGoal({ ...caller, id, verb: "restore", target }), json);
}

function targetOf({ pass, best, undo }: RestoreFlags): RestoreTarget {
  if ([pass !== undefined, best, undo].filter(Boolean).length !== 1) {
    throw new UsageError("Give one of --pass N, --best and --undo. `goalctl log` lists the passes.");
  }
  if (pass === undefined) return best ? "best" : "undo";
  if (/^\d{1,9}$/.test(pass)) return Number(pass);
  throw new UsageError(
    `--pass is "${oneLine(pass, 60)}"; expected a pass's number, or 0 for the files before any work.`,
  );
}
