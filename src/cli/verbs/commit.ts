import { refuseIfPersonOnly } from "../../engine/authority";
import { UsageError } from "../../goal/errors";
import { oneLine } from "../../goal/text";
import { actorOf } from "../../integrations/requests/actor";
import { localEngine } from "../../integrations/requests/dispatch";
import { commitGoal } from "../../landing/commit-goal";
import { stateHome } from "../../store/home";
import { goalToRead, type WhichFlags } from "../caller";
import { interruptible } from "../interruptible";
import { print } from "../output";
import type { Invocation } from "../verb";

export async function commit({
  flags,
  json,
  env,
}: Invocation<WhichFlags & { message?: string; force?: boolean }>): Promise<number> {
  refuseIfPersonOnly("commit", actorOf(env));
  const subject = flags.message === undefined ? undefined : oneLine(flags.message);
  if (subject === "") throw new UsageError("--message is empty. Give a subject line, or leave the flag out.");
  const engine = await localEngine(stateHome(env), goalToRead(flags, env).id, env);
  return interruptible(async (signal) => {
    const made = await commitGoal(engine, { subject, force: flags.force, signal });
    print(json, { ok: true, id: engine.goal.id, ...made }, made.text);
    return 0;
  });
}
