import { callGoal } from "../../integrations/requests/goal-service";
import { callerOf } from "../caller";
import { printReply } from "../output";
import { type InputFlags, readInput } from "../report-input";
import type { Invocation } from "../verb";

export async function status({ flags, json, env }: Invocation<InputFlags & { watch?: true }>): Promise<number> {
  const caller = callerOf((await readInput(flags)).which, env);
  // This import is lazy to keep `--watch` out of the small build for a plain status.
  if (flags.watch) return (await import("./watch")).watch(caller, json);
  return printReply(await callGoal({ ...caller, verb: "status" }), json);
}
